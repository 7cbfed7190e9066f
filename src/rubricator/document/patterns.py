"""Regular expressions that are compiled at their first use. No document needs all those of the contract map."""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(self.pattern), name)
        setattr(self, name, method)
        return method


def lazy_pattern(pattern: str) -> re.Pattern[str]:
    """It has a pattern's methods, but the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Lazy(pattern))
