"""Where a user's corrections apply. Elsewhere the line model's decisions stand."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from rubricator.arrays import Array
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.methods.appearance import Kind, Look, looks

_HOUSE_RULE_FONTS, _HOUSE_RULE_SHARE = 3, 0.8
_FEW_HEADINGS, _FAMILIAR_SHARE = 3, 0.25


class Precedents(Struct, frozen=True):
    """`corrected` says how often each look was, and `found` has those that the line model took for headings.

    `house_rules` are the kinds that were corrected nearly always, and in several body fonts.
    """

    corrected: list[tuple[Look, int]]
    found: list[Look]
    house_rules: list[tuple[Kind, int]]

    @classmethod
    def among(cls, seen: Sequence[Look], truth: Array) -> "Precedents":
        corrected = [look for look, is_heading in zip(seen, truth, strict=True) if look.kind.found != is_heading]
        totals, fonts = Counter(look.kind for look in seen), defaultdict[Kind, set[str]](set)
        for look in corrected:
            fonts[look.kind].add(look.body_font)
        rules = [
            (kind, count)
            for kind, count in Counter(look.kind for look in corrected).items()
            if count >= _HOUSE_RULE_SHARE * totals[kind] and len(fonts[kind]) >= _HOUSE_RULE_FONTS
        ]
        return cls(list(Counter(corrected).items()), sorted({look for look in seen if look.kind.found}), rules)

    def count(self, candidates: Candidates) -> Array:
        """The corrections that bear on each."""
        described, rules = looks(candidates), dict(self.house_rules)
        corrected = self.corrected if self._is_familiar(described) else []
        counts = {
            look: rules.get(look.kind) or sum(count for other, count in corrected if look.resembles(other))
            for look in set(described)
        }
        return np.array([counts[look] for look in described])

    def _is_familiar(self, described: Sequence[Look]) -> bool:
        """Many documents share a body font. One whose headings nearly all look new is from another house."""
        found = Counter(look for look in described if look.kind.found)
        new = sum(count for look, count in found.items() if not any(map(look.resembles, self.found)))
        return new <= _FEW_HEADINGS or new <= (1 - _FAMILIAR_SHARE) * found.total()
