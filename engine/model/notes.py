"""Small happenings, stored as a code and its figures. Their words are in `reports/notes.py`, and can change freely."""

from typing import Any, Literal

from msgspec import Struct

# Codes are stored, so one is added freely but renamed or removed only with an upgrade step.
Code = Literal[
    # What a ship did, or what happened to it.
    "screen-raised",
    "screen-lowered",
    "mask-released",
    "mask-lost",
    "evaded",
    "evaded-slowly",
    "evasion-burn",
    "orbit-entered",
    "orbit-left",
    "gravity-swing",
    "gravity-bend",
    "gravity-pull",
    "skimmed",
    "docked",
    "rearmed",
    "rearming-stopped",
    "extra-turn-made",
    "extra-turn-failed",
    "veered",
    "move-repeated",
    "mine-laid",
    "seeker-dropped",
    "shot-strayed",
    "target-gone",
    "target-docked",
    "shot-short",
    "switched",
    "searched",
    "batteries-drained",
    "panels-lost",
    # Why an order was not obeyed.
    "none-to-drop",
    "already-mined",
    "drop-while-docked",
    "no-mask",
    "evasion-zigzag",
    "speed-short",
    "no-mr",
    "no-thrust",
    "adf-short",
    "bays-full",
    "swerved",
    "swerved-blind",
    "no-seeker",
    "no-dormant-seeker",
    "seekers-renamed",
    "order-lapsed",
    "order-changed",
    "targets-lapsed",
    "goal-lapsed",
    # What is announced to everyone.
    "conceded",
    "first-move-won",
    "initiative-won",
    "moves-first",
    "moves-last",
    # Why play stopped early.
    "ship-destroyed",
    "seeker-launched",
    "seeker-woke",
    "in-range",
    # Who worked a weapon that has a gunner.
    "gunner-fires",
    "computer-fires",
    # A sentence that format 1 stored, which is shown as it was.
    "text",
]


class Note(Struct, frozen=True, array_like=True):
    """A figure is a number, a tag, a system's code, a place or the like. It is never a piece of a sentence."""

    code: Code
    figures: dict[str, Any] = {}
