"""English sentences and parts of speech, by TextBlob. Its tagger has Brill's lexicon and rules, as text files."""

from collections.abc import Sequence

from textblob.en import lexicon, parser

# No title has a longer word, and the tokeniser slows down on long runs of punctuation.
_LONGEST_WORD = 60


def sentences(text: str) -> list[list[str]]:
    """The tokens of each; a punctuation mark is one."""
    words = " ".join(word[:_LONGEST_WORD] for word in text.split())
    return [sentence.split() for sentence in parser.find_tokens(words)]


def parts_of_speech(tokens: Sequence[str]) -> list[str]:
    """Penn Treebank tags. The lexicon knows few words in capitals, so those are looked up in lower case."""
    plain = [token.lower() if token.isupper() and token.lower() in lexicon else token for token in tokens]
    return [tag for _, tag in lexicon.context.apply(parser.find_tags(plain))]
