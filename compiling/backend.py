"""setuptools' build backend, which also asks for zig where the machine has no C compiler."""

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403

from compiling.compilers import missing_requirements

_Settings = dict[str, str | list[str] | None] | None


def get_requires_for_build_wheel(config_settings: _Settings = None) -> list[str]:  # type: ignore[no-redef]
    return [*build_meta.get_requires_for_build_wheel(config_settings), *missing_requirements()]


def get_requires_for_build_editable(config_settings: _Settings = None) -> list[str]:  # type: ignore[no-redef]
    return [*build_meta.get_requires_for_build_editable(config_settings), *missing_requirements()]
