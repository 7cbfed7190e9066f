"""`explain`: why a document gets its family and labels, or with no document, what a model learned."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import groupby

from rubricator import teaching
from rubricator.batch.convert import Outcome
from rubricator.batch.places import place_or_pipe
from rubricator.cli.commands import read, report
from rubricator.cli.terminal import emit, tell
from rubricator.document import Document
from rubricator.export.outline import printable
from rubricator.export.wording import excerpt
from rubricator.tasks.kinds.explanation import Explanation

_SHOWN = 70  # characters of a block


def explain(options: Namespace) -> int:
    if not options.model:
        options.refuse("give the model to explain: --model MODEL")
    if options.file is None:
        if options.block or options.label:
            options.refuse("--block and --label need a FILE")
        _print(teaching.learned(options.model).splitlines())
        return 0
    source = place_or_pipe(options.file)
    document = read(source, options)
    explanation = teaching.explain(document, options.model, blocks=options.block, label=options.label)
    _print(_lines(document, explanation))
    if not explanation.reasons and not explanation.kind:
        tell(f"{source}: no block gets {options.label or 'a label'}; --block ID says why not")
    return report(Outcome.of(document))


def _lines(document: Document, explanation: Explanation) -> Iterator[str]:
    if explanation.kind:
        yield f"kind: {explanation.kind}"
        yield from (f"    {line}" for line in explanation.kind_evidence)
    for block_id, reasons in groupby(explanation.reasons, lambda reason: reason.block):
        block = document.block(block_id)
        text = excerpt(block, _SHOWN)
        yield f"{block.id}{f', page {block.page}' if block.page else ''}: {' '.join(text.split())}"
        for reason in reasons:
            yield f"  {'' if reason.given else 'not '}{reason.label} (score {reason.score:.2f})"
            yield from (f"    {line}" for line in reason.evidence)


def _print(lines: Iterable[str]) -> None:
    emit("".join(f"{printable(line)}\n" for line in lines).encode(errors="replace"))
