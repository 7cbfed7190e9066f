"""Time the scan path beside the plain engines on the same pages, and watch its memory over a long scan.

python benchmarks/scans.py SCANS_DIR [--pages N] [--long PAGES]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pikepdf
import psutil
import pypdfium2

import rubricator
from rubricator.tasks.blocks.methods.yolo import shipped
from rubricator.vision.ocr.choice import tesseract_data


def plain_engines():
    import rapidocr

    from rubricator.vision.ocr.tesseract import tesserocr

    tesseract = tesserocr.PyTessBaseAPI(str(tesseract_data(["eng"])))
    rapid = rapidocr.RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    return {
        "tesseract": lambda picture: (tesseract.SetImage(picture), tesseract.GetUTF8Text()),
        "rapidocr": lambda picture: rapid(np.asarray(picture), use_cls=False),
    }


def draw(path, number):
    return pypdfium2.PdfDocument(path)[number - 1].render(scale=200 / 72, grayscale=True).to_pil()


def compare(paths, count):
    """One page from each of `count` files. rapidocr, which is slow, gets every third."""
    plain, seconds, pages = plain_engines(), Counter(), Counter()
    for engine in plain:
        rubricator.parse(paths[0], pages=[1], ocr=engine, jobs=1)

    def timed(name, work, *arguments, **options):
        start = time.process_time()
        work(*arguments, **options)
        seconds[name] += time.process_time() - start
        pages[name] += 1

    for position, path in enumerate(paths[:: max(len(paths) // count, 1)][:count]):
        number = 1 + position % len(pypdfium2.PdfDocument(path))
        timed("the detector alone", shipped().detect, np.asarray(draw(path, number)))
        timed("--no-ocr", rubricator.parse, path, pages=[number], ocr="off", jobs=1)
        for engine in list(plain)[: 1 + (position % 3 == 0)]:
            timed(f"plain {engine}", lambda *page, read=plain[engine]: read(draw(*page)), path, number)
            timed(f"--ocr {engine}", rubricator.parse, path, pages=[number], ocr=engine, jobs=1)
    for name, total in seconds.items():
        print(f"{name:20} {total / pages[name]:6.3f} CPU s a page, over {pages[name]} pages")
    for engine in plain:
        print(f"ours / plain {engine}: {seconds[f'--ocr {engine}'] / seconds[f'plain {engine}']:.2f}")


def watch_memory(paths, count, options):
    with tempfile.TemporaryDirectory() as folder, pikepdf.new() as long:
        sources = []  # Each stays open until the copy is saved.
        while len(long.pages) < count:
            sources.append(pikepdf.open(paths[len(sources) % len(paths)]))
            long.pages.extend(sources[-1].pages[: count - len(long.pages)])
        long.save(scan := Path(folder, "long.pdf"))
        start, samples = time.perf_counter(), []
        command = psutil.Popen([sys.executable, "-m", "rubricator", "parse", scan, *options], stdout=subprocess.DEVNULL)
        while command.poll() is None:
            try:
                samples.append(max(each.memory_info().rss for each in (command, *command.children(recursive=True))))
            except psutil.Error:
                break
            time.sleep(0.1)
        command.wait()
        quarters = " ".join(f"{part.max() / 1e6:.0f}" for part in np.array_split(np.array(samples), 4))
        print(f"{count} pages, {scan.stat().st_size / 1e6:.0f} MB: {time.perf_counter() - start:.1f} s")
        print(f"the largest process in each quarter of the run: {quarters} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=15)
    parser.add_argument("--long", type=int, help="parse one scan of this many pages; other options go to the command")
    arguments, rest = parser.parse_known_args()
    files = sorted(arguments.folder.glob("*.pdf"))
    watch_memory(files, arguments.long, rest) if arguments.long else compare(files, arguments.pages)
