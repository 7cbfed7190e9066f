"""The F1 score."""


def f1_score(right: int, true: int, given: int) -> float:
    """From the numbers of items: given rightly, in the gold, and given at all. With no items it is 0."""
    return 2 * right / max(true + given, 1)
