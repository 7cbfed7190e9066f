"""A theory: the concepts that it is for, and its rules."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rubricator.files import read_file, write_file
from rubricator.relational.rules.checking import check_names, fault, needed, strata
from rubricator.relational.rules.facts import Facts
from rubricator.relational.rules.inference import derive
from rubricator.relational.rules.language import Atom, Rule
from rubricator.relational.rules.theory_parser import parse_statements

_WIDTH = 120


@dataclass(frozen=True)
class Theory:
    concepts: tuple[Atom, ...] = ()
    rules: tuple[Rule, ...] = ()

    def __str__(self) -> str:
        lines = [f"concept {concept}." for concept in self.concepts]
        head = None
        for rule in self.rules:
            lines += [""] * (rule.head.predicate != head)
            lines.append(text if len(text := rule.text()) <= _WIDTH else rule.text("\n    "))
            head = rule.head.predicate
        return "\n".join(lines).lstrip("\n") + "\n"

    def check(self, facts: Facts) -> None:
        check_names(self.rules, (concept.predicate for concept in self.concepts), facts)

    def conclude(self, facts: Facts) -> dict[str, set[Any]]:
        """For each concept (or each head, if none is declared), the individuals or pairs for which it holds."""
        self.check(facts)
        world = derive(self.rules, facts)
        found: dict[str, set[Any]] = {}
        for name, arity in dict.fromkeys(each.predicate for each in self.concepts or (r.head for r in self.rules)):
            rows = ([facts.names[place] for place in row] for row in world.extension((name, arity)).rows().tolist())
            found.setdefault(name, set()).update(tuple(row) if arity > 1 else row[0] for row in rows)
        return found

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(Path(path), str(self).encode())


def parse_theory(text: str, name: str = "theory") -> Theory:
    """`name` is the file's, for errors."""
    declared, rules = parse_statements(text, name)
    strata(rules)
    concepts = {concept.predicate: concept for concept in declared}
    used = needed(concepts, rules)
    for rule in rules:
        if concepts and rule.head.predicate not in used:
            raise fault(rule, f"no concept uses {rule.head}; correct or remove it, or add 'concept {rule.head}.'")
    return Theory(tuple(concepts.values()), tuple(rules))


def load_theory(path: str | os.PathLike[str]) -> Theory:
    from rubricator.read.text import decode

    return parse_theory(decode(read_file(path), os.fspath(path)), os.fspath(path))
