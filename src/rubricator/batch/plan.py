"""Which files a run converts, and where each output goes. Folders are read one at a time, as the run goes on."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from rubricator.batch import records
from rubricator.batch.listing import Entry, list_folder
from rubricator.batch.names import is_document, is_litter, output_names
from rubricator.batch.places import Place, Remote, is_folder
from rubricator.errors import FileAccessError, RubricatorError


class Item(NamedTuple):
    """`named` on the command line, and not found in a folder. One with a `refusal` cannot be converted."""

    source: Place
    target: Place
    originals: Place | None = None
    named: bool = False
    refusal: RubricatorError | None = None


class Plan:
    """One folder's content goes straight below `out`. Of several inputs, each goes there under its own name.

    `pass_over` is told the name of each file that is left out, and the reason unless that is the name's ending.
    """

    def __init__(
        self,
        inputs: Sequence[Place],
        out: Place,
        extension: str,
        originals: Place | None,
        pass_over: Callable[[str, str | None], None],
    ) -> None:
        self._out, self._extension, self._originals, self._pass_over = out, extension, originals, pass_over
        self._out_location = out.location()
        folders = {given: given.location() for given in inputs if is_folder(given)}
        self._folders = set(folders.values())
        locations = {given: folders.get(given) or given.parent.location() / given.name for given in inputs}
        distinct = {location: given for given, location in locations.items()}
        self._doubles = [given for given in inputs if _query(given) != _query(distinct[locations[given]])]
        self._inputs = {path: given for path, given in distinct.items() if self._folders.isdisjoint(path.parents)}
        # Case is ignored, as some disks do. Linked folders join these as they are found.
        self._covered = {_folded(path) for path in (*distinct, *(given.location() for given in inputs))}

    def __iter__(self) -> Iterator[Item]:
        for given in self._doubles:
            cause = "a later input has this address with another query; give each its own --out"
            yield Item(given, self._out, refusal=FileAccessError(str(given), cause))
        if len(self._inputs) == 1 and self._folders:
            yield from self._walk(next(iter(self._inputs.values())), self._out, self._originals, ())
        elif len({path.name.casefold() for path in self._inputs}) == len(self._inputs):
            yield from self._place({(path.name,): path for path in self._inputs}, self._out)
        else:  # Inputs with equal names keep their places below the folder that they have in common.
            common = posixpath.commonpath([path.parent for path in self._inputs])
            yield from self._place({path.relative_to(common).parts: path for path in self._inputs}, self._out)

    def _place(self, paths: Mapping[tuple[str, ...], PurePosixPath], out: Place) -> Iterator[Item]:
        groups: dict[str, dict[tuple[str, ...], PurePosixPath]] = defaultdict(dict)
        for parts, path in paths.items():
            groups[parts[0]][parts[1:]] = path
        entries = {name: () not in group or group[()] in self._folders for name, group in groups.items()}
        refusals: dict[str, FileAccessError] = {}
        for name, output in self._output_names(entries, out, refusals).items():
            if () not in groups[name]:
                yield from self._place(groups[name], out / output)
                continue
            given = self._inputs[groups[name][()]]
            if entries[name]:
                yield from self._walk(given, out / output, self._originals and self._originals / name, ())
            # A signed address opens one file only, so the store may refuse its record. Then it is converted as asked.
            elif self._is_wanted(given, name, refusals if self._is_below_out(given) else {}):
                yield self._checked(Item(given, out / output, self._originals, True, refusals.get(name)))

    def _walk(
        self, folder: Place, out: Place, originals: Place | None, above: tuple[PurePosixPath, ...]
    ) -> Iterator[Item]:
        location = folder.location()
        if location == self._out_location and (above or len(self._inputs) > 1):
            return
        if any(path.is_relative_to(location) for path in above):
            self._pass_over(str(folder), "a link in a circle")
            return
        if not self._covers(location):
            self._covered.add(_folded(location))
        refusals: dict[str, FileAccessError] = {}
        try:
            entries = self._inputs_in(folder, refusals)
        except FileAccessError as error:
            yield Item(folder, out, refusal=error)
            return
        kinds = {key: entry.kind == "folder" for key, entry in entries.items()}
        for key, output in self._output_names(kinds, out, refusals).items():
            name, source = entries[key].name, entries[key].place_in(folder)
            if kinds[key]:
                yield from self._walk(source, out / output, originals and originals / name, (*above, location))
            else:
                yield self._checked(Item(source, out / output, originals, refusal=refusals.get(key)))

    def _inputs_in(self, folder: Place, refusals: dict[str, FileAccessError]) -> dict[str, Entry]:
        """Its documents by name, and its folders by name and a slash. Anything else is passed over."""
        entries = [entry for entry in list_folder(folder) if entry.kind == "folder" or not is_litter(entry.name)]
        has_records = any(entry[:2] == (records.FOLDER, "folder") for entry in entries)
        files = [entry.name for entry in entries if entry.kind != "folder"]
        recorded = records.recorded_among(folder, files) if has_records else set()
        inputs = {}
        for entry in entries:
            name, kind = entry.name, entry.kind
            if kind == "folder":
                if name != records.FOLDER:
                    inputs[f"{name}/"] = entry
            # A document behind a broken link is missing, and so fails.
            elif kind in ("file", "a broken link") and is_document(name):
                if name not in recorded or self._is_wanted(entry.place_in(folder), name, refusals):
                    inputs[name] = entry
            # A web page links to all sorts of things elsewhere.
            elif name not in recorded and (kind != "outside the folder" or is_document(name)):
                self._pass_over(entry.describe_in(folder), None if kind == "file" else kind)
        return inputs

    def _output_names(
        self, entries: Mapping[str, bool], out: Place, refusals: dict[str, FileAccessError]
    ) -> dict[str, str]:
        def has_output(name: str, output: str) -> bool:
            try:
                record = records.read_record(out / output)
            except FileAccessError as error:
                refusals[name] = error
                return False
            return bool(record and posixpath.basename(record.source) == name)

        return output_names(entries, self._extension, has_output)

    def _is_wanted(self, file: Place, name: str, refusals: dict[str, FileAccessError]) -> bool:
        """Our own outputs are not. A file whose record cannot be read stays in the plan, to fail."""
        try:
            return not self._is_ours(file)
        except FileAccessError as error:
            refusals[name] = error
            return True

    def _checked(self, item: Item) -> Item:
        """With a refusal, if its output would replace an input."""
        try:
            if item.refusal or not (is_document(item.target.name) and self._is_input(item.target)):
                return item
        except FileAccessError as error:
            return item._replace(refusal=error)
        victim = "this input" if item.source.location() == item.target.location() else f"the input {item.target}"
        cause = f"the output would overwrite {victim}; choose another --out"
        return item._replace(refusal=FileAccessError(str(item.source), cause))

    def _is_input(self, target: Place) -> bool:
        location = target.parent.location() / target.name
        # The walk leaves out an output folder that lies inside an input, so only inputs below it count.
        below_out = (path for path in (location, *location.parents) if path.is_relative_to(self._out_location))
        paths = below_out if location.is_relative_to(self._out_location) else (location, *location.parents)
        covered = not self._covered.isdisjoint(map(_folded, paths))
        return covered and bool(target.facts()) and not self._is_ours(target)

    def _is_below_out(self, file: Place) -> bool:
        return file.parent.location().is_relative_to(self._out_location)

    def _is_ours(self, file: Place) -> bool:
        """Whether it is the output of one of this run's inputs."""
        record = records.read_record(file)
        return bool(record and record.source and self._covers(record.source_location(file)))

    def _covers(self, location: PurePosixPath) -> bool:
        return not self._covered.isdisjoint(map(_folded, (location, *location.parents)))


def _query(given: Place) -> str:
    return given.query if isinstance(given, Remote) else ""


def _folded(location: PurePosixPath) -> str:
    return str(location).casefold()
