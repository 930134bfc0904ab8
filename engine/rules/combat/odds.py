"""Whether a weapon can fire, and its chance to hit."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from engine.model.events import Odds
from engine.model.notes import Note
from engine.model.ships import Craft, Ship, System
from engine.model.tables import COLUMNS, Tables, WeaponType
from engine.model.view import View
from engine.rules.power import lacks_a_pile
from engine.space.geometry import Arc, Geometry, Point
from engine.space.table import HAIR, SHIP_RADIUS, SPACING

Hindrance = Literal[
    "knocked-out",
    "empty",
    "docked",
    "own-order",
    "shots-spent",
    "reloading",
    "no-power",
    "one-pile",
    "range",
    "arc",
    "blocked",
]


class NoShot(Struct, frozen=True):
    """Why a weapon cannot fire. Its words are in `reports/phrases.py`."""

    cause: Hindrance
    distance: int = 0
    reach: float = 0
    blocker: str = ""  # a ship's tag or a planet's name


def chance(tables: Tables, odds: Odds) -> int:
    """The true chance: the lowest rolls always hit, and the highest always miss."""
    return max(tables.combat.always_hits, min(odds.total, tables.combat.always_misses - 1))


def column(weapon: WeaponType, target: Craft, firer_masked: bool = False) -> str | None:
    """The target's best defence, unless its screen draws the weapon in."""
    if not isinstance(target, Ship):
        best: str | None = "RH"
        screen, masked = None, False
    else:
        best = "RH" if "RH" in target.defences else None
        screen, masked = target.screen, target.masked
    if screen:
        if screen == weapon.drawn_by:
            return screen
        if weapon.to_hit[COLUMNS[screen]] < weapon.to_hit[COLUMNS[best]]:
            best = screen
    # A mask dims lasers on their way out too.
    masked = masked or (firer_masked and weapon.halved_by == "MS")
    return "MS" if masked and weapon.to_hit[COLUMNS["MS"]] < weapon.to_hit[COLUMNS[best]] else best


def shots_left(view: View, system: System, weapon: WeaponType) -> int:
    """A rocket battery fires as often as a beam does (K3)."""
    return (view.rules.rate.rockets if weapon.moving_player_only else view.rules.rate.beams) - system.shots


def unready(view: View, ship: Ship, mount: int) -> NoShot | None:
    """Why a weapon cannot fire at anything just now."""
    system = ship.weapons[mount]
    weapon = view.tables.weapons[system.code]
    if system.out:
        return NoShot("knocked-out")
    if system.rounds is not None and not view.rounds(ship, system):
        return NoShot("empty")
    if ship.docked_at and (ship.small or weapon.forward or weapon.moving_player_only):
        return NoShot("docked")
    if weapon.kind in ("mine", "seeker"):
        return NoShot("own-order")
    if ship.ledger and lacks_a_pile(view.tables, ship.design, system.code):
        return NoShot("one-pile")
    if system.fired_at:
        if shots_left(view, system, weapon) <= 0:
            return NoShot("shots-spent")
        if view.clock - system.fired_at < (view.rules.rate.cooldown if weapon.moving_player_only else 1):
            return NoShot("reloading")
    return NoShot("no-power") if ship.ledger and ship.ledger.seu < weapon.seu else None


def assess(
    view: View,
    ship: Ship,
    mount: int,
    target: Craft,
    spot: Point | None = None,
    aim: str | None = None,
    reach: float | None = None,
) -> Odds | NoShot:
    """The odds of a shot at a target (at `spot`, if not where it is), or why the weapon does not bear.

    `reach` replaces the weapon's range for a gunner who is guessing.
    """
    geometry, code = view.geometry, ship.weapons[mount].code
    weapon = view.tables.weapons[code]
    spot = spot or target.at
    distance = geometry.range(ship.at, spot)
    if distance > (reach or weapon.range * geometry.scale):
        return NoShot("range", distance, weapon.range * geometry.scale)
    arc = _arc(view, ship, target, spot) if weapon.forward else Arc.FORWARD
    if not arc:
        return NoShot("arc")
    if (view.planets or view.obstacles) and (blocker := _blocker(view, ship, code, target, spot)):
        return NoShot("blocked", blocker=blocker)
    defence = column(weapon, target, ship.masked)
    odds = Odds(weapon.to_hit[COLUMNS[defence]], defence, distance, {})
    if arc is Arc.HEAD_ON:
        odds.modifiers["head-on"] = view.tables.combat.head_on
    if weapon.kind == "beam":
        odds.halved = defence is not None and defence == weapon.halved_by
        view.rules.fading(view.tables, odds, geometry.base_hexes(distance))
    _add_circumstances(view, odds, ship, code, target, aim)
    if ship.crew.forward or ship.crew.gunners:
        _add_crew(odds, ship, mount, weapon)
    return odds


