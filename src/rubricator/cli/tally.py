"""What became of a run's files, in a line or two however many there are."""

import posixpath
from collections import Counter

from rubricator.batch.job import Report

_MOST_NAMES, _MOST_KINDS_SHOWN, _MOST_KINDS_COUNTED = 20, 10, 1000


class Tally:
    def __init__(self) -> None:
        self.states: Counter[str] = Counter()
        self._exit_codes: set[int] = set()
        self._failed: list[str] = []
        self._passed_over: list[str] = []
        self._unnamed_kinds: Counter[str] = Counter()

    def add(self, report: Report) -> None:
        if report.state == "passed over":
            self.pass_over(report.name, "JSON of another kind")
            return
        self.states[report.state] += 1
        if report.state == "failed":
            self._exit_codes.add(report.outcome.exit_code)
            if len(self._failed) < _MOST_NAMES:
                self._failed.append(report.name)

    def pass_over(self, name: str, reason: str | None) -> None:
        """Without a reason, the name's ending is the reason."""
        self.states["passed over"] += 1
        kind = reason or posixpath.splitext(name)[1].lower() or "without an ending"
        if len(self._passed_over) < _MOST_NAMES:
            self._passed_over.append(f"{name} ({reason})" if reason else name)
        elif kind in self._unnamed_kinds or len(self._unnamed_kinds) < _MOST_KINDS_COUNTED:
            self._unnamed_kinds[kind] += 1

    def exit_code(self) -> int:
        return min(self._exit_codes, default=0)

    def passed_over(self) -> str | None:
        if not self._passed_over:
            return None
        kinds = ", ".join(f"{kind}: {count}" for kind, count in self._unnamed_kinds.most_common(_MOST_KINDS_SHOWN))
        return f"passed over {self._listed('passed over', self._passed_over)}" + (f" ({kinds})" if kinds else "")

    def summary(self) -> str:
        order = ("converted", "already done", "passed over", "failed")
        counts = ", ".join(f"{self.states[state]} {state}" for state in order if self.states[state])
        return f"{counts}: {self._listed('failed', self._failed)}" if self._failed else counts

    def _listed(self, state: str, names: list[str]) -> str:
        more = self.states[state] - len(names)
        return ", ".join(names) + (f" and {more} more" if more else "")
