"""The rules that overrule the networks. A fault is mended first by data, then by a feature, and only then here."""

# Compiled with Cython.

from collections.abc import Callable

from rubricator.lettering import LOWER
from rubricator.structure.furniture.features import is_lone_clause_number, wraps_from
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import CLASSES, HEADING, PARAGRAPH, Verdicts

_DECIDED = 0.7  # the chance of what a rule decides

FURNITURE_RULES: list[Callable[[DocumentStyle, list[float]], None]] = []
LINE_RULES: list[Callable[[Content, Verdicts], None]] = []
