"""All the SQL: following routes, reading values and counting them by class."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.errors import InvalidFileError, first_line
from rubricator.relational.bayes.schema import Route, Schema, Step, spelt

Source = sqlite3.Connection | str | os.PathLike[str]


class Attribute(msgspec.Struct, frozen=True):
    """A column of the rows that a route leads to. With no column, it is the number of those rows.

    With `having`, it is the number of those whose column has this text.
    """

    route: Route
    column: str | None
    numeric: bool = True
    having: str | None = None

    @property
    def is_count(self) -> bool:
        return self.column is None or self.having is not None


class Values(NamedTuple):
    """An item for each row reached that has a value. Text is given as positions in `names`."""

    individuals: Array
    values: Array
    names: Sequence[str] = ()


class Counts(NamedTuple):
    """For each distinct value, in order, how many rows of each class (column) hold it, for so many individuals."""

    values: Array
    table: Array
    individuals: int


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


@contextmanager
def opened(source: Source, table: str) -> Iterator["Database"]:
    """The database is left as it was: all work is in temporary tables, and is rolled back."""
    name = "database" if isinstance(source, sqlite3.Connection) else os.fspath(source)
    try:
        with ExitStack() as stack:
            if not isinstance(source, sqlite3.Connection):
                address = f"{Path(source).resolve().as_uri()}?mode=ro"
                source = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            cursor = stack.enter_context(closing(source.cursor()))
            cursor.row_factory = None
            cursor.execute("SAVEPOINT rubricator")
            stack.callback(cursor.execute, "RELEASE rubricator")
            stack.callback(cursor.execute, "ROLLBACK TO rubricator")
            yield Database(cursor, table)
    except sqlite3.Error as error:
        raise InvalidFileError(name, first_line(error)) from None


class Database:
    """The rows of `table` are the individuals, numbered from 0."""

    def __init__(self, cursor: sqlite3.Cursor, table: str) -> None:
        self._run = cursor.execute
        self._run_many = cursor.executemany
        self.schema = Schema(cursor)
        self.table = self.find_table(table)
        self._names = (f"rubricator_{number}" for number in count())
        self._copies: dict[str, str] = {}
        self._links: dict[Step, str] = {}
        self._reaches: dict[Route, str] = {}
        self._pairs: dict[Route, Array] = {}
        self._columns: dict[tuple[str, str, bool], tuple[Array, list[str]]] = {}
        self._classes = self._create("individual INTEGER PRIMARY KEY, class INTEGER")
        self._class_count = self._counted = 0
        self.size: int = self._run(f"SELECT count(*) FROM {self._copy(self.table)}").fetchone()[0]

    def find_table(self, name: str) -> str:
        return _found(name, list(self.schema.columns), "table")

    def find_column(self, table: str, name: str) -> str:
        return _found(name, self.schema.columns[self.find_table(table)], f"column in {table!r}")

    def keys(self) -> list[Any]:
        """Each individual's primary key: a tuple if it has several columns, and the rowid if it has none."""
        columns = [self._column(self.table, name) for name in self.schema.primary_keys[self.table]] or ["t.origin"]
        rows = self._run(f"SELECT {', '.join(columns)} FROM {self._copy(self.table)} t ORDER BY rowid")
        return [row if len(row) > 1 else row[0] for row in rows]

    def stored(self, route: Route, column: str) -> list[tuple[int, Any]]:
        """(individual, value as it is stored), without the blanks."""
        value = self._column(self._end(route), column)
        return self._run(f"SELECT r.individual, {value} FROM {self._joined(route)} WHERE {value} <> ''").fetchall()

    def holds_numbers(self, table: str, column: str) -> bool:
        """Most values are stored as numbers, or are decimals that an import left as text."""
        value = self._column(table, column)
        stored, numerals, decimals, total = self._run(
            f"""SELECT total(typeof({value}) IN ('integer', 'real')), count({_as_number(value)}),
                total({value} GLOB '*[0-9].[0-9]*'), count(*) FROM {self._copy(table)} t WHERE {value} <> ''"""
        ).fetchone()
        return bool(2 * stored > total or (decimals and numerals >= 0.9 * total))

    def fan_out(self, route: Route) -> float:
        """How many rows the last step leads to for each individual, counted without making them."""
        query = f"""SELECT total(n) FROM {self._reach(route[:-1])} r
            JOIN (SELECT start, count(*) AS n FROM {self._link(route[-1])} GROUP BY start) l ON l.start = r.row"""
        return float(self._run(query).fetchone()[0] / max(self.size, 1))

    def common_texts(self, route: Route, column: str, share: float, most: int) -> list[str]:
        """Those that this share of the individuals have, and some of them several times. The commonest come first."""
        query = f"""SELECT {self._value(self._end(route), column, False)} AS text FROM {self._joined(route)}
            GROUP BY 1 HAVING text <> '' AND count(DISTINCT r.individual) BETWEEN ? AND count(*) - 1
            ORDER BY count(*) DESC, 1 LIMIT ?"""
        return [text for (text,) in self._run(query, (share * self.size, most))]

    def values(self, attribute: Attribute) -> Values:
        route, column = attribute.route, attribute.column
        if route not in self._pairs:
            pairs = self._run(f"SELECT individual, row - 1 FROM {self._reach(route)}").fetchall()
            self._pairs[route] = np.array(pairs, int).reshape(-1, 2).T
        individuals, rows = self._pairs[route]
        if column is not None:
            values, names = self._read(self._end(route), column, attribute.numeric and not attribute.is_count)
            if not attribute.is_count:
                known = ~np.isnan(values[rows]) if attribute.numeric else values[rows] >= 0
                return Values(individuals[known], values[rows[known]], names)
            individuals = individuals[np.isin(values[rows], [k for k, n in enumerate(names) if n == attribute.having])]
        return Values(np.arange(self.size), np.bincount(individuals, minlength=self.size).astype(float))

    def set_classes(self, classes: Array, class_count: int) -> None:
        """Each individual's class for `counts`, or -1 to leave it out."""
        counted = np.flatnonzero(classes >= 0)
        self._run(f"DELETE FROM {self._classes}")
        self._run_many(f"INSERT INTO {self._classes} VALUES (?, ?)", np.c_[counted, classes[counted]].tolist())
        self._class_count, self._counted = class_count, len(counted)

    def counts(self, attribute: Attribute) -> Counts:
        route, column, having = attribute.route, attribute.column, attribute.having
        if column is None:
            value, tables = f"(SELECT count(*) FROM {self._reach(route)} r WHERE r.individual = c.individual)", ""
        elif having is not None:
            test = f"{self._value(self._end(route), column, False)} = :having"
            value, tables = (
                f"(SELECT count(*) FROM {self._joined(route)} AND r.individual = c.individual AND {test})",
                "",
            )
        else:
            value = self._value(self._end(route), column, attribute.numeric)
            tables = f"CROSS JOIN {self._joined(route)} AND r.individual = c.individual"
        rows = self._run(
            f"""SELECT {value} AS value, c.class, count(*) FROM {self._classes} c {tables}
                GROUP BY 1, 2 HAVING value IS NOT NULL""",
            {"having": having},
        ).fetchall()
        found = np.array(rows, float if attribute.numeric else object).reshape(-1, 3)
        values, places = np.unique(found[:, 0], return_inverse=True)
        table = np.zeros((len(values), self._class_count))
        table[places, found[:, 1].astype(int)] = found[:, 2]
        return Counts(values, table, self._counted)

    def _read(self, table: str, column: str, numeric: bool) -> tuple[Array, list[str]]:
        if (table, column, numeric) not in self._columns:
            query = f"SELECT {self._value(table, column, numeric)} FROM {self._copy(table)} t ORDER BY rowid"
            values = [value for (value,) in self._run(query)]
            codes: dict[str, int] = {}
            if not numeric:
                values = [-1 if value is None else codes.setdefault(value, len(codes)) for value in values]
            self._columns[table, column, numeric] = np.array(values, float if numeric else int), list(codes)
        return self._columns[table, column, numeric]

    def _end(self, route: Route) -> str:
        return route[-1].end if route else self.table

    def _column(self, table: str, name: str, alias: str = "t") -> str:
        table = self.find_table(table)
        return f"{alias}.c{self.schema.columns[table].index(self.find_column(table, name))}"

    def _value(self, table: str, column: str, numeric: bool) -> str:
        value = self._column(table, column)
        return _as_number(value) if numeric else f"CASE WHEN typeof({value}) <> 'blob' THEN CAST({value} AS TEXT) END"

    def _joined(self, route: Route) -> str:
        return f"{self._reach(route)} r CROSS JOIN {self._copy(self._end(route))} t ON t.rowid = r.row"

    def _create(self, columns: str) -> str:
        name = f"temp.{next(self._names)}"
        self._run(f"CREATE TABLE {name} ({columns})")
        return name

    def _create_pairs(self, first: str, second: str, query: str) -> str:
        name = f"temp.{next(self._names)}"
        self._run(f"CREATE TABLE {name} ({first} INT, {second} INT, PRIMARY KEY ({first}, {second})) WITHOUT ROWID")
        self._run(f"INSERT OR IGNORE INTO {name} {query}")
        return name

    def _copy(self, table: str) -> str:
        """The table under our own names, with its rows numbered from 1 whatever its key is."""
        table = self.find_table(table)
        if table not in self._copies:
            columns = [f"t.{quoted(name)} AS c{place}" for place, name in enumerate(self.schema.columns[table])]
            if not self.schema.primary_keys[table]:
                columns.append("t._rowid_ AS origin")
            name = self._copies[table] = f"temp.{next(self._names)}"
            self._run(f"CREATE TABLE {name} AS SELECT {', '.join(columns)} FROM main.{quoted(table)} t")
        return self._copies[table]

    def _link(self, step: Step) -> str:
        if step not in self._links:
            # The parent table itself takes part, because its collation decides which keys are equal.
            matches = [
                f"o.{quoted(key)} = {self._column(step.child, column, 'c')} "
                f"AND {self._column(step.parent, key, 'p')} = o.{quoted(key)}"
                for column, key in zip(step.columns, step.keys, strict=True)
            ]
            query = f"""SELECT {"p.rowid, c.rowid" if step.backwards else "c.rowid, p.rowid"}
                FROM {self._copy(step.child)} c CROSS JOIN main.{quoted(step.parent)} o
                CROSS JOIN {self._copy(step.parent)} p WHERE {" AND ".join(matches)}"""
            self._links[step] = self._create_pairs("start", "finish", query)
        return self._links[step]

    def _reach(self, route: Route) -> str:
        """Each individual with the distinct rows that the route leads it to."""
        if route not in self._reaches:
            query = f"SELECT rowid - 1, rowid FROM {self._copy(self.table)}"
            if route:
                query = f"""SELECT r.individual, l.finish
                    FROM {self._reach(route[:-1])} r CROSS JOIN {self._link(route[-1])} l ON l.start = r.row"""
            self._reaches[route] = self._create_pairs("individual", "row", query)
        return self._reaches[route]


def _as_number(value: str) -> str:
    """NULL for all but a finite number or its numeral."""
    return f"CASE WHEN CAST({value} AS REAL) = {value} AND abs(0.0 + {value}) < 9e999 THEN CAST({value} AS REAL) END"


def _found(name: str, names: Sequence[str], kind: str) -> str:
    if (known := spelt(name, names)) is None:
        raise sqlite3.OperationalError(f"{name!r} is no {kind}; there are: {', '.join(map(repr, names)) or 'none'}")
    return known
