"""The content lines as one stream, furniture taken out, and what the line model reads from it."""

from functools import cached_property

import numpy as np

from rubricator.arrays import Array, changes, commonest, group_ids, group_mean, group_sizes, latest, shifted
from rubricator.document.numbering import read_marker
from rubricator.networks.network import Inputs, as_matrix, word_ids
from rubricator.structure.leads import Leads
from rubricator.structure.line_features import soft
from rubricator.structure.sequences import Sequences
from rubricator.structure.sheet import Sheet
from rubricator.structure.text import CLOSE, COLON, DASH, DIGIT, LOWER, OPEN, QUOTE, STOP, UPPER, hash_words

# Words that announce a part whose lines look like any other text.
_CUES = [
    words.split()
    for words in (
        "references bibliography literature literatur literaturverzeichnis références bibliographie referencias "
        "bibliografía bibliografia referências literatuur referenties",
        "abstract zusammenfassung résumé resumen resumo sommario samenvatting",
        "keywords schlüsselwörter schlagwörter mots palabras palavras parole trefwoorden",
        "contents index inhalt inhaltsverzeichnis sommaire matières índice indice sumário inhoud inhoudsopgave",
        "witness sincerely yours signed signature signatures executed accepted",
        "figure fig table tab chart source abbildung tabelle tableau figura tabla tabela tabella figuur tabel",
        "theorem lemma proof definition corollary proposition remark example note warning caution whereas satz beweis "
        "théorème lemme preuve définition exemple remarque teorema lema",
        "continued cont contd fortsetzung suite continuación continuação segue vervolg",
    )
]
_CUE_WORDS, _word = np.unique(hash_words(word for words in _CUES for word in words), return_inverse=True)
_IS_CUE = np.zeros((len(_CUES), len(_CUE_WORDS) + 2), bool)
_IS_CUE[np.arange(len(_CUES)).repeat(list(map(len, _CUES))), _word + 2] = True
# Positions in that list: references and contents run on for pages, and closing words may stand second.
_LONG_PARTS, _CLOSING_WORDS = (0, 3), 4


