"""The documents that are open for correction. A change counts only if it was made to the current revision."""

from collections import OrderedDict

from msgspec import Struct

from rubricator.document import Block, Document, Page
from rubricator.server.entries import Revision, Summary
from rubricator.server.refusals import RefusalError
from rubricator.server.review.carrying import carry
from rubricator.server.review.editing import apply_edit
from rubricator.server.review.edits import Edit, EditError
from rubricator.server.review.state import Aspect, Review, Step, after_steps, step_between
from rubricator.server.store import Store
from rubricator.server.stored import Stored

_MOST_OPEN = 8


class Blocks(Struct, frozen=True):
    """A document with its corrections. `corrected` says, by block id, what a person has settled."""

    revision: Revision
    can_undo: bool
    can_redo: bool
    pages: tuple[Page, ...]
    blocks: tuple[Block, ...]
    corrected: dict[str, tuple[Aspect, ...]]


class Splice(Struct, frozen=True):
    """From position `start`, so many blocks are `removed`, and `blocks` come in their place."""

    start: int
    removed: int
    blocks: tuple[Block, ...]


class Change(Struct, frozen=True):
    """What leads to the new revision: the splices in their order, and the entries of `corrected` that differ."""

    revision: Revision
    can_undo: bool
    can_redo: bool
    splices: tuple[Splice, ...]
    corrected: dict[str, tuple[Aspect, ...]]


class Desk:
    """The store's transactions also guard what is open here."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: OrderedDict[tuple[str, int], Review] = OrderedDict()

    def ready(self, document: str, revision: int | None = None) -> Summary:
        summary = self._store.summary(document)
        if not summary.ready:
            cause = summary.job and summary.job.error and summary.job.error.detail
            raise RefusalError("conflict", cause or f"{summary.name}: not parsed yet")
        if revision not in (None, summary.revision):
            cause = f"changed by someone else; it is at revision {summary.revision}, not {revision}"
            raise RefusalError("conflict", f"{summary.name}: {cause}")
        return summary

    def review(self, document: str, revision: int | None = None) -> Review:
        with self._store.transaction():
            key = document, self.ready(document, revision).revision
            self._keep(key, self._open.get(key) or self._store.stored(document).review())
            return self._open[key]

    def stored(self, document: str) -> Stored:
        self.ready(document)
        return self._store.stored(document)

    def blocks(self, document: str) -> Blocks:
        with self._store.transaction():
            review = self.review(document)
            return Blocks(
                *self._standing(document), review.document.pages, review.document.blocks, {**review.corrected}
            )

    def edit(self, document: str, revision: int, edit: Edit) -> Change:
        with self._store.transaction():
            review = self.review(document, revision)
            try:
                return self._advance(document, review, apply_edit(review, edit))
            except EditError as error:
                raise RefusalError("invalid_request", str(error)) from None

    def turn(self, document: str, revision: int, undo: bool) -> Change:
        with self._store.transaction():
            review = self.review(document, revision)
            if (step := self._store.turn_step(document, undo)) is None:
                raise RefusalError("conflict", f"there is nothing to {'undo' if undo else 'redo'}")
            step = step.reverse() if undo else step
            return self._note(document, after_steps(review, [step]), step)

    def take_reading(self, document: str, fresh: Document) -> None:
        """Corrections made while it was worked out hold too. A reviewed document is settled throughout."""
        with self._store.transaction():
            if not self.ready(document).reviewed:
                review = self.review(document)
                self._advance(document, review, carry(review, fresh))

    def mark(self, document: str, revision: int, reviewed: bool) -> None:
        with self._store.transaction():
            self.ready(document, revision)
            self._store.set_reviewed(document, reviewed)

    def delete(self, document: str) -> None:
        self._store.delete_document(document)
        with self._store.transaction():
            self._forget(document)

    def _advance(self, document: str, old: Review, new: Review) -> Change:
        if not (step := step_between(old, new)):
            return Change(*self._standing(document), (), {})
        self._store.add_step(document, step)
        return self._note(document, new, step)

    def _note(self, document: str, review: Review, step: Step) -> Change:
        self._store.note_change(document, review)
        change = Change(
            *self._standing(document),
            tuple(Splice(hunk.start, len(hunk.old), hunk.new) for hunk in step.hunks),
            {block: after for block, (_, after) in step.corrected.items()},
        )
        self._forget(document)
        self._keep((document, change.revision), review)
        return change

    def _standing(self, document: str) -> tuple[int, bool, bool]:
        return self._store.summary(document).revision, *self._store.can_turn(document)

    def _keep(self, key: tuple[str, int], review: Review) -> None:
        self._open[key] = review
        self._open.move_to_end(key)
        if len(self._open) > _MOST_OPEN:
            self._open.popitem(last=False)

    def _forget(self, document: str) -> None:
        self._open = OrderedDict((key, review) for key, review in self._open.items() if key[0] != document)
