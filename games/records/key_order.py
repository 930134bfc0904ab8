"""Keeps the order of an export's tables, such as its ships, which move in that order.

JSON objects have no order, and many tools sort their keys, so the file also lists each order that is not sorted."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import astuple

KeyOrder = dict[str, list[str]]  # by the path of each table


def note(roots: Mapping[str, object]) -> KeyOrder:
    return {path: list(table) for path, table in _all(roots) if list(table) != sorted(table)}


def restore(roots: Mapping[str, object], order: KeyOrder) -> None:
    for path, table in _all(roots):
        for key in (*sorted(table), *order.get(path, ())):
            if key in table:
                table[key] = table.pop(key)


def _all(roots: Mapping[str, object]) -> list[tuple[str, dict[str, object]]]:
    return [found for path, root in roots.items() for found in _tables(root, path)]


def _tables(value: object, path: str) -> Iterator[tuple[str, dict[str, object]]]:
    parts: Mapping[str, object] | Mapping[int, object]
    if isinstance(value, dict):
        yield path, value
        parts = value
    elif isinstance(value, Struct):
        # A path is written to the file, so it uses the names that fields are stored under.
        parts = dict(zip(value.__struct_encode_fields__, astuple(value), strict=True))
    else:
        parts = dict(enumerate(value)) if isinstance(value, list | tuple) else {}
    for name, part in parts.items():
        if part and not isinstance(part, str | int | float):
            yield from _tables(part, f"{path}/{name}")
