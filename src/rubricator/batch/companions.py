"""An output with the tables or pictures beside it. Each has a record, and is spared as any output is."""

from collections.abc import Mapping

from msgspec.structs import replace

from rubricator.batch.names import is_document
from rubricator.batch.outputs import KeptFileError, Output, sha256_of
from rubricator.batch.records import Record, read_record, remove_record


def store_all(output: Output, record: Record, content: bytes | None, companions: Mapping[str, bytes]) -> str | None:
    """Nothing is written if one file must be kept. The output comes last, since its record says that all is done.

    A companion that was corrected, and that the same conversion would only make again, stays. The result says so.
    """
    if content is None:
        output.store(record, None)
        return None
    waiting, message = [], None
    for name, data in companions.items():
        beside = Output.look_up(output.source, output.target.parent / name, output.recipe, output.force)
        done = beside.finished()
        if done and done.sha256 == record.sha256 and beside.is_corrected():
            message = beside.describe_correction()
            continue
        own = replace(record, outputs=(sha256_of(data),))
        _check(beside, own)
        waiting.append((beside, own, data))
    if companions:
        output.check(record)
    for beside, own, data in waiting:
        beside.store(own, data)
    output.store(replace(record, companions=tuple(companions)), content)
    if stale := set(output.earlier.companions if output.earlier else ()).difference(companions):
        for name in stale - _linked_by_others(output):
            _remove_if_untouched(output, name)
    return message


def _check(beside: Output, record: Record) -> None:
    """No plan foresees a picture's name, so one that we did not write may be an input, which is never replaced."""
    if is_document(beside.target.name) and not beside.earlier:
        found = beside.target.read_if_there()
        if found is not None and sha256_of(found) not in record.outputs:
            cause = f"kept {beside.target}, which may be an input; move it away or choose another --out"
            raise KeptFileError(str(beside.source), cause)
    beside.check(record)


def _linked_by_others(output: Output) -> set[str]:
    """A document's Markdown and HTML share their pictures."""
    stem, _, own = output.target.name.rpartition(".")
    names: set[str] = set()
    for extension in {"md", "html"} - {own}:
        other = output.target.parent / f"{stem}.{extension}"
        if (record := read_record(other)) and other.facts():
            names.update(record.companions)
    return names


def _remove_if_untouched(output: Output, name: str) -> None:
    """A table that this run no longer finds would pass for one of its own. Another output may have taken it over."""
    if not output.earlier or "/" in name or "\\" in name:
        return
    place = output.target.parent / name
    record = read_record(place)
    if record and (record.source, record.recipe) == (output.earlier.source, output.earlier.recipe):
        found = place.read_if_there()
        if found is not None and sha256_of(found) in record.outputs:
            place.remove()
            remove_record(place)
