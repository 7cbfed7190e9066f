"""What pyproject.toml asks for on machines that the tests do not run on."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]


def requirements(extra):
    found = list(map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"][extra]))
    return found + [one for own in found if own.name == "rubricator" for e in own.extras for one in requirements(e)]


def on_a_mac(macos, machine, name):
    environment = {
        "sys_platform": "darwin",
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {macos + 9}.6.0: Mon Jul 29 21:13:04 PDT 2024",
        "python_version": "3.12",
    }
    named = [one for one in requirements("scan") if one.name == name]
    return [one.specifier for one in named if not one.marker or one.marker.evaluate(environment)]


@pytest.mark.parametrize(
    ("macos", "machine", "name", "last_wheel", "first_without"),
    [
        (13, "arm64", "pikepdf", "8.15.1", "9.0.0"),
        (13, "x86_64", "pikepdf", "9.11.0", "10.0.0"),
        (14, "arm64", "pikepdf", "10.13.0.post1", "10.14.0"),
        (14, "x86_64", "pikepdf", "9.11.0", "10.0.0"),
        (15, "x86_64", "pikepdf", "10.13.0.post1", "10.14.0"),
        (13, "arm64", "opencv-python-headless", "5.0.0.93", "5.1.0.95"),
        (13, "x86_64", "opencv-python-headless", "4.12.0.88", "4.13.0.90"),
        (14, "x86_64", "opencv-python-headless", "5.0.0.93", "5.1.0.95"),
    ],
)
def test_a_mac_gets_a_release_with_a_wheel(macos, machine, name, last_wheel, first_without):
    ranges = on_a_mac(macos, machine, name)
    assert all(last_wheel in one for one in ranges) and not all(first_without in one for one in ranges)


def test_tesserocr_needs_macos_15():
    assert [macos for macos in (13, 14, 15, 16) if on_a_mac(macos, "arm64", "tesserocr")] == [15, 16]


def test_no_marker_reads_platform_release():
    """Some pips fail on comparing Linux's, which is no version number."""
    markers = [str(one.marker) for extra in PROJECT["optional-dependencies"] for one in requirements(extra)]
    assert not [marker for marker in markers if "platform_release" in marker]


def test_teach_is_light_and_train_and_serve_include_it():
    teach, train, serve = ({one.name for one in requirements(extra)} for extra in ("teach", "train", "serve"))
    assert teach < train and teach < serve
    assert not serve & {"torch", "transformers", "opencv-python-headless", "onnxruntime"}
