"""A Word document to a PDF, by LibreOffice, which lays out its pages and works out its automatic numbers."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from rubricator.errors import FileAccessError, InvalidFileError, MissingExtraError, first_line

SECONDS = 300
_ROOM_BYTES = 2**22  # For LibreOffice's profile and a short PDF.
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_USUAL_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
_HOW_TO_INSTALL = (
    "reading Word files needs LibreOffice: `apt install libreoffice-writer`, `brew install --cask libreoffice`, "
    "or get it from libreoffice.org, so that `soffice` is on the PATH"
)
_SETTINGS = {
    "Security/Scripting": {"DisableMacrosExecution": True, "BlockUntrustedRefererLinks": True},
    "Filter/PDF/Export": {"ExportBookmarks": True, "ExportNotes": False, "ExportFormFields": False},
}
# LibreOffice is several processes. The shell ends them all once its input closes, even if we are killed.
_WATCHDOG = ("sh", "-c", 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@"', "sh") if os.name == "posix" else ()

# `show` and `--to pdf` need the same file's pages twice, and LibreOffice takes a second or more.
_latest: dict[bytes, bytes] = {}


def is_word_file(name: str, data: bytes) -> bool:
    if name.lower().endswith((".docx", ".doc")):
        return b"%PDF" not in data[:1024]
    return data.startswith(_ZIP) and b"word/document" in data


def find_libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS]))


def word_to_pdf(data: bytes, name: str, seconds: float = SECONDS) -> bytes:
    """The document as it reads with all tracked changes accepted, without its hidden text and comments."""
    key = hashlib.sha256(data).digest()
    if (pdf := _latest.get(key)) is None:
        pdf = _to_pdf(data, name, seconds)
        _latest.clear()
        _latest[key] = pdf
    return pdf


def _to_pdf(data: bytes, name: str, seconds: float) -> bytes:
    from rubricator.read.word.package import settled

    if data.startswith(_COMPOUND_FILE):
        raise InvalidFileError(name, "a password-protected or old-style Word file; save it as .docx with no password")
    package = settled(data, name)
    if not (program := find_libreoffice()):
        raise MissingExtraError(name, _HOW_TO_INSTALL)
    try:
        with tempfile.TemporaryDirectory(prefix="rubricator-", ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary)
            (folder / "document.docx").write_bytes(package)
            _check_room(folder, package)
            _convert(program, folder, seconds)
            _check_room(folder, package)
            if not (folder / "document.pdf").exists():
                raise InvalidFileError(name, "LibreOffice cannot convert it: it is damaged, or Writer is missing")
            return (folder / "document.pdf").read_bytes()
    except subprocess.TimeoutExpired:
        raise InvalidFileError(name, f"LibreOffice did not finish converting it in {seconds:g} seconds") from None
    except OSError as error:
        raise FileAccessError(name, f"cannot convert it in the temporary folder: {first_line(error)}") from None


def _check_room(folder: Path, package: bytes) -> None:
    """Out of room, LibreOffice gives no PDF or a part of one, and no reason. So we write as much as it needs."""
    with tempfile.TemporaryFile(dir=folder) as trial:
        for _ in range(1 + 2 * len(package) // _ROOM_BYTES):
            trial.write(os.urandom(_ROOM_BYTES))  # Some disks would compress zeros away.


def _convert(program: str, folder: Path, seconds: float) -> None:
    """Each run has its own profile. Two with the same one would hand their work to each other, and lose some."""
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_settings(), encoding="utf-8")
    options = ["--headless", "--norestore", "--infilter=MS Word 2007 XML", "--convert-to", "pdf", "document.docx"]
    with subprocess.Popen(
        [*_WATCHDOG, program, f"-env:UserInstallation={profile.as_uri()}", *options],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            process.wait(seconds)
        finally:
            process.kill()


def _settings() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.Common/{path}">'
        f'<prop oor:name="{name}"><value>{str(value).lower()}</value></prop></item>'
        for path, values in _SETTINGS.items()
        for name, value in values.items()
    )
    return f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
