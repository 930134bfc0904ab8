"""The file in which any game is exported: how it is written, compressed, read and upgraded."""

import gzip
import zlib
from io import BytesIO
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from engine.common.refusal import Refusal
from engine.model.upgrades import DAMAGE, FORMAT, UPGRADES
from games.records.upgrades import upgrade_export

COMPRESS_ABOVE = 8 * 2**20
# These bind exports as they do imports, so that whatever is exported can come back.
LARGEST_UPLOAD, LARGEST_EXPORT = 25 * 2**20, 100 * 2**20
LARGEST_TO_VERIFY = 512 * 2**20

NEWER = "That export was made by a newer version of Knight Hawks. Upgrade to open it."


class Envelope(Struct):
    format: Literal["knighthawks-battle", "knighthawks-campaign", "knighthawks-party"]
    version: Annotated[int, Meta(ge=1)]


E = TypeVar("E", bound=Envelope)


def write(export: Envelope, stem: str) -> tuple[str, bytes]:
    """Returns a file's name and content. One too large to upload is compressed."""
    raw = msgspec.json.encode(export)
    if len(raw) <= COMPRESS_ABOVE:
        return f"{stem}.json", raw
    if len(raw) > LARGEST_EXPORT or len(compressed := gzip.compress(raw, 6, mtime=0)) > LARGEST_UPLOAD:
        raise Refusal(f"This game's file would be {len(raw) // 2**20} MB, which is too large ever to be imported.")
    return f"{stem}.json.gz", compressed


def format_of(name: str, raw: bytes, limit: int = LARGEST_TO_VERIFY) -> str:
    return _decode(_text(name, raw, limit), Envelope).format


def read(name: str, raw: bytes, limit: int, format_: str, kind: type[E]) -> E:
    text = _text(name, raw, limit)
    envelope = _decode(text, Envelope)
    if envelope.version > FORMAT:
        raise Refusal(NEWER)
    if envelope.format != format_:
        command = "/party import" if envelope.format == "knighthawks-party" else "/gm import"
        raise Refusal(f"That export is a {envelope.format}, and a {format_} is needed here. {command} takes it.")
    return _decode(text if envelope.version == FORMAT else _upgraded(text), kind)


def _upgraded(text: str) -> str:
    try:
        export = msgspec.json.decode(text)
        while export["version"] < FORMAT:
            upgrade_export(UPGRADES[export["version"]], export)
        return msgspec.json.encode(export).decode()
    except (*DAMAGE, RecursionError):
        raise _unreadable("a part of it is missing or out of place") from None


def _text(name: str, raw: bytes, limit: int) -> str:
    try:
        if name.lower().endswith(".gz"):
            raw = gzip.GzipFile(fileobj=BytesIO(raw)).read(limit + 1)
        if len(raw) > limit:
            raise Refusal(f"The export is over the limit of {limit // 2**20} MB, unpacked.")
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _unreadable("it is not UTF-8 text") from None
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(str(error)) from None


def _decode(text: str, kind: type[E]) -> E:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _unreadable(str(error)) from None


def _unreadable(cause: str) -> Refusal:
    return Refusal(
        f"That is not a battle export, nor a campaign's or a party's, or it is damaged: {cause[:200]}. "
        "Use /battle export, /campaign export or /party export again."
    )
