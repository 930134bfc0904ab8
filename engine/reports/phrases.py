"""The small pieces that reports are written from."""

from engine.common.text import count
from engine.model.events import Damaged, Gone
from engine.model.view import View
from engine.space.geometry import Point

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
FAULT_WORDS = {
    "fire": "on fire",
    "navigation": "navigation out",
    "control": "combat control out",
    "power": "power short circuit",
    "DCR": "damage control halved",
}
FATE_WORDS = {
    "due": "not yet arrived",
    "present": "in action",
    "destroyed": "destroyed",
    "disengaged": "disengaged",
    "safe": "reached safety",
    "surrendered": "surrendered",
}
_EFFECT_WORDS = {
    "lose 1 ADF": "lost 1 ADF",
    "lose half ADF": "lost half its ADF",
    "lose all ADF": "lost all its ADF",
    "lose 1 MR": "lost 1 MR",
    "lose all MR": "lost all its MR",
    "disastrous fire": "swept by a disastrous fire",
}
_END_WORDS = {
    "fire": "burned out",
    "break-up": "broke up under the strain",
    "planet": "crashed into a planet",
    "collision": "was lost in a collision",
    "blast": "was lost in a blast at its dock",
    "spent": "is spent",
    "exploded": "exploded",
    "adrift": "drifted out of the battle",
}


def score(hits: int, dealt: int) -> str:
    return f"{count(hits, 'hit')}{f' for {dealt} hull' if dealt else ''}" if hits else "no hit"


def called(view: View, tag: str) -> str:
    """A tag with its ship's name, where that adds anything."""
    known = view.ships.get(tag) or view.own.sightings.get(tag)
    return f"{tag} {known.name}" if known and known.name != tag else tag


def length(view: View, units: float) -> str:
    return count(units, view.geometry.units.removesuffix("es"), view.geometry.units)


def whereabouts(view: View, at: Point) -> str:
    """` at 12,7`, or nothing where ranges are guessed (D13)."""
    return "" if view.rules.guessed_ranges else f" at {view.geometry.place(at)}"


def offset(view: View, start: Point, end: Point) -> str:
    """Where one point lies from another: `12 hexes NE`."""
    if start == end:
        return "in the same place"
    geometry = view.geometry
    way = geometry.heading(geometry.bearing(start, end))
    if view.rules.guessed_ranges:
        return f"to the {COMPASS[round(geometry.angle(start, end) / 45) % 8]}"
    return f"{length(view, geometry.range(start, end))} {way if geometry.grid else 'on ' + way}"


def system_lost(view: View, damage: Damaged) -> str | None:
    """What a hit did besides taking hull points."""
    if damage.effect == "system" and damage.system:
        return FAULT_WORDS.get(damage.system) or f"{view.tables.name(damage.system)} out"
    return _EFFECT_WORDS.get(damage.effect)


def ending(view: View, gone: Gone) -> str:
    """How a ship or a seeker left the battle, in words that follow its name."""
    if gone.cause in _END_WORDS:
        return _END_WORDS[gone.cause]
    if gone.fate != "destroyed":
        return FATE_WORDS[gone.fate]
    verb = "was shot down" if gone.seeker else "was destroyed"
    if gone.cause not in view.tables.weapons:
        return f"{verb} by {gone.by}" if gone.by else verb
    weapon = view.tables.name(gone.cause)
    return f"{verb} by {gone.by}'s {weapon}" if gone.by else f"{verb} by {weapon}"
