"""The small pieces that reports are written from."""

from typing import NamedTuple

from engine.common.text import a_or_an
from engine.model.events import Damaged, Gone
from engine.model.ships import Craft
from engine.model.tables import MINE, SEEKER
from engine.model.view import View
from engine.rules.combat.odds import Hindrance, NoShot
from engine.space.geometry import Point


class Ending(NamedTuple):
    after_name: str
    alone: str = ""  # for a list of fates, if it differs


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
    "lose half ADF": "drive hit, for half its full ADF rounded up",
    "lose all ADF": "lost all its ADF",
    "lose 1 MR": "lost 1 MR",
    "lose all MR": "lost all its MR",
    "disastrous fire": "swept by a disastrous fire",
}
_END_WORDS = {
    "fire": Ending("burned out"),
    "break-up": Ending("broke up under the strain"),
    "planet": Ending("crashed into a planet"),
    "collision": Ending("was lost in a collision", "lost in a collision"),
    "shattered": Ending("exploded as a shatter drone"),
    "burst": Ending("was destroyed by a shatter drone", "destroyed by a shatter drone"),
    "blast": Ending("was lost in a blast at its dock", "lost in a blast at its dock"),
    "ruling": Ending("was destroyed by the referee", "destroyed by the referee"),
    "spent": Ending("ran out of fuel"),
    "exploded": Ending("reached a ship"),
    "jumped": Ending("reached jump speed, and left the battle"),
    "adrift": Ending("drifted out of the battle"),
}
_KILL_WORDS = {"ship": Ending("was destroyed", "destroyed"), "seeker": Ending("was shot down", "shot down")}
_NO_SHOT_WORDS: dict[Hindrance, str] = {
    "knocked-out": "knocked out",
    "empty": "out of ammunition",
    "docked": "cannot fire while docked",
    "own-order": "launched by its own order",
    "shots-spent": "has no shot left this turn",
    "reloading": "reloading",
    "no-power": "not enough power",
    "one-pile": "needs a second fission pile",
    "range": "out of range",
    "arc": "outside the forward arc",
    "blocked": "blocked by {blocker}",
}


def at_risk_of(view: View, tag: str, risk: int) -> str:
    """Follows a break-up. A ship with no navigation strains its hull unbidden, which its captain needs to be told."""
    lost = tag in view.ships and "navigation" in view.ships[tag].faults
    return f"{'out of control, ' if lost else ''}on {a_or_an(f'{risk}%')} risk"


def no_shot_words(no_shot: NoShot) -> str:
    return _NO_SHOT_WORDS[no_shot.cause].format(blocker=no_shot.blocker)


def called(view: View, tag: str) -> str:
    """A tag with its ship's name, where that adds anything."""
    known = view.ships.get(tag) or view.own.sightings.get(tag)
    return f"{tag} {known.name}" if known and known.name != tag else tag


def whereabouts(view: View, at: Point) -> str:
    """Returns ` at 12,7`, or nothing where ranges are guessed (D13)."""
    return f" at {view.ruler.place(at)}" if view.ruler else ""


def offset(view: View, start: Point, end: Point) -> str:
    """Where one point lies from another: `12 hexes NE`."""
    if start == end:
        return "in the same place"
    geometry = view.geometry
    if view.ruler:
        return f"{view.ruler.span(start, end)} {geometry.direction(geometry.bearing(start, end))}"
    return f"to the {COMPASS[round(geometry.angle(start, end) / 45) % 8]}"


def offset_from(view: View, ship: Craft, end: Point) -> str:
    """The same, naming the ship that it is measured from: `12 hexes NE from U1`."""
    return f"{offset(view, ship.at, end)} {'as' if ship.at == end else 'from'} {ship.tag}"


def system_lost(view: View, damage: Damaged) -> str:
    """What a hit did besides taking hull points. It is empty if that was all."""
    if damage.effect == "system" and damage.system:
        return FAULT_WORDS.get(damage.system) or f"{view.tables.name(damage.system)} out"
    return _EFFECT_WORDS.get(damage.effect, "")


def ending(view: View, gone: Gone, alone: bool = False) -> str:
    """How a ship or a seeker left the battle, in words that follow its name or that stand alone."""
    if gone.cause not in _END_WORDS and gone.fate != "destroyed":
        return FATE_WORDS[gone.fate]
    words = _END_WORDS.get(gone.cause) or _KILL_WORDS["seeker" if gone.seeker else "ship"]
    verb = words.alone if alone and words.alone else words.after_name
    if gone.cause in _END_WORDS:
        return verb
    if gone.cause not in view.tables.weapons:
        return f"{verb} by {gone.by}" if gone.by else verb
    weapon = view.tables.name(gone.cause)
    if gone.by == gone.tag:
        return f"{verb} by its own {weapon}"
    if gone.cause in (MINE, SEEKER) and gone.by not in view.ships:
        return f"{verb} by {a_or_an(weapon)}"
    return f"{verb} by {gone.by}'s {weapon}" if gone.by else f"{verb} by {weapon}"
