"""Encrypting a PDF with another's key, so that it has the same passwords and permissions (ISO 32000-2, 7.6.3).

pikepdf reads with a key but cannot write with one: under RC4 and AES-128 it works the key out again from the password,
and without that it writes a file that opens as garbage. So the objects are written out here.
"""

import hashlib
import io
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

import pikepdf
from Cryptodome.Cipher import AES, ARC4
from Cryptodome.Util.Padding import pad
from pikepdf import Array, Dictionary, Name, Object, Stream, String

Cipher = Callable[[bytes], bytes]

_FIRST_WITH_METHODS = 4  # Earlier versions of the encryption know only RC4.
_SPECIAL = re.compile(rb"[^\w.+-]")


def encrypted_like(content: bytes, original: pikepdf.Pdf, key: bytes) -> bytes:
    """`content` is a PDF that is not encrypted, and `key` is that of `original`."""
    facts, settings = original.encryption, original.trailer.Encrypt
    for_strings, for_streams = "rc4", "rc4"
    if facts.V >= _FIRST_WITH_METHODS:
        for_strings, for_streams = facts.string_method.name, facts.stream_method.name
    has_open_metadata = facts.V >= _FIRST_WITH_METHODS and not settings.get(Name.EncryptMetadata, True)
    with _numbered_from_one(content) as pdf:
        metadata = pdf.Root.get(Name.Metadata)
        left_open = metadata.objgen[0] if has_open_metadata and isinstance(metadata, Stream) else None
        bodies = []
        for number, value in enumerate(pdf.objects, 1):
            strings = partial(_encrypt, for_strings, key, number)
            if not isinstance(value, Stream):
                bodies.append(_written(value, strings))
                continue
            data = _encrypt("none" if number == left_open else for_streams, key, number, value.read_raw_bytes())
            entries = value.stream_dict
            entries.Length = len(data)
            bodies.append(b"%b\nstream\n%b\nendstream" % (_written(entries, strings), data))
        bodies.append(_written(settings, bytes, whole=True))
        roots = Dictionary({name: pdf.trailer[name] for name in ("/Root", "/Info") if name in pdf.trailer})
        trailer = _entries(roots, bytes) + b" /Size %d /Encrypt %d 0 R" % (len(bodies) + 1, len(bodies))
        if Name.ID in original.trailer:  # A reader works the key out from it and the password.
            trailer += b" /ID " + _written(original.trailer.ID, bytes, whole=True)
        return _file(max(pdf.pdf_version, original.pdf_version), bodies, trailer)


def _numbered_from_one(content: bytes) -> pikepdf.Pdf:
    """Saved so, its objects have no gaps in their numbers, and none lies inside another."""
    saved = io.BytesIO()
    with pikepdf.open(io.BytesIO(content)) as pdf:
        pdf.save(saved, object_stream_mode=pikepdf.ObjectStreamMode.disable, fix_metadata_version=False)
    return pikepdf.open(saved, inherit_page_attributes=False)


def _encrypt(method: str, key: bytes, number: int, data: bytes) -> bytes:
    """A string or stream of the object `number`. `method` is the name of one of pikepdf's."""
    if method == "none":
        return data
    if method != "aesv3":  # Before AES-256, each object has a key of its own.
        salted = key + number.to_bytes(3, "little") + bytes(2) + (b"" if method == "rc4" else b"sAlT")
        key = hashlib.md5(salted, usedforsecurity=False).digest()[: len(key) + 5]
    if method == "rc4":
        return ARC4.new(key).encrypt(data)
    cipher = AES.new(key, AES.MODE_CBC)
    return bytes(cipher.iv) + cipher.encrypt(pad(data, AES.block_size))


def _written(value: object, strings: Cipher, whole: bool = False) -> bytes:
    """In PDF's syntax. If `whole`, the objects that it refers to are written in place."""
    if isinstance(value, Dictionary):
        return b"<< %b >>" % _entries(value, strings, whole)
    if isinstance(value, Array):
        return b"[ %b ]" % b" ".join(_part(item, strings, whole) for item in value.as_list())
    if isinstance(value, String):
        return b"<%b>" % strings(bytes(value)).hex().encode()
    if isinstance(value, Object):
        return value.unparse(resolved=True)
    # pikepdf gives numbers, booleans and null as Python's own.
    if isinstance(value, Decimal):
        return f"{value:f}".encode()
    return b"null" if value is None else str(value).lower().encode()


def _entries(dictionary: Dictionary, strings: Cipher, whole: bool = False) -> bytes:
    entries = []
    for name, value in dictionary.items():
        is_signature = name == "/Contents" and Name.ByteRange in dictionary  # It is never encrypted.
        escaped = _SPECIAL.sub(lambda byte: b"#%02x" % ord(byte[0]), name[1:].encode(errors="surrogateescape"))
        entries.append(b"/%b %b" % (escaped, _part(value, bytes if is_signature else strings, whole)))
    return b" ".join(entries)


def _part(value: object, strings: Cipher, whole: bool) -> bytes:
    if isinstance(value, Object) and value.is_indirect and not whole:
        return value.unparse()
    return _written(value, strings, whole)


def _file(version: str, bodies: list[bytes], trailer: bytes) -> bytes:
    file, table = io.BytesIO(), [b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)]
    file.write(b"%%PDF-%b\n%%\xe2\xe3\xcf\xd3\n" % version.encode())
    for number, body in enumerate(bodies, 1):
        table.append(b"%010d 00000 n \n" % file.tell())
        file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
    file.write(b"%btrailer\n<< %b >>\nstartxref\n%d\n%%%%EOF\n" % (b"".join(table), trailer, file.tell()))
    return file.getvalue()