def best_shot(
    view: View,
    ship: Ship,
    mount: int,
    target: Craft,
    path: Sequence[Point],
    aim: str | None = None,
    reach: float | None = None,
) -> tuple[Point, Odds] | None:
    """The best place on a target's path to fire at, with its odds."""
    geometry, combat = view.geometry, view.tables.combat
    weapon = view.tables.weapons[ship.weapons[mount].code]
    longest = reach or weapon.range * geometry.scale
    best: tuple[Point, Odds] | None = None
    for distance, spot in sorted(_in_reach(geometry, ship.at, path, longest), key=itemgetter(0)):
        # Further out, only the head-on bonus can make up for the range.
        lost = combat.diffusion * (geometry.base_hexes(distance) - geometry.base_hexes(best[1].range)) if best else 0
        if best and lost >= combat.head_on:
            break
        odds = assess(view, ship, mount, target, spot, aim, reach)
        if isinstance(odds, Odds) and (not best or odds.total > best[1].total):
            best = spot, odds
            if not weapon.forward or "head-on" in odds.modifiers:
                break
    return best


def _in_reach(geometry: Geometry, at: Point, path: Sequence[Point], reach: float) -> Iterator[tuple[int, Point]]:
    """Places on a path are at most one apart, so a stretch that is far off can be skipped."""
    place = 0
    while place < len(path):
        distance = geometry.range(at, path[place])
        if distance <= reach:
            yield distance, path[place]
        place += 1 if distance <= reach + 2 else int(distance - reach) - 1


def stray(view: View, ship: Ship, weapon: str, target: Craft) -> Ship | None:
    """The bystander that would take a torpedo meant for the target (D8)."""
    if not view.tables.weapons[weapon].strays:
        return None
    return view.geometry.first_in_the_way(ship.at, target.at, _bystanders(view, ship, target), SPACING - HAIR)


def _bystanders(view: View, ship: Ship, target: Craft) -> Iterator[Ship]:
    """The search is lazy, so it costs nothing on hexes, where no ship is ever in the way."""
    for other in view.between(ship.at, target.at, SPACING):
        if other is not ship and other is not target:
            yield other


def evasion(tables: Tables, ship: Ship) -> int:
    return -(tables.combat.evasion_per_mr * ship.mr + ship.crew.evasion)


def unaimed(tables: Tables, code: str, target: Ship) -> Odds:
    """The odds of a mine or a seeker that has reached a ship."""
    weapon = tables.weapons[code]
    defence = column(weapon, target)
    return Odds(weapon.to_hit[COLUMNS[defence]], defence, 0, {})


def _arc(view: View, ship: Ship, target: Craft, spot: Point) -> Arc:
    # A ship whose hex is entered may answer only if the mover came in through its arc.
    if spot == ship.at and target.side == view.mover and spot in target.track[1:]:
        spot = target.track[target.track.index(spot, 1) - 1]
    return view.geometry.arc(ship.at, ship.facing, spot)


def _blocker(view: View, ship: Ship, code: str, target: Craft, spot: Point) -> str | None:
    for planet in view.planets:
        if view.geometry.hides(planet.at, ship.at, spot):
            return planet.name
    if not view.obstacles or view.tables.weapons[code].strays:
        return None
    near = view.between(ship.at, spot, SHIP_RADIUS + HAIR)
    others = [other for other in near if other is not ship and other is not target and other.solid]
    screen = view.geometry.first_in_the_way(ship.at, spot, others, SHIP_RADIUS + HAIR)
    return screen.tag if screen else None


def _add_circumstances(view: View, odds: Odds, ship: Ship, code: str, target: Craft, aim: str | None) -> None:
    tables = view.tables
    if "control" in ship.faults:
        odds.modifiers["combat control"] = -tables.combat.damaged_control
    if not isinstance(target, Ship):
        odds.modifiers["small target"] = -tables.seekers.small_target
        return
    if aim:
        odds.modifiers["aimed shot"] = -tables.combat.aimed_shot
    if target.evading and tables.weapons[code].evaded_as in view.rules.evasion.against:
        odds.modifiers["evasion"] = evasion(tables, target)


def _add_crew(odds: Odds, ship: Ship, mount: int, weapon: WeaponType) -> None:
    if ship.crew.forward and weapon.piloted:
        odds.modifiers["pilot"] = ship.crew.forward
    for gunner in ship.crew.gunners:
        if gunner.mount == mount:
            base, skill = weapon.gunner[COLUMNS[odds.column]], gunner.accuracy
            # B11: the better of the two fires, and both figures are shown.
            if base + skill > odds.base:
                odds.note = Note("gunner-fires", {"gunner": gunner.name, "base": odds.base})
                odds.base, odds.modifiers["gunner"] = base, skill
            else:
                odds.note = Note("computer-fires", {"gunner": gunner.name, "base": base + skill})


def rename_gunner(odds: Odds, old: str, new: str) -> None:
    if odds.note and odds.note.figures["gunner"] == old:
        odds.note.figures["gunner"] = new
