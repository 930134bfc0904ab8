"""Small happenings, stored as a code and its figures. Their words are in `reports/notes.py`, and can change freely."""

from typing import Any, Literal

from msgspec import Struct

# Codes are stored, so one is added freely but renamed or removed only with an upgrade step.
BattleCode = Literal[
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
    "surrendered",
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
    "neutral-provoked",
    "first-move-won",
    "initiative-won",
    "moves-first",
    "moves-last",
    # Why play stopped early.
    "ship-destroyed",
    "ship-surrendered",
    "hull-failing",
    "drive-lost",
    "steering-lost",
    "seeker-closing",
    "torpedo-range",
    # Who worked a weapon that has a gunner.
    "gunner-fires",
    "computer-fires",
    # A sentence that format 1 stored, which is shown as it was.
    "text",
]
CampaignCode = Literal[
    # Public news.
    "system-taken",
    "system-captured",
    "battle-won",
    "battle-drawn",
    "battle-forfeited",
    "side-conceded",
    "side-eliminated",
    # A side's own news.
    "fleet-arrived",
    "fleet-misjumped",
    "fleet-vanished",
    "fleet-still-lost",
    "fleet-located",
    "fleet-retreating",
    "fleet-cornered",
    "route-charted",
    "probe-sent",
    "probe-answered",
    "systems-mended",
    "systems-mending",
    "fleet-repaired",
    "fleet-under-repair",
    "fleet-resupplied",
    "fleet-part-supplied",
    "build-finished",
    "build-lost",
    "crew-promoted",
    "held-in-reserve",
    "fleet-order-failed",
    "computer-refused",
    "forces-edited",
    # Why a fleet's order cannot be carried out.
    "already-there",
    "already-charted",
    "no-route",
    "too-far-to-risk",
    "no-star-drive",
    "not-confirmed",
    "already-probed",
    "probe-too-dear",
    "too-dear",
    "no-supplies",
    # Lines of a ledger.
    "opening-balance",
    "income",
    "fuel-bought",
    "probe-bought",
    "repairs-bought",
    "ammunition-bought",
    "build-bought",
    "build-refunded",
    "credits-adjusted",
    "entries-damaged",
    # Why a campaign ended.
    "last-side-left",
    "series-over",
    "aim-met",
    "aims-tied",
    "rounds-over",
    "ended-by-gm",
    # What a GM changed.
    "public-edit",
    "secret-edit",
    "credits-set",
    "astrogators-set",
    "points-set",
    "holder-set",
    "holder-removed",
    "income-set",
    "yard-set",
    "yard-removed",
    "system-added",
    "route-added",
    "route-removed",
    "fleet-moved",
    "ship-added",
    "ships-removed",
    "ship-changed",
    "aim-set",
    "aim-removed",
    "setting-set",
]
Code = Literal[BattleCode, CampaignCode]


class Note(Struct, frozen=True, array_like=True):
    """A figure is a number, a tag, a system's code, a place or the like. It is never a piece of a sentence."""

    code: Code
    figures: dict[str, Any] = {}


def nested(note: Note) -> list[object]:
    """Returns a note as it is stored, to stand as the figure `note` of another."""
    return [note.code, note.figures]
