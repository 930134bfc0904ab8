"""Endings and slips of the finger."""

from functools import lru_cache

SHORTEST_SLIP = 5  # A shorter word is too often one letter from another.


@lru_cache(maxsize=4096)
def stems_of(phrase: str) -> tuple[str, ...]:
    """A phrase may have an ending on its last word or its first, as in `laser cannons` and `opens up`."""
    stems = [phrase]
    for ending, mended in (("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e")):
        if phrase.endswith(ending) and len(phrase) > len(ending) + 1:
            stems.append(phrase.removesuffix(ending) + mended)
    if phrase.endswith("ing") and phrase[-4:-3] == phrase[-5:-4]:
        stems.append(phrase[:-4])
    first, space, rest = phrase.partition(" ")
    if space and not first.endswith("ed"):
        stems += [f"{stem} {rest}" for stem in stems_of(first)[1:]]
    return tuple(stems)


def is_slip(typed: str, known: str, extra: int = 0) -> bool:
    """Two letters are swapped or, in a longer word, one is wrong, missing or extra. The first is always right."""
    if typed[0] != known[:1] or abs(len(typed) - len(known)) > 1 or len(typed) < SHORTEST_SLIP - 1:
        return False
    same = next((place for place, (a, b) in enumerate(zip(typed, known, strict=False)) if a != b), None)
    same = min(len(typed), len(known)) if same is None else same
    a, b = typed[same:], known[same:]
    if a[:2] == b[1::-1] and a[2:] == b[2:]:
        return True
    return len(known) >= SHORTEST_SLIP and (
        a[1:] == b or a == b[1:] or (a[1:] == b[1:] and len(typed) + extra > SHORTEST_SLIP)
    )
