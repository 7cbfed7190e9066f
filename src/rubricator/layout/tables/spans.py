"""Which columns each label stands over, as the span network finds them."""

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.networks import table_network
from rubricator.layout.tables.span_features import find_choices, span_inputs


def span_labels(grid: Grid) -> None:
    """The likeliest span is settled first, and a neighbour takes its best among those that are left."""
    choices = find_choices(grid)
    if not choices:
        return
    scores = table_network("spans")(span_inputs(choices, grid))[:, 0].tolist()
    options = [(number, first, last) for number, choice in enumerate(choices) for first, last in choice.spans]
    settled: set[int] = set()
    for _, (number, first, last) in sorted(zip(scores, options, strict=True), reverse=True):
        choice = choices[number]
        piece, before, after = choice.piece, choice.before, choice.after
        is_free_before = before is None or first > before.last or first >= piece.first
        is_free_after = after is None or last < after.first or last <= piece.last
        if number not in settled and is_free_before and is_free_after:
            piece.first, piece.last = first, last
            settled.add(number)
