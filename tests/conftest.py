import os

import pytest
from hypothesis import settings
from pdfs import EXAMPLE

import rubricator
from rubricator.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Warnings are errors in workers and commands too, where pytest's own filters do not reach."""
    os.environ["PYTHONWARNINGS"] = ",".join(config.getini("filterwarnings"))
    os.environ["RUBRICATOR_COMPILE_NOTICE"] = "0"  # Standard error is the same, compiled or not.


@pytest.fixture(scope="session")
def contract():
    return rubricator.parse(EXAMPLE)


@pytest.fixture
def run(capfd):
    def run(*arguments):
        capfd.readouterr()
        return main([str(argument) for argument in arguments]), *capfd.readouterr()

    return run


@pytest.fixture
def fails(run):
    def fails(exit_code, words, *arguments):
        code, out, err = run(*arguments)
        assert (code, out, err.count("\n")) == (exit_code, "", 1), err
        assert words in err

    return fails
