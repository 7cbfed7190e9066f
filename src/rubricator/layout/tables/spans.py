"""Which columns each label stands over, as the span network finds them."""

from rubricator.layout.tables.grid import Grid
from rubricator.layout.tables.networks import table_network
from rubricator.layout.tables.span_features import Choice, find_choices, span_inputs

# Where the same labels come twice, what stands above each set names it, though it may look like the first line of
# the middle label.
_FOR_A_GROUP = 6.0


def span_labels(grid: Grid) -> None:
    """The likeliest span is settled first, and a neighbour takes its best among those that are left."""
    choices = find_choices(grid)
    if not choices:
        return
    inputs = span_inputs(choices, grid)
    scores = table_network("spans")(inputs)[:, 0].tolist()
    options = [(number, first, last) for number, choice in enumerate(choices) for first, last in choice.spans]
    for k, (repeats, filled) in enumerate(inputs.features.select(["labels_repeat_beside", "labels_filled"]).tolist()):
        number, first, last = options[k]
        if repeats and filled == 1 and last > first and _is_unlike_its_neighbours(choices[number]):
            scores[k] += _FOR_A_GROUP
    settled: set[int] = set()
    for _, (number, first, last) in sorted(zip(scores, options, strict=True), reverse=True):
        choice = choices[number]
        piece, before, after = choice.piece, choice.before, choice.after
        is_free_before = before is None or first > before.last or first >= piece.first
        is_free_after = after is None or last < after.first or last <= piece.last
        if number not in settled and is_free_before and is_free_after:
            piece.first, piece.last = first, last
            settled.add(number)


def _is_unlike_its_neighbours(choice: Choice) -> bool:
    texts = [other.text for other in (choice.before, choice.after) if other is not None]
    return bool(texts) and choice.piece.text not in texts
