import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import MagicMock

import pikepdf
import psutil
import pytest
from chores import eventually, is_gone
from distributed import Client
from pdfs import EXAMPLE, edited
from stores import website

import rubricator
from rubricator.batch import cluster as dask_runner
from rubricator.batch.secrecy import refuse_to_expose, secret_among
from rubricator.errors import FileAccessError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs named pipes")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address and its two workers, started as the documentation says."""
    home = tmp_path_factory.mktemp("cluster")

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    try:
        processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=home / "scheduler.json", timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((home / "scheduler.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_every_document_comes_out_once_though_a_worker_is_killed(run, cluster, contract, tmp_path, monkeypatch):
    address, workers = cluster
    monkeypatch.chdir(tmp_path)
    names = [f"{folder}/{index}" for folder in "ab" for index in range(20)]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"in/{name}.pdf").write_bytes(EXAMPLE.read_bytes())

    def kill_one():
        victim = psutil.Process(workers[0].pid)
        eventually(lambda: len(victim.children(recursive=True)) == 2 and any(tmp_path.glob("out/*/*.md")))
        children = victim.children(recursive=True)
        victim.kill()
        return children, len(list(tmp_path.glob("out/*/*.md")))

    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill_one)
        code, _, error = run("parse", "in", "--out", "out", "--cluster", address)
    children, done_by_then = killing.result()
    assert done_by_then < len(names)
    eventually(lambda: all(map(is_gone, children)))
    # The dead worker may have stored a file without saying so.
    assert code == 0
    assert re.fullmatch(r"(rubricator: \d+ converted, \d already done\n)?", error)
    outputs = [path for path in tmp_path.glob("out/[ab]/*") if path.is_file()]
    assert sorted(outputs) == sorted(tmp_path / f"out/{name}.md" for name in names)
    assert {path.read_text() for path in outputs} == {rubricator.to_markdown(contract)}
    assert run("parse", "in", "--out", "out", "--jobs", "1") == (0, "", "rubricator: 40 already done\n")


def test_the_limits_hold_on_a_cluster(run, cluster, tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    os.mkfifo(tmp_path / "hangs.pdf")
    code, _, error = run(
        "parse", *tmp_path.iterdir(), "--out", tmp_path / "out", "--cluster", cluster[0], "--time-limit", "3"
    )
    assert code == 9
    assert error.endswith(f"1 converted, 1 failed: {tmp_path / 'hangs.pdf'}\n")


def test_a_correction_is_kept_on_a_cluster(run, cluster, tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    command = "parse", tmp_path / "a.txt", "--out", tmp_path, "--cluster", cluster[0]
    run(*command)
    (tmp_path / "a.md").write_text("Mine.")
    assert (run(*command)[0], run(*command, "--page-marks")[0], (tmp_path / "a.md").read_text()) == (0, 3, "Mine.")


def test_a_password_goes_to_workers_on_this_machine(run, cluster, tmp_path):
    (tmp_path / "a.pdf").write_bytes(edited(EXAMPLE.read_bytes(), encryption=pikepdf.Encryption(user="sesame")))
    assert run("parse", tmp_path, "--out", tmp_path, "--password", "sesame", "--cluster", cluster[0]) == (0, "", "")


@pytest.fixture
def client(monkeypatch):
    """In place of Dask's, so that no address is contacted. Sending a file ends the run."""
    client = MagicMock()
    client.return_value.get_executor.return_value.submit.side_effect = OSError
    monkeypatch.setattr(dask_runner, "Client", client)
    return client


def sent(client):
    return [call.kwargs for call in client.return_value.get_executor.return_value.submit.call_args_list]


@pytest.mark.parametrize(
    "arguments",
    [
        "a.pdf --out out --password sesame",
        "http://me:sesame@127.0.0.1/a.pdf --out out",
        "zip://::http://127.0.0.1/a.zip?signature=sesame --out out",
        "a.pdf --out ftp://me:sesame@127.0.0.1/out",
        "a.json --out out --source http://sesame@127.0.0.1/a.pdf",
    ],
)
def test_no_secret_goes_to_an_unencrypted_scheduler_elsewhere(run, client, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, _, error = run("parse", *arguments.split(), "--cluster", "tcp://192.0.2.1:8786")
    assert (code, "use tls://" in error, "sesame" in error, client.called) == (3, True, False, False)


def test_which_addresses_may_have_a_secret():
    def may(address):
        try:
            refuse_to_expose("the password", address)
        except FileAccessError:
            return False
        return True

    assert all(map(may, ["tls://192.0.2.1:1", "wss://host:1", "tcp://127.0.0.1:1", "localhost:1", "tcp://[::1]:1"]))
    assert not any(map(may, ["192.0.2.1:1", "ws://host:1", "tcp://127.0.0.1.example:1", "tcp://:1", "tcp://["]))
    assert not secret_among(None, "why?.pdf", "s3://bucket/a:b@c.pdf", "abfs://container@account/a", None)


@pytest.mark.parametrize("scheduler", ["tcp://127.0.0.1:1", "tls://192.0.2.1:1"])
def test_no_secret_goes_to_an_unencrypted_worker_elsewhere(fails, client, tmp_path, scheduler):
    client.return_value.nthreads.return_value = {"tcp://127.0.0.1:2": 1, "tcp://192.0.2.2:2": 1}
    command = "parse", EXAMPLE, "--out", tmp_path, "--cluster", scheduler
    fails(3, "tcp://192.0.2.2:2: the password would travel", *command, "--password", "sesame")
    assert sent(client) == []
    fails(3, "lost the Dask scheduler", *command)
    assert sent(client) == [{"workers": None}]


def test_a_secret_waits_for_workers_and_goes_to_none_that_joins_from_elsewhere(run, client, tmp_path):
    client.return_value.nthreads.side_effect = [{}, {}, {}, {"tcp://127.0.0.1:2": 1}]
    run("parse", EXAMPLE, "--out", tmp_path, "--password", "sesame", "--cluster", "tcp://127.0.0.1:1")
    assert sent(client) == [{"workers": ["127.0.0.1"]}]


def test_a_signed_link_on_a_web_page_is_a_secret(fails, client, tmp_path):
    client.return_value.nthreads.return_value = {"tcp://192.0.2.2:2": 1}
    with website({"/": b'<a href="a.pdf?signature=sesame">'}) as site:
        fails(3, "use tls://", "parse", f"{site}/", "--out", tmp_path, "--cluster", "tcp://192.0.2.1:1")
    assert sent(client) == []


def test_workers_of_another_release_are_refused(fails, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_runner, "release", lambda: "another")
    fails(3, "another release", "parse", EXAMPLE, "--out", tmp_path, "--cluster", cluster[0])


def unknown_to_the_cluster(*_):
    raise AssertionError("it cannot import this module")


def test_a_cluster_that_lacks_our_code_says_what_to_install(fails, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_runner, "_do", unknown_to_the_cluster)
    fails(3, "install this release", "parse", EXAMPLE, "--out", tmp_path, "--cluster", cluster[0])


def test_no_scheduler(fails, tmp_path):
    import dask

    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        fails(3, f"{address}: cannot reach", "parse", EXAMPLE, "--out", tmp_path, "--cluster", address)
