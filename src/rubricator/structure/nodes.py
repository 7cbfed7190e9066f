"""The headings, paragraphs and list items that make up the tree, and what the tree model reads from a pair of them."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, group_ids, group_mean, group_sizes, shifted
from rubricator.document import Role
from rubricator.networks.network import Inputs, as_matrix
from rubricator.structure.flow import Flow
from rubricator.structure.line_features import soft
from rubricator.structure.passages import Passage
from rubricator.structure.sequences import Sequences
from rubricator.structure.text import COLON, COMMA, LOWER, QUOTE, SEMICOLON, STOP

NODE_ROLES: frozenset[Role] = frozenset({"heading", "paragraph", "list_item"})


class Nodes:
    """Arrays have one item for each passage with one of the `NODE_ROLES`. Nodes of one `kind` look alike."""

    def __init__(self, flow: Flow, passages: Sequence[Passage]) -> None:
        self.passage = np.array([k for k, passage in enumerate(passages) if passage.role in NODE_ROLES], int)
        rows = [
            (p.lines[0], p.lines[-1], p.is_heading, p.run_in > 0, len(p.lines))
            for p in passages
            if p.role in NODE_ROLES
        ]
        self.first, last, heading, run_in, line_count = np.array(rows).T
        first, sheet, leads, text = self.first, flow.sheet, flow.leads, flow.sheet.text
        self.heading, line = heading > 0, flow.chosen[first]

        own_line = self.heading & (run_in == 0)
        first_word = leads.first_word[first]
        end_word = np.where(run_in, leads.end_word[first], np.maximum(text.end_word[flow.chosen[last]], first_word))
        title_case, capitals = text.casing(first_word, end_word)
        traits = leads.traits[first]
        self.size = np.where(own_line, sheet.largest_size[line], flow.size[first])
        self.font, self.color = traits[:, 1], traits[:, 2]
        self.emphasis = np.column_stack(
            [traits[:, 3:], capitals > 0.7, flow.centred[first] & own_line, flow.lines["backing"][first] > 0.03]
        )
        self.look = group_ids(np.rint(self.size * 2), self.font, self.color, self.emphasis @ 2 ** np.arange(6)) + 1
        self.look *= self.heading
        self.indent = flow.indent[first]
        self.text_indent = (flow.text_left - flow.margin)[first] / sheet.body_size
        self.body_indent = np.where(line_count > 1, flow.indent[last], self.text_indent)
        self.space_above = np.where(flow.jumps[first], np.nan, flow.pitch[first] * flow.size[first] / sheet.body_size)
        self.page = flow.lines["page"][first]
        listed = flow.listed[first]
        self.listed, self.listed_indent, self.listed_look = (
            listed >= 0,
            flow.left[listed] - flow.margin[listed],
            flow.look[listed],
        )

        markers = [flow.markers[position] for position in first.tolist()]
        self.numbers = numbers = Sequences(markers, (self.indent * sheet.body_size).tolist(), self.look.tolist())
        self.kind = group_ids(numbers.scheme, self.look, np.where(self.heading, 0, np.rint(self.indent / 1.5)))
        self._summarise_kinds()
        self._open_list = _innermost_open(numbers.following.tolist())
        signatures = np.cumsum([passage.role == "signature" for passage in passages])
        self._signatures = signatures[self.passage]

        ending = text.last_kind[flow.chosen[last]]
        opening = text.kinds[text.starts[line] + leads.start[first]]
        count, starts_page = len(first), flow.new_page[first]
        columns: list[Array | float] = [
            self.heading,
            run_in,
            np.log(np.minimum(line_count, 12)),
            np.log1p(np.minimum(end_word - first_word, 60)),
            title_case,
            *self.emphasis.T,
            soft(8 * np.log2(np.maximum(self.size, 1) / sheet.body_size)),
            self.color != sheet.body_color,
            soft(self.indent),
            soft(self.body_indent - self.indent),
            starts_page,
            group_mean(starts_page, self.kind),
            self.listed,
            group_mean(self.listed, self.kind),
            np.exp(-np.minimum(flow.lines["rule_above"], flow.lines["rule_below"])[first] / 15),
            np.log(np.minimum(self._kind_count, 50)),
            *(ending == np.array([STOP, COLON, SEMICOLON, COMMA, LOWER])[:, None]),
            *(opening == np.array([LOWER, QUOTE])[:, None]),
            *numbers.features(),
            self._open_list >= 0,
            shifted(self.heading, 1),
            shifted(self.heading, -1),
            shifted(own_line, -1),
            shifted(ending == COLON, -1),
            shifted(numbers.value == 1, 1),
            shifted(numbers.previous >= 0, 1),
            shifted(numbers.scheme > 0, -1),
            np.tanh(shifted(self.indent, 1) - self.indent),
            np.tanh(shifted(self.indent, -1) - self.indent),
            shifted(self._signatures, 2) > self._signatures,
            1 / np.sqrt(1 + np.cumsum(self.heading | (numbers.scheme > 0))),
            1 / np.sqrt(np.arange(count, 0, -1)),
        ]
        self.own = np.ascontiguousarray(as_matrix(columns, count))
        has_words = end_word > first_word
        self.words = np.stack(
            [
                text.hash_at(first_word, has_words),
                text.hash_at(first_word + 1, end_word > first_word + 1),
                text.hash_at(end_word - 1, has_words),
            ],
            axis=1,
        )

    def __len__(self) -> int:
        return len(self.first)

    def _summarise_kinds(self) -> None:
        kind, position = self.kind, np.arange(len(self.kind))
        self._kind_count = group_sizes(kind)
        order = kind.argsort(kind="stable")
        same = kind[order[1:]] == kind[order[:-1]]
        self._previous_alike, self._next_alike = np.full(len(kind), -1), np.full(len(kind), -1)
        self._previous_alike[order[1:][same]], self._next_alike[order[:-1][same]] = order[:-1][same], order[1:][same]
        self._kind_start = np.unique(kind, return_index=True)[1][kind]
        known = ~np.isnan(self.space_above)
        self._kind_space = group_mean(np.nan_to_num(self.space_above).clip(0, 6), kind, known * 1.0)
        # A heading directly under another is nearly always its child, which ranks their two kinds everywhere.
        stacked = position[1:][self.heading[1:] & self.heading[:-1] & (np.diff(self.first) <= 3)]
        self._stacked = np.sort(kind[stacked - 1] * len(kind) + kind[stacked])

    def _times_stacked(self, upper: Array, lower: Array) -> Array:
        pair = self.kind[upper] * len(self) + self.kind[lower]
        times: Array = self._stacked.searchsorted(pair, "right") - self._stacked.searchsorted(pair)
        return np.log1p(np.arange(9)).take(times, mode="clip")

    def interrupts_list(self, earlier: Array, later: Array) -> Array:
        """Whether the later node stands between two numbered headings of one list, and is plainer than they are."""
        successor = self.numbers.following[earlier]
        between = self.heading[earlier] & (successor > later) & (self.kind[successor] == self.kind[earlier])
        larger = self.size[later] - self.size[earlier]
        plainer = (larger < -0.4) | ((larger < 0.4) & (self.emphasis[later, 0] < self.emphasis[earlier, 0]))
        found: Array = between & plainer
        return found

    def pair_inputs(self, earlier: Array, later: Array) -> Inputs:
        return Inputs(
            np.hstack([self.own[earlier], self.own[later], self.compared(earlier, later)]),
            np.hstack([self.words[earlier], self.words[later]]),
            np.zeros((len(later), 0), int),
        )

    def compared(self, earlier: Array, later: Array) -> Array:
        numbers = self.numbers

        def rise(values: Array) -> Array:
            difference: Array = values[later] - values[earlier]
            return difference

        def same(values: Array) -> Array:
            equal: Array = values[later] == values[earlier]
            return equal

        def around_earlier(positions: Array) -> list[Array]:
            return [positions == earlier, positions > earlier, (positions >= 0) & (positions < earlier)]

        size = np.log2(np.maximum(self.size[later], 1) / np.maximum(self.size[earlier], 1))
        shifts = [
            rise(self.indent),
            rise(self.text_indent),
            self.indent[later] - self.text_indent[earlier],
            rise(self.body_indent),
        ]
        both_listed = self.listed[later] & self.listed[earlier]
        both_numbered = (numbers.scheme[later] > 0) & (numbers.scheme[earlier] > 0)
        spaced = (self._kind_space[later] > 0) & (self._kind_space[earlier] > 0)
        columns: list[Array | float] = [
            soft(8 * size),
            np.tanh(30 * size),
            np.abs(size) < 0.03,
            *map(rise, self.emphasis.T),
            *(same(values) for values in (self.font, self.color, self.look, self.kind, numbers.chain, self.page)),
            both_numbered & same(numbers.scheme),
            both_numbered & same(numbers.system),
            both_numbered * np.sign(rise(numbers.parts)),
            both_numbered * np.sign(rise(numbers.value)),
            *(np.tanh(shift) for shift in shifts),
            *(np.abs(shift) < 0.4 for shift in shifts),
            *around_earlier(numbers.previous[later]),
            *around_earlier(numbers.extends[later]),
            *around_earlier(self._open_list[later]),
            *around_earlier(self._previous_alike[later]),
            *around_earlier(self._kind_start[later]),
            numbers.following[earlier] > later,
            self._next_alike[earlier] > later,
            (self._next_alike[later] > self._next_alike[earlier]) & (self._next_alike[earlier] > later),
            (numbers.following[later] > numbers.following[earlier]) & (numbers.following[earlier] > later),
            np.sign(rise(self._kind_start)),
            np.log(self._kind_count[later] / self._kind_count[earlier]).clip(-3, 3),
            spaced * np.tanh(2 * rise(self._kind_space)),
            self._times_stacked(earlier, later),
            self._times_stacked(later, earlier),
            both_listed * np.tanh(rise(self.listed_indent) / 4),
            both_listed & same(self.listed_look),
            both_listed,
            later - earlier == 1,
            np.log(np.minimum(later - earlier, 100)),
            rise(self._signatures) > 0,
        ]
        return as_matrix(columns, len(later))


def _innermost_open(following: list[int]) -> Array:
    """For each node, the latest earlier one whose list goes on after it, or -1."""
    found, waiting = [], [-1]
    for position, successor in enumerate(following):
        while waiting[-1] >= 0 and following[waiting[-1]] <= position:
            waiting.pop()
        found.append(waiting[-1])
        if successor >= 0:
            waiting.append(position)
    return np.array(found)
