"""Time `rubricator serve` on loopback: one client against the library, and many against the batch runner.

The document is the first ten pages of the given PDF.
"""

import argparse
import http.client
import io
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import psutil
import pypdfium2

import rubricator
from rubricator.export import to_bytes
from rubricator.workers.pool import core_count

PAGES, NAME, BOUNDARY = 10, "contract.pdf", "a7c1e4f09b3d52"
COMMAND = [sys.executable, "-m", "rubricator"]


@contextmanager
def serving(folder: Path):
    """The server's process, its port, and the address that carries its token."""
    command = [*COMMAND, "serve", "--port", "0", "--data", folder / "data"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+:(\d+)/\S*", server.stderr.readline())
            yield psutil.Process(server.pid), int(address[1]), address[0]
        finally:
            server.terminate()


def first_pages(path: Path) -> bytes:
    part, content = pypdfium2.PdfDocument.new(), io.BytesIO()
    part.import_pages(pypdfium2.PdfDocument(path), list(range(PAGES)))
    part.save(content)
    return content.getvalue()


class Client(http.client.HTTPConnection):
    def __init__(self, port: int, pdf: bytes = b"") -> None:
        super().__init__("127.0.0.1", port)
        opening = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{NAME}"\r\n\r\n'
        self._form = opening.encode() + pdf + f"\r\n--{BOUNDARY}--\r\n".encode()

    def parse(self) -> bytes:
        self.request("POST", "/api/parse", self._form, {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"})
        return self.getresponse().read()

    def health(self) -> bytes:
        self.request("GET", "/api/health")
        return self.getresponse().read()


def milliseconds(work, clock=time.perf_counter) -> float:
    start = clock()
    work()
    return 1000 * (clock() - start)


def family(server: psutil.Process) -> list[psutil.Process]:
    return [server, *server.children(recursive=True)]


def cpu_seconds(server: psutil.Process) -> list[float]:
    """Of the server's own process, and of its workers."""
    own, *workers = (sum(process.cpu_times()[:2]) for process in family(server))
    return [own, sum(workers)]


def latency(server: psutil.Process, port: int, path: Path, rounds: int) -> None:
    client, pdf = Client(port, path.read_bytes()), path.read_bytes()
    works = (lambda: rubricator.parse(pdf, jobs=1)), client.parse
    for work in works * 3:
        work()
    before, own = cpu_seconds(server), milliseconds(lambda: [works[0]() for _ in range(rounds)], time.process_time)
    here, served = map(median, zip(*([milliseconds(work) for work in works] for _ in range(rounds)), strict=True))
    main, workers = (1000 * (end - start) / rounds for start, end in zip(before, cpu_seconds(server), strict=True))
    print(f"one client: {served:.1f} ms; in process {here:.1f} ms; allowed {1.3 * here + 20:.1f} ms (medians)")
    print(f"  CPU a file: server {main:.1f} ms, worker {workers:.1f} ms; in process {own / rounds:.1f} ms")


def batch_rate(folder: Path, pdf: bytes, files: int) -> float:
    """Files a second, without the time to start: that of a short run is taken off."""

    def seconds(count: int) -> float:
        (archive := folder / f"archive-{count}").mkdir()
        for number in range(count):
            (archive / f"{number}.pdf").write_bytes(pdf + b"%%%d\n" % number)
        command = [*COMMAND, "parse", archive, "--to", "json", "--out", folder / f"out-{count}"]
        return milliseconds(lambda: subprocess.run(command, check=True, stderr=subprocess.DEVNULL)) / 1000

    few = 2 * core_count()
    return files / (seconds(few + files) - seconds(few))


def watch(port: int, pid: int, seconds: float) -> tuple[list[float], list[float]]:
    """Health's milliseconds, and the megabytes of the server with its workers. It has a process to itself."""
    client, processes, end = Client(port), family(psutil.Process(pid)), time.perf_counter() + seconds
    answers, sizes = [], []
    while time.perf_counter() < end:
        answers.append(milliseconds(client.health))
        sizes.append(sum(process.memory_info().rss for process in processes) / 2**20)
        time.sleep(0.1)
    return answers, sizes


def load(server: psutil.Process, port: int, path: Path, clients: int, seconds: float) -> float:
    pdf, expected = path.read_bytes(), to_bytes(rubricator.parse(path, jobs=1), "json")

    def keep_asking(_: int) -> list[bool]:
        client, answers = Client(port, pdf), []
        while time.perf_counter() < start + seconds:
            answers.append(False)
            with suppress(OSError, http.client.HTTPException):
                answers[-1] = client.parse() == expected
        return answers

    with ProcessPoolExecutor(1) as watcher, ThreadPoolExecutor(clients) as threads:
        watched, start = watcher.submit(watch, port, server.pid, seconds), time.perf_counter()
        answers = [answer for own in threads.map(keep_asking, range(clients)) for answer in own]
        rate = sum(answers) / (time.perf_counter() - start)
    health, sizes = watched.result()
    quarters = (median(sizes[part * len(sizes) // 4 : (part + 1) * len(sizes) // 4]) for part in range(4))
    print(f"{clients} clients for {seconds:g} s: {len(answers)} requests, {answers.count(False)} lost or wrong")
    late = quantiles(health, n=100, method="inclusive")[-1]
    print(f"  health: median {median(health):.1f} ms, 99th percentile {late:.1f} ms, worst {max(health):.1f} ms")
    print(f"  memory by quarter: {', '.join(f'{size:.0f}' for size in quarters)} MB")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path, help=f"a digital contract of at least {PAGES} pages")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (path := Path(temporary, NAME)).write_bytes(first_pages(options.pdf))
        with serving(path.parent) as (server, port, _):
            latency(server, port, path, options.rounds)
            rate = load(server, port, path, options.clients, options.seconds)
        batch = batch_rate(path.parent, path.read_bytes(), round(rate * options.seconds / 3) + 1)
    print(f"  {rate:.1f} files a second, {rate / batch:.0%} of the batch runner's {batch:.1f}")


if __name__ == "__main__":
    main()
