"""From the text of a theory to its concepts and rules."""

import json
import math
import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from rubricator.errors import InvalidFileError
from rubricator.relational.notation import PLAIN_NAME, is_variable
from rubricator.relational.rules.language import (
    ANY,
    OPERATORS,
    Atom,
    Bound,
    Comparison,
    Different,
    Literal,
    Rule,
    Support,
    Value,
    is_link,
    lone_variables,
)

MAX_LITERALS = 100
_TOKEN = re.compile(
    rf"""(?P<blank>[\s\ufeff\u200b]+|[%\#][^\r\n]*)
    |(?P<number>[-+−]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<word>{PLAIN_NAME.pattern})
    |(?P<quoted>"(?:[^"\\\r\n]|\\[^\r\n])*"|“[^”\r\n]*”|'[^'\r\n]*'|‘[^’\r\n]*’)
    |(?P<mark>:-|[<>!=]=|=<|\.\.|.)""",
    re.VERBOSE | re.DOTALL,
)
_LINE_END = re.compile(r"\r\n?|\n")
_SPELLINGS = {"←": ":-", "≤": "<=", "=<": "<=", "≥": ">=", "≠": "!=", "==": "="}


class Token(NamedTuple):
    kind: str
    text: str
    line: int


def parse_statements(text: str, name: str) -> tuple[list[Atom], list[Rule]]:
    """The declared concepts, and the rules. `name` is the file's, for errors."""
    return _Parser(text, name).statements()


def _tokens(text: str) -> Iterator[Token]:
    line = last = 1
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "blank":
            line += len(_LINE_END.findall(match[0]))
        else:
            last = line
            yield Token(match.lastgroup or "", _SPELLINGS.get(match[0], match[0]), line)
    yield from [Token("end", "", last)] * 2


class _Parser:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.tokens = list(_tokens(text))
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.position + ahead]

    def take(self) -> Token:
        self.position += 1
        return self.peek(-1)

    def accept(self, text: str) -> bool:
        found = self.peek().text == text
        self.position += found
        return found

    def expect(self, text: str, wanted: str = "") -> None:
        if not self.accept(text):
            self.expected(wanted or repr(text), self.peek(-1).line)

    def fail(self, cause: str, line: int = 0) -> NoReturn:
        raise InvalidFileError(self.name, f"line {line or self.peek(-1).line}: {cause}")

    def expected(self, wanted: str, line: int = 0) -> NoReturn:
        token = self.peek()
        if token.kind == "mark" and token.text in "\"'“‘":
            self.fail("a quotation is not closed on its line", token.line)
        found = "the end of the file" if token.kind == "end" else repr(token.text[:40])
        self.fail(f"expected {wanted}, but found {found}", line or token.line)

    def statements(self) -> tuple[list[Atom], list[Rule]]:
        concepts, rules = [], []
        while self.peek().kind != "end":
            if self.accept("concept"):
                concepts.append(self.head())
                self.expect(".", "a full stop")
            else:
                rules.append(self.rule())
        return concepts, rules

    def rule(self) -> Rule:
        line, head = self.peek().line, self.head()
        body: list[Literal] = []
        more = self.accept(":-")
        while more:
            body += self.literals()
            more = self.accept(",")
            if len(body) > MAX_LITERALS:
                self.fail(f"a rule may have {MAX_LITERALS} conditions at most", line)
        support = self.support() if self.accept("{") else None
        self.expect(".", "a full stop" if support else "a comma or a full stop" if body else "':-' or a full stop")

        lone = dict.fromkeys(lone_variables(head, body), ANY)
        body = [each.renamed(lone) if isinstance(each, Atom) and each.negated else each for each in body]
        self.check_links(head, body, line)
        return Rule(head, tuple(body), support, (self.name, line))

    def check_links(self, head: Atom, body: list[Literal], line: int) -> None:
        """A variable with no tie to the head is nearly always a slip, and would make the rule hold everywhere."""
        linked = set(head.variables)
        links = [literal.variables for literal in body if is_link(literal)]
        for _ in links:
            linked.update(*(pair for pair in links if linked.intersection(pair)))
        for literal in body:
            if not literal.variables or not linked.issuperset(literal.variables):
                self.fail(f"no relation links {literal} to {head}", line)

    def head(self) -> Atom:
        head = Atom(self.name_or_value("the name of a concept"), self.arguments())
        if head.variables != head.arguments:
            self.fail(f"{head} needs a variable of its own for each argument")
        return head

    def support(self) -> Support:
        counts = []
        for word, end in zip(Support._fields, ",}", strict=True):
            self.expect(word)
            if not re.fullmatch("[0-9]{1,15}", self.peek().text):
                self.expected("a count")
            counts.append(int(self.take().text))
            self.expect(end)
        return Support(*counts)

    def literals(self) -> list[Literal]:
        """Two for an interval, and otherwise one."""
        if self.peek(1).text == "!=":
            first = self.variable()
            self.take()
            return [self.named(Different("", (first, self.variable())))]
        negated = self.accept("not")
        name, arguments = self.name_or_value("a condition"), self.arguments()
        if self.peek().text not in (*OPERATORS, "in"):
            return [Atom(name, arguments, negated)]
        if negated:
            self.fail("'not' cannot stand before a comparison; turn the comparison round, or use !=")
        if len(arguments) != 1:
            self.fail(f"{name} has two arguments, so it has no value to compare")
        return [self.named(literal) for literal in self.comparisons(name, arguments)]

    def comparisons(self, name: str, arguments: tuple[str, ...]) -> list[Literal]:
        operator = self.take().text
        if operator == "in":
            self.expect("[")
            low = self.number()
            if not self.accept(".."):
                self.expect(",")
            high = self.number()
            self.expect("]")
            if low > high:
                self.fail("the interval's lower end comes first")
            return [Bound(name, arguments, ">=", low), Bound(name, arguments, "<=", high)]
        if self.peek(1).text == "(":
            other, others = self.name_or_value("a number"), self.arguments()
            if len(others) != 1:
                self.fail(f"{other} has two arguments, so it has no value to compare")
            return [Comparison(name, arguments + others, operator, other)]
        if operator in ("=", "!=") and self.peek().kind != "number":
            return [Value(name, arguments, self.name_or_value("a value"), operator == "!=")]
        return [Bound(name, arguments, operator, self.number())]

    def named(self, literal: Literal) -> Literal:
        if ANY in literal.arguments:
            self.fail(f"{literal} needs a named variable in place of _")
        return literal

    def arguments(self) -> tuple[str, ...]:
        self.expect("(", "'(' (a name of several words goes in quotes)")
        first = self.variable()
        arguments = (first, self.variable()) if self.accept(",") else (first,)
        self.expect(")", "')' after one argument or two")
        return arguments

    def variable(self) -> str:
        if self.peek().kind != "word" or not is_variable(self.peek().text):
            self.expected("a variable, which starts with a capital")
        return self.take().text

    def name_or_value(self, wanted: str) -> str:
        if self.peek().kind not in ("word", "quoted"):
            self.expected(wanted)
        kind, text, _ = self.take()
        if not text.startswith('"'):
            return text if kind == "word" else text[1:-1]
        try:
            return str(json.loads(text, strict=False))
        except ValueError:
            self.fail(r"a backslash in quotes is written \\")

    def number(self) -> float:
        if self.peek().kind != "number":
            self.expected("a number")
        number = float(self.take().text.replace("−", "-"))
        if not math.isfinite(number):
            self.fail("the number is too large")
        return number
