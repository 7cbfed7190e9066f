"""The facts of which a block has several, for the relational learners."""

from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.text_facts import tokens


def word_facts(description: Description) -> dict[str, list[list[str]]]:
    """For each block, its distinct words, and those that start its lines."""
    starts = ([word for line in own for word in tokens(line)[:1]] for own in description.lines)
    facts = {"word": description.words, "line_start": starts}
    return {name: [list(dict.fromkeys(own)) for own in blocks] for name, blocks in facts.items()}
