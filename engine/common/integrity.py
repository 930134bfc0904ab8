"""What the checks of an imported battle and an imported campaign have in common."""

from collections.abc import Iterable, Iterator

from engine.common.refusal import quote


def unknown(what: str, named: Iterable[str | None], known: Iterable[str]) -> Iterator[str]:
    """Yields a fault for each name that is not known."""
    known = set(known)
    return (f"an unknown {what}, {quote(name)}" for name in named if name is not None and name not in known)


def leaves(value: object) -> Iterator[object]:
    """Yields every key, text and number in plain data."""
    if isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value