class Flow:
    """Arrays have one item for each of the sheet's `chosen` lines. There is at least one."""

    def __init__(self, sheet: Sheet, chosen: Array) -> None:
        self.sheet, self.chosen = sheet, chosen
        self.lines = lines = sheet.lines.take(chosen)
        self.size, self.look = sheet.size[chosen], sheet.look[chosen]
        self.left, self.right = lines["box"][:, 0].copy(), lines["box"][:, 2].copy()
        self.new_page = changes(lines["page"])
        self.new_column = self.new_page | changes(lines["column"])
        step = lines["baseline"] - shifted(lines["baseline"], -1)
        self.jumps = self.new_page | (step < 0.3 * self.size)
        self.pitch = np.where(self.jumps, 0, step / np.maximum(self.size, shifted(self.size, -1)))
        self.usual_pitch = self._usual_pitch()
        runs_on = shifted(~self.jumps & (self.pitch < 1.35 * self.usual_pitch), 1)
        runs_on[-1] = False

        self.markers = [read_marker(sheet.texts[line]) for line in chosen.tolist()]
        self.leads = Leads(sheet, chosen, self.markers, runs_on | np.hstack([self.new_page[1:], False]))
        self.text_left = sheet.place_at(chosen, np.minimum(self.leads.start, sheet.text.length[chosen] - 1))["left"]
        self._measure_columns()
        self._find_listings()

    def _usual_pitch(self) -> float:
        text = self.sheet.text
        wrapped = (text.first_kind[self.chosen] == LOWER) & (shifted(text.length[self.chosen], -1) > 25)
        usable = (self.pitch > 0.8) & (self.pitch < 3)
        return commonest(self.pitch[usable], 0.05 + wrapped[usable], 0.05) if usable.any() else 1.2

    def _measure_columns(self) -> None:
        """A sparse page does not show its margins, so a lone column takes those of the document."""
        left, right = self.lines["column_left"], self.lines["column_right"]
        weights = self.sheet.text.length[self.chosen]
        usual_left, usual_right = commonest(left, weights, 2), commonest(right, weights, 2)
        starts = np.flatnonzero(self.new_page)
        only = (np.maximum.reduceat(self.lines["column"] * ~self.lines["apart"], starts) == 0)[
            self.new_page.cumsum() - 1
        ]
        sparse = only & (right - left < 0.9 * (usual_right - usual_left))
        self.column_left = np.where(sparse, np.minimum(left, usual_left), left)
        self.column_right = np.where(sparse, np.maximum(right, usual_right), right)
        # Indents are compared across pages, so they count from a margin that an all-indented page does not move.
        self.margin = np.where(only & (np.abs(right - usual_right) < 12), usual_left, self.column_left)
        self.indent = (self.left - self.margin) / self.sheet.body_size
        self.slack = (self.column_right - self.right) / self.sheet.body_size
        self.centred = (self.indent > 1.5) & (np.abs(self.indent - self.slack) < 1 + 0.12 * self.indent)

    def _find_listings(self) -> None:
        """Match lines to the entries of a printed table of contents: `listed` is the entry's position, or -1."""
        text, leads, chosen = self.sheet.text, self.leads, self.chosen
        leader = (text.counts[chosen, STOP] > 4) | (self.lines["last_run_left"] > self.right - 4 * self.size)
        self.entry_like = leader & (text.last_kind[chosen] == DIGIT) & (text.digits[chosen] < 12)
        first, end = leads.first_word, text.end_word[chosen]
        opening = text.signature(first, np.minimum(end, first + 4))
        lead = text.signature(first, np.minimum(leads.end_word, first + 4))
        # An entry that wraps has its page number on its second line.
        entries = np.flatnonzero(
            (self.entry_like | (shifted(self.entry_like, 1) & shifted(self.entry_like, -1))) & (opening != 0)
        )
        self.listed = np.full(len(chosen), -1)
        if len(entries):
            known, earliest = np.unique(opening[entries], return_index=True)
            for wording in (lead, opening):
                places = known.searchsorted(wording).clip(max=len(known) - 1)
                self.listed = np.where(known[places] == wording, entries[earliest[places]], self.listed)
            self.listed[entries] = -1
        same = np.unique(opening, return_inverse=True)[1]
        self.echoed = np.bincount(same, self.listed >= 0)[same] > 0

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.markers, (self.left - self.margin).tolist(), self.look.tolist())

    def inputs(self, own: Array, words: Array) -> Inputs:
        chosen, leads, text, sequences = self.chosen, self.leads, self.sheet.text, self.sequences
        columns = [*self._geometry(), *self._contrast(), *sequences.features(), *self._kinship(sequences)]
        columns += [*self._lead_features(), *self._cues(words[chosen])]
        has_lead = leads.end_word > leads.first_word
        more_words = [
            text.hash_at(leads.first_word, leads.first_word < text.end_word[chosen]),
            text.hash_at(leads.end_word - 1, has_lead),
            text.hash_at(leads.end_word, has_lead & (leads.end_word < len(text.word_hashes))),
        ]
        emphasis = leads.traits[:, 3:] @ np.array([1, 2, 4])
        groups = [
            group_ids(self.look, self.centred),
            group_ids(sequences.scheme, emphasis, (sequences.scheme == 0) * leads.kind),
            np.where(sequences.scheme > 0, sequences.chain, len(chosen) + self.new_column.cumsum()),
        ]
        columns += [*self._habits(groups[0]), *self._habits(groups[1])]
        return Inputs(
            as_matrix([*own.T.take(chosen, axis=1), *columns], len(chosen)),
            np.hstack([words[chosen], np.stack(more_words, axis=1)]),
            np.stack(groups, axis=1),
        )

    def _geometry(self) -> list[Array | float]:
        lines, size, body = self.lines, self.size, self.sheet.body_size
        left, right = self.left - self.margin, self.right - self.margin
        extra = np.where(self.jumps, 0, self.pitch - self.usual_pitch)
        nearby_right = np.max([shifted(right, by) for by in (-3, -2, -1, 1, 2, 3)], axis=0)
        first_word = (lines["first_word_right"] - self.left) / size + 0.3
        room_before = shifted((self.column_right - self.right) / size, -1) - first_word
        room_nearby = shifted((np.maximum(nearby_right, right) - right) / size, -1) - first_word
        shifts = [
            (left - shifted(left, -1)) / body,
            (left - shifted(left, 1)) / body,
            (left - shifted(self.text_left - self.margin, -1)) / body,
            (right - shifted(right, -1)) / body,
            (left + right - shifted(left + right, -1)) / body / 2,
        ]
        bracketed = self.sheet.text.last_kind[self.chosen] == CLOSE
        numbered_at_margin = bracketed & (self.slack < 1) & (self.right - lines["last_run_left"] < 4 * size)
        same_tab = np.abs(lines["last_run_left"] - shifted(lines["last_run_left"], -1)) < 2
        return [
            self.new_page,
            self.new_column,
            self.jumps,
            shifted(self.jumps, 1),
            np.diff(self.chosen, prepend=0) > 1,
            soft(self.pitch),
            soft(4 * extra),
            np.tanh(8 * extra),
            soft(4 * shifted(extra, 1)),
            np.tanh(4 * (self.pitch - shifted(self.pitch, -1))) * ~(self.jumps | shifted(self.jumps, -1)),
            np.tanh(4 * (self.pitch - shifted(self.pitch, 1))) * ~(self.jumps | shifted(self.jumps, 1)),
            soft(self.indent),
            np.abs(self.indent) < 0.3,
            soft(self.slack),
            self.slack < 0.3,
            self.centred,
            soft((self.text_left - self.left) / size),
            ((self.right - self.left) / np.maximum(self.column_right - self.column_left, 1)).clip(0, 1),
            ((self.column_right - self.column_left) / self.sheet.page_width[self.chosen]).clip(0, 1),
            soft(room_before),
            room_before > 0,
            soft(room_nearby),
            room_nearby > 0,
            *(soft(shift) for shift in shifts),
            *(np.abs(shift) < 0.2 for shift in shifts),
            same_tab & (lines["gaps"] > 0),
            numbered_at_margin,
            shifted(numbered_at_margin, -1) | shifted(numbered_at_margin, 1),
            self.usual_pitch,
            float(np.mean(extra > 0.25)),
            float(np.mean(self.slack < 0.3)),
            float(np.mean(self.sheet.bold)),
            1 / np.sqrt(np.arange(1, len(size) + 1)),
        ]

    def _contrast(self) -> list[Array | float]:
        sheet, chosen = self.sheet, self.chosen
        before = shifted(sheet.closing_traits[chosen], -1)
        return [
            ~changes(self.look),
            ~shifted(changes(self.look), 1),
            ~changes(sheet.font[chosen]),
            ~changes(sheet.color[chosen]),
            (before == sheet.opening_traits[chosen]).all(axis=1),
            np.tanh(8 * np.log2(self.size / shifted(self.size, -1))),
            np.tanh(8 * np.log2(self.size / shifted(self.size, 1))),
            self.entry_like,
            self.listed >= 0,
            self.echoed & (self.listed < 0),
            float(np.tanh(np.sum(self.listed >= 0) / 10)),
        ]

    def _habits(self, group: Array) -> list[Array]:
        """How the lines of the same style behave throughout the document."""
        text, chosen = self.sheet.text, self.chosen
        set_off = self.jumps | (self.pitch > self.usual_pitch + 0.2)
        traits = (
            self.listed >= 0,
            set_off,
            self.slack > 4,
            text.first_kind[chosen] == LOWER,
            text.last_kind[chosen] == STOP,
            self.lines["abreast"] > 1,
            (self.leads.end > 0) & (self.leads.end_word - self.leads.first_word < 7),
            shifted((self.sheet.font[chosen] == self.sheet.body_font) & (text.word_count[chosen] > 7), 1),
            self.sheet.first_of_wording[chosen],
        )
        return [*(group_mean(trait, group) for trait in traits), np.log(np.minimum(group_sizes(group), 30))]

    def _kinship(self, sequences: Sequences) -> list[Array]:
        """How like the line is to its neighbours in its numbered list."""
        columns = []
        for other in (sequences.previous, sequences.following):
            linked = other >= 0
            columns += [
                linked & (np.abs(self.indent - self.indent[other]) < 0.6),
                linked & (self.leads.traits == self.leads.traits[other]).all(axis=1),
                linked * np.log1p(np.minimum(np.abs(other - np.arange(len(other))), 200)),
            ]
        return columns

    def _lead_features(self) -> list[Array]:
        leads, text, length = self.leads, self.sheet.text, self.sheet.text.length[self.chosen]
        found = leads.end > 0
        end = text.starts[leads.end_line] + leads.end_offset
        last = np.where(found, text.kinds[end - 1].astype(int), -1)
        after = np.where(found, text.kinds.take(end + 1, mode="clip").astype(int), -1)
        first = text.kinds[text.starts[self.chosen] + leads.start]
        word_count = leads.end_word - leads.first_word
        inside = found & (leads.end < length)
        last_word, next_word = (self.sheet.place_at(self.chosen, (leads.end + step) * inside) for step in (-1, 1))
        return [
            *(leads.kind == np.arange(1, 4)[:, None]),
            leads.wraps,
            inside * soft((next_word["left"] - last_word["right"]) / self.size),
            leads.end == length,
            leads.start >= length,
            np.log1p(np.minimum(word_count, 30)),
            found & (word_count < 7),
            *text.casing(leads.first_word, leads.end_word),
            *text.casing(leads.end_word, np.minimum(leads.end_word + 6 * found, len(text.word_hashes))),
            *leads.traits[:, 3:].T,
            leads.traits[:, 2] != self.sheet.body_color,
            *(first == np.array([LOWER, UPPER, QUOTE])[:, None]),
            *(last == np.array([STOP, COLON, DASH, QUOTE])[:, None]),
            *(after == np.array([LOWER, UPPER, OPEN])[:, None]),
        ]

    def _cues(self, words: Array) -> list[Array]:
        short = self.sheet.text.word_count[self.chosen] < 5
        position, columns = np.arange(len(words)), []
        known = word_ids(_CUE_WORDS, words)
        for number, is_cue in enumerate(_IS_CUE):
            matches = is_cue.take(known)
            here = matches[:, 0] | (short & matches[:, 2]) | (matches[:, 1] if number == _CLOSING_WORDS else False)
            if number in _LONG_PARTS:
                here &= short
            last = latest(here)
            columns += [here, (last >= 0) * np.exp((last - position) / (150 if number in _LONG_PARTS else 12))]
        return columns
