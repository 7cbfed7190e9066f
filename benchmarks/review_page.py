"""Time the review page on a long PDF, in the Chromium on PATH: the first page, scrolling, and a correction."""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright
from service import cpu_seconds, serving

# It asks more often than the page does, to learn when the parse really ends.
FIRST_PAGE = """async (path) => {
    const { get } = await import("/page/api.js");
    while (!(await get(path)).ready) await new Promise((resolve) => setTimeout(resolve, 25));
    const start = performance.now();
    while (!document.querySelector(".sheet img")?.complete) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
FRAMES = """async (step) => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 120; ) {
        document.querySelector(".scroller").scrollBy(0, step);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""
CORRECTION = """async ([key, role]) => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    while (!document.querySelector(`.inspector [data-role=${role}]`)) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path)
    pdf = parser.parse_args().pdf
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as (server, _, address),
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def measured(script: str, *arguments: object) -> tuple[list, str]:
            """Each call's result, and the CPU time that a call takes."""

            def spent() -> list[float]:
                metrics = {one["name"]: one["value"] for one in devtools.send("Performance.getMetrics")["metrics"]}
                return [metrics["TaskDuration"], cpu_seconds(server)[0]]

            before, results = spent(), [page.evaluate(script, argument) for argument in arguments]
            shown, served = (1000 * (end - start) / len(arguments) for start, end in zip(before, spent(), strict=True))
            return results, f"CPU: page {shown:.0f} ms, server {served:.0f} ms"

        page.goto(address)
        page.get_by_label("Add files").set_input_files(pdf)
        page.get_by_role("link", name=pdf.name).click()
        print(f"first page: {page.evaluate(FIRST_PAGE, page.url.partition('#/')[2]):.0f} ms after the parse")
        page.locator('.count[data-tab="queue"]').wait_for()
        for step in (40, 2000):
            (frames,), cpu = measured(FRAMES, step)
            late = quantiles(frames, n=20)[-1]
            print(f"120 frames of {step} px: median {median(frames):.1f} ms, 95th percentile {late:.1f} ms; {cpu}")
        times, cpu = measured(CORRECTION, *[["h", "heading"], ["p", "paragraph"]] * 5)
        print(f"a change of role: median {median(times):.0f} ms, worst {max(times):.0f} ms; {cpu}")


if __name__ == "__main__":
    main()
