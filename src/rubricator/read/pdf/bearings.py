"""Which way the words run that are turned against their page."""

# Compiled with Cython.

from rubricator.read.pdf.characters import Characters
from rubricator.read.words import Bearing, Word


def find_bearings(characters: Characters, words: list[Word]) -> dict[Word, Bearing]:
    bearings = {}
    for word in words:
        if word.askew:
            angle = characters.run_at(word.start).angle - 90 * characters.frame.turns
            x, y = characters.origin(word.start)
            bearings[word] = Bearing((angle + 180) % 360 - 180, x, y)
    return bearings
