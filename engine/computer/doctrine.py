"""The admiral's standing orders: screens, ICMs, evasion, and when to use seekers and mines."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.computer.expected_damage import hit_worth
from engine.model.orders import LaunchSeeker
from engine.model.ships import Ship
from engine.model.tables import COLUMNS, SCREENS
from engine.model.view import View
from engine.rules.combat.mines import aboard
from engine.rules.combat.odds import column

ICMS_A_SHOT = 4
SEEKER_RANGE = 14
SEEKER_DRIFT = 7  # the most relative speed that a steered seeker is sure to make up
MINE_RANGE = 10
CLEARANCE = 5  # hexes between a seeker and its own side, since it chases friend and foe alike


def threats(view: View) -> Counter[str]:
    """The enemy's working weapons by code: mounts for beams, and rounds for the rest."""
    found = Counter[str]()
    for foe in view.enemies:
        for gun in foe.weapons:
            found[gun.code] += 0 if gun.out else 1 if gun.rounds is None else gun.rounds
    found["S"] += len(view.hostile_seekers.things)
    return +found


def defences(view: View, ship: Ship, incoming: Counter[str], foe: Ship | None) -> Iterator[str]:
    if screen := _screen(view, ship, incoming, foe):
        yield f"raise {screen}"
    if ship.can_use("ICM"):
        yield from _icms(view, incoming)
        near = (other for other in view.friends if other.at == ship.at and not other.design.weapons)
        if ward := next((other for other in near if other is not ship), None):
            yield f"cover {ward.tag}"
    hunted = any(view.tables.weapons[code].evaded_as in ("torpedo", "seeker") for code in incoming)
    # On the table evasion costs half the move, which is worse than the torpedo.
    if ship.small and not view.rules.evasion.with_move and hunted:
        yield "evade if risk >= 45"


def ordnance(view: View, ship: Ship, foe: Ship) -> Iterator[str]:
    geometry = view.geometry
    hexes = geometry.distance(ship.at, foe.at) / geometry.scale
    if ship.docked_at:
        return
    if aboard(view, ship, "S") and hexes <= SEEKER_RANGE:
        if view.rules.takes(LaunchSeeker):
            launched = geometry.ahead(
                ship.velocity, ship.facing + ship.design.seeker_tube, view.tables.seekers.launch_speed
            )
            if geometry.distance(launched, foe.velocity) <= SEEKER_DRIFT:
                yield from [f"launch seeker at {foe.tag}"] * min(aboard(view, ship, "S"), 1 + foe.hull // 25)
        elif not any(
            other is not ship and geometry.distance(other.at, ship.at) < CLEARANCE * geometry.scale
            for other in view.friends
        ):
            yield "drop seeker"
    laid = any(mine.at == ship.at for mine in view.own.mines)
    if aboard(view, ship, "M") and hexes <= MINE_RANGE and not laid:
        yield "mine"


def seekers_to_wake(view: View) -> list[str]:
    """Those with an enemy much nearer than any friend, that it has a fair chance to catch."""
    geometry, woken = view.geometry, []
    prey = [foe for foe in view.enemies if foe.design.kind != "station"]
    friends = [ship for ship in view.friends if ship.targetable and ship.design.kind != "station"]
    for seeker in view.own.dormant.values() if prey else ():
        to_foe = min(geometry.distance(seeker.at, foe.at) for foe in prey) / geometry.scale
        to_friend = min((geometry.distance(seeker.at, ship.at) / geometry.scale for ship in friends), default=1000)
        if to_foe <= CLEARANCE + 1 and to_friend >= to_foe + CLEARANCE:
            woken.append(seeker.tag)
    return woken


def _screen(view: View, ship: Ship, incoming: Counter[str], foe: Ship | None) -> str | None:
    """The screen that lets the least damage through, counting what each one draws in."""
    fitted = [screen for screen in SCREENS if ship.can_use(screen)]
    if not fitted or foe is None:
        return None
    tables = view.tables

    def damage(screen: str | None) -> float:
        screened, total = replace(ship, screen=screen), 0.0
        for code, count in incoming.items():
            weapon = tables.weapons[code]
            defence = column(weapon, screened)
            # A beam fires all battle long, and a round only once.
            shots = count * (view.rules.rate.beams / 2 if weapon.kind == "beam" else 1)
            total += (
                shots
                * weapon.to_hit[COLUMNS[defence]]
                * hit_worth(tables, weapon, bool(defence) and defence == weapon.halved_by)
            )
        return total

    return min((None, *fitted), key=damage)


def _icms(view: View, incoming: Counter[str]) -> Iterator[str]:
    """ICMs do the same good whenever they are spent, so early, and on the worst that the enemy still has."""
    keep = 0
    weapons = view.tables.weapons
    for code in sorted(incoming, key=lambda code: (-weapons[code].per_icm, -weapons[code].damage.average)):
        if weapons[code].per_icm:
            if keep < 3 * ICMS_A_SHOT:
                yield f"icm {ICMS_A_SHOT} v {code}" + (f" keep {keep}" if keep and code != "S" else "")
            keep += ICMS_A_SHOT * min(2, incoming[code])
