"""The form that both routes for uploading take."""

import re
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, File, Form, UploadFile

from rubricator.server.stored import Upload

_LONGEST_NAME = 200
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Form(NamedTuple):
    file: UploadFile
    upload: Upload
    password: str | None


async def _form(
    file: Annotated[UploadFile, File(description="A PDF, an image, a Word file or plain text (named .txt).")],
    password: Annotated[str, Form(max_length=1000, description="That of a protected PDF. It is not kept.")] = "",
    contract: Annotated[Literal["auto", "yes", "no"], Form(description="Whether it is a contract.")] = "auto",
) -> _Form:
    """The name is only ever shown: it never becomes a path."""
    name = _UNPRINTABLE.sub("", re.split(r"[/\\]", file.filename or "")[-1])[-_LONGEST_NAME:].strip() or "document"
    password = password.encode(errors="replace").decode()
    return _Form(file, Upload(name, {"yes": True, "no": False}.get(contract)), password or None)


Uploaded = Annotated[_Form, Depends(_form)]
