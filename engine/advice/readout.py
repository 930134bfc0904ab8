"""What the order panel says of the chosen ships: their state, their target, and what their plan should bring."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.advice.menus import target_of, weapons_of
from engine.advice.preview import Preview, fire_words
from engine.common.text import Labelled, count, listing
from engine.model.events import Fired, Odds
from engine.model.orders import Intercept
from engine.model.ships import Ship
from engine.model.view import View
from engine.reports.phrases import called, offset, offset_from
from engine.reports.status import course, stance, troubles
from engine.rules.combat.odds import assess, chance, unready
from engine.rules.standing_orders import orders_of

MOST_LISTED = 4
MOST_NAMED = 3
LONG_SHOT = 25  # per cent


class Readout(NamedTuple):
    state: list[str]
    prospects: list[str]


def readout(plan: Preview, tags: Sequence[str]) -> Readout:
    view = plan.start
    ships = [view.ships[tag] for tag in tags if tag in view.ships]
    if not ships:
        return Readout(
            [Labelled(seeker.tag, f"{course(view, seeker)}.") for seeker in filter(None, map(view.craft, tags))], []
        )
    shots = [event for event in plan.events if isinstance(event, Fired)]
    drawn = [shot for shot in shots if shot.target in tags]
    state = list(_one_ship(view, ships[0]) if len(ships) == 1 else _fleet(view, ships, drawn))
    if view.asking == "set-up":
        return Readout(state, [])
    prospects = list(_target(view, ships))
    # Who would fire at whom gives the ranges away (D13).
    if not (view.ruler and view.enemies):
        return Readout(state, prospects)
    fired = fire_words(view, [shot for shot in shots if shot.tag in tags])
    if not (fired or drawn):
        prospects.append("This plan brings no fire either way.")
    else:
        prospects.append(Labelled("Will fire", f"{fired or 'nothing'}."))
        prospects.append(Labelled("Will draw", f"{_fire_drawn(view, drawn, len(ships) > 1)}."))
    if _only_long_shots(view, ships, shots):
        prospects.append("Close in stops where beams just reach. Point-blank would bring better odds, both ways.")
    return Readout(state, prospects)


def _only_long_shots(view: View, ships: list[Ship], shots: list[Fired]) -> bool:
    """With no rockets left to bring into range, Close in can trade hopeless shots until the turn limit."""
    tags = {ship.tag for ship in ships}
    best = max((shot.chance for shot in shots if shot.tag in tags), default=100)
    has_rockets = any(weapons_of(view, ship, "rocket") for ship in ships)
    closes_in = any(goal.range is None for ship in ships for goal in orders_of(view, ship, Intercept))
    return best <= LONG_SHOT and closes_in and not has_rockets


def _one_ship(view: View, ship: Ship) -> Iterator[str]:
    words = [_hull([ship]), course(view, ship), *stance(view, ship)]
    yield Labelled(called(view, ship.tag), f"{', '.join(words)}.")
    yield from _ammunition(view, [ship])
    if damage := troubles(view, ship):
        yield Labelled("Damage", f"{', '.join(damage)}.")


def _fleet(view: View, ships: list[Ship], drawn: list[Fired]) -> Iterator[str]:
    """A large fleet lists only the ships that most need a look: the worst hurt, and then the most shot at."""
    listed = ships
    if len(ships) > MOST_LISTED:
        shots = Counter(shot.target for shot in drawn)
        hurt = [ship for ship in ships if ship.hull < ship.design.hull or troubles(view, ship)]
        listed = sorted(hurt, key=lambda ship: (ship.hull / ship.design.hull, -shots[ship.tag]))[:MOST_NAMED]
        damaged = f"{len(hurt)} damaged" if hurt else "no damage"
        yield Labelled(count(len(ships), "ship"), f"{_hull(ships)}, {_speeds(view, ships)}, {damaged}.")
    for ship in listed:
        motion = f"docked at {ship.docked_at}" if ship.docked_at else _speeds(view, [ship])
        yield Labelled(f"{ship.tag} {ship.class_name}", f"{', '.join([_hull([ship]), motion, *troubles(view, ship)])}.")
    yield from _ammunition(view, ships)


def _hull(ships: list[Ship]) -> str:
    return f"hull {sum(ship.hull for ship in ships)}/{sum(ship.design.hull for ship in ships)}"


def _speeds(view: View, ships: list[Ship]) -> str:
    speeds = [round(view.ruler.distance((0, 0), view.drift(ship))) if view.ruler else ship.speed for ship in ships]
    return f"speed {min(speeds)}" if min(speeds) == max(speeds) else f"speed {min(speeds)} to {max(speeds)}"


def _ammunition(view: View, ships: list[Ship]) -> Iterator[str]:
    left: Counter[str] = Counter()
    for ship in ships:
        for system in (*ship.weapons, *ship.defences.values()):
            if system.full is not None and not system.out:
                left[system.code] += view.rounds(ship, system) or 0
    if left:
        yield Labelled("Ammo", ", ".join(f"{code} {rounds}" for code, rounds in left.items()) + ".")


def _target(view: View, ships: list[Ship]) -> Iterator[str]:
    """Tells of the target that most of the ships share, as the nearest of them sees it."""
    targets = {ship.tag: target_of(view, ship) for ship in ships if ship.weapons}
    shared = Counter(tag for tag in targets.values() if tag in view.ships)
    if not shared:
        return
    target = view.ships[shared.most_common(1)[0][0]]
    firers = [ship for ship in ships if targets.get(ship.tag) == target.tag]
    if ruler := view.ruler:
        firers.sort(key=lambda ship: ruler.distance(ship.at, target.at))
    where = offset_from(view, firers[0], target.at) if len(ships) > 1 else offset(view, firers[0].at, target.at)
    others = " Some ships have other targets." if len(shared) > 1 else ""
    yield Labelled(f"Target {called(view, target.tag)}", f"{_hull([target])}, {where}.{others}")
    if view.ruler:
        yield Labelled("Odds now" if len(firers) == 1 else "Best odds now", f"{_odds(view, firers, target)}.")


def _odds(view: View, ships: list[Ship], target: Ship) -> str:
    best: dict[str, int] = {}
    for ship in ships:
        for mount, system in enumerate(ship.weapons):
            odds = unready(view, ship, mount) or assess(view, ship, mount, target)
            if isinstance(odds, Odds):
                best[system.code] = max(best.get(system.code, 0), chance(view.tables, odds))
    if best:
        return ", ".join(f"{code} {percent}%" for code, percent in best.items())
    reach = max(ship.reach(view.tables) for ship in ships) * view.geometry.scale
    if reach and view.ruler and view.ruler.range(ships[0].at, target.at) > reach:
        return f"no shot beyond {view.ruler.length(reach)}"
    return "no weapon bears"


def _fire_drawn(view: View, shots: list[Fired], several: bool) -> str:
    if not shots:
        return "no fire"
    firers = listing(dict.fromkeys(shot.tag for shot in shots), MOST_NAMED)
    hits = round(sum(shot.chance for shot in shots) / 100)
    words = f"{count(len(shots), 'shot')} from {firers}, " + (
        f"about {count(hits, 'hit')}" if hits else "likely to miss"
    )
    heavy = Counter(shot.weapon for shot in shots if view.tables.weapons[shot.weapon].kind != "beam")
    if heavy:
        words += ", with " + ", ".join(f"{code} ×{number}" for code, number in heavy.items())
    if several:
        words += f"; most at {Counter(shot.target for shot in shots).most_common(1)[0][0]}"
    return words
