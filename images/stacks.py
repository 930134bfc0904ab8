"""Gathers the ships that would hide each other into stacks, each of which is drawn as one counter."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from math import dist
from string import digits

from images.framing import FEW, THRONG
from images.labels import XY
from images.scene import Token
from images.silhouettes import SILHOUETTES

Stack = list[tuple[Token, XY]]  # the largest ship is first, and the counter stands on its place

_MOST_COUNTERS, _MOST_IN_A_THRONG = 30, 20
_LONGEST_PLATE = 10  # characters
# Friends stack when they are within so many pixels.
_REACH, _REACH_IN_A_CROWD = 20, 30


def stacks_of(spots: Sequence[tuple[Token, XY]]) -> list[Stack]:
    """A throng's stacks take in more and more of their neighbours, until a phone can show them all."""
    ordered = sorted(spots, key=lambda each: -SILHOUETTES[each[0].shape].size)
    reach: float = _REACH if len(spots) <= FEW else _REACH_IN_A_CROWD
    most = _MOST_COUNTERS if len(spots) <= THRONG else _MOST_IN_A_THRONG
    # Among many sides, each still needs more than one counter to show where it is.
    most = max(most, 2 * len({_kind(token) for token, _ in spots}))
    while len(stacks := _gather(ordered, reach)) > most:
        reach *= 1.15
    return stacks


def as_one(tokens: Sequence[Token]) -> Token:
    """The token that speaks for a stack: all its tags, its worst hull and its whole loss."""
    if len(tokens) == 1:
        return tokens[0]
    tags = _runs([token.tag for token in tokens])
    return replace(
        tokens[0],
        tag=tags if len(tags) <= _LONGEST_PLATE else f"{tokens[0].tag}…",
        name="",
        note=tokens[0].note if len({token.note for token in tokens}) == 1 else "",
        hull=min((token.hull for token in tokens if token.hull is not None), default=None),
        hurt=sum(token.hurt for token in tokens),
        maimed=any(token.maimed for token in tokens),
        burning=any(token.burning for token in tokens),
        screened=all(token.screened for token in tokens),
        masked=all(token.masked for token in tokens),
    )


def _kind(token: Token) -> Hashable:
    return token.side, token.wrecked, token.ghost, token.surrendered, token.shape == "seeker", token.shape == "station"


def _gather(spots: Sequence[tuple[Token, XY]], reach: float) -> list[Stack]:
    by_kind: defaultdict[Hashable, list[Stack]] = defaultdict(list)
    for token, spot in spots:
        stacks = by_kind[_kind(token)]
        distances = [dist(stack[0][1], spot) for stack in stacks]
        if distances and min(distances) < reach:
            stacks[distances.index(min(distances))].append((token, spot))
        else:
            stacks.append([(token, spot)])
    return [stack for stacks in by_kind.values() for stack in stacks]


def _runs(tags: list[str]) -> str:
    """S7, S8, S9 and S11 are written "S7–9,11"."""
    prefix = tags[0].rstrip(digits)
    endings = [tag.removeprefix(prefix) for tag in tags]
    if not all(ending.isdecimal() and f"{prefix}{int(ending)}" in tags for ending in endings):
        return ",".join(tags)
    parts = []
    for _, run in groupby(enumerate(sorted(map(int, endings))), key=lambda each: each[1] - each[0]):
        numbers = [str(number) for _, number in run]
        parts += [f"{numbers[0]}–{numbers[-1]}"] if len(numbers) > 2 else numbers
    return prefix + ",".join(parts)
