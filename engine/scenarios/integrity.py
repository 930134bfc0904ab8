"""Checks that a battle from a file holds together. The referee never makes one that does not, but a file can."""

from collections.abc import Iterator

import msgspec

from engine.common.integrity import leaves, unknown
from engine.common.refusal import Refusal, quote
from engine.model.battle import Battle
from engine.model.ships import Craft, Ship
from engine.model.tables import DEFENCES, FAULTS, SCREENS
from engine.rules.endings import last_possible_turn
from engine.rules.parts import Rules
from engine.rulesets.limits import MOST_SHIPS, MOST_SIDES
from engine.rulesets.registry import OPTIONS, RULE_SETS, stored_rules
from engine.scenarios.sides import relation_faults
from engine.space.geometry import FARTHEST, FASTEST

LONGEST_NAME, LONGEST_TITLE, LONGEST_BRIEFING, LONGEST_TAG, LAST_TURN = 200, 80, 1500, 12, 500
# Play can carry a ship well past where, and how fast, a scenario may start it.
FARTHEST_IN_PLAY, FASTEST_IN_PLAY = 100 * FARTHEST, 20 * FASTEST


def first_fault(battle: Battle) -> str | None:
    """Returns what is wrong with the battle, by name."""
    return next(_faults(battle), None)


def _faults(battle: Battle) -> Iterator[str]:
    """Each check may rely on those before it, since only the first fault is asked for."""
    yield from unknown("rule set", [battle.rules], RULE_SETS)
    yield from unknown("option", battle.options, OPTIONS)
    for option in battle.options:
        if battle.rules not in OPTIONS[option].fits:
            yield f"{option} does not fit {battle.rules}"
    try:
        rules = stored_rules(battle.rules, battle.options)
    except Refusal as refusal:
        yield str(refusal)
        return
    yield from _sizes(battle)
    yield from _sequence(battle, rules)
    yield from relation_faults(battle.relations, battle.sides)
    yield from _references(battle)
    dormant = [each for secrets in battle.secrets.values() for each in secrets.dormant.items()]
    for tag, craft in (*battle.ships.items(), *battle.seekers.items(), *dormant):
        yield from (f"{tag[:LONGEST_TAG]} has {fault}" for fault in _craft_faults(battle, rules, tag, craft))
    yield from _docking_circles(battle)


def _sizes(battle: Battle) -> Iterator[str]:
    if not 2 <= len(set(battle.sides)) == len(battle.sides) <= MOST_SIDES:
        yield f"it needs 2 to {MOST_SIDES} different sides"
    if len(battle.ships) > MOST_SHIPS:
        yield f"it has over {MOST_SHIPS} ships"
    if not all(0 < len(name) <= LONGEST_TITLE for name in (battle.title, *battle.sides)):
        yield "its title or a side's name is empty or too long"
    if len(battle.briefing) > LONGEST_BRIEFING:
        yield "its briefing is too long"
    plain = msgspec.to_builtins(battle) | {"briefing": "", "secrets": ""}
    for name in leaves(plain):
        if isinstance(name, str) and len(name) > LONGEST_NAME:
            yield f"the name {quote(name)} is too long"


def _sequence(battle: Battle, rules: Rules) -> Iterator[str]:
    if not (1 <= battle.turn <= last_possible_turn(battle) and 1 <= battle.turn_limit <= LAST_TURN):
        yield f"turn {battle.turn} of {battle.turn_limit} is impossible"
    if not 0 <= battle.round < rules.timing.rounds(battle.sides):
        yield "its place in the turn is impossible"
    yield from unknown("step", [battle.step], rules.places)
    fleets = {ship.side for ship in battle.ships.values()}
    for what, sides in {"order of play": battle.order_of_play, "orders": battle.secrets, "ships": fleets}.items():
        if sorted(sides) != sorted(battle.sides):
            yield f"the sides of its {what} are not the battle's"
    named = [
        *battle.awaited,
        *battle.conceded,
        *battle.zones,
        battle.initiative,
        *(battle.result.winners if battle.result else ()),
    ]
    yield from unknown("side", [*named, *(condition.side for condition in battle.victory)], battle.sides)


def _references(battle: Battle) -> Iterator[str]:
    shots = [*battle.volley, *(hit.shot for hit in battle.hits)]
    tags: list[str | None] = [*battle.arrivals, *battle.errands, *(shot.firer for shot in shots)]
    for arrival in battle.arrivals.values():
        tags += [arrival.after, *arrival.of]
    for condition in battle.victory:
        tags += [*condition.destroy, *condition.save, *condition.save_any, *condition.among]
        tags += [*condition.escape, *condition.stop]
    tags += [errand.base for errand in battle.errands.values()]
    for secrets in battle.secrets.values():
        tags += [mine.launcher for mine in secrets.mines]
        tags += [seeker.launcher for seeker in (*secrets.dormant.values(), *battle.seekers.values())]
    yield from unknown("ship", tags, battle.ships)
    yield from unknown("weapon", [shot.weapon for shot in shots], battle.tables.weapons)


def _craft_faults(battle: Battle, rules: Rules, tag: str, craft: Craft) -> Iterator[str]:
    if tag != craft.tag or not tag.isalnum() or len(tag) > LONGEST_TAG:
        yield "a bad tag"
    yield from unknown("side", [craft.side], battle.sides)
    if any(abs(part) > FARTHEST_IN_PLAY for place in (craft.at, *craft.track) for part in place):
        yield "an impossible place"
    if craft.facing not in range(0, 360, rules.geometry.facing_step):
        yield "an impossible facing"
    if not 0 <= craft.speed <= FASTEST_IN_PLAY or any(abs(part) > FASTEST_IN_PLAY for part in craft.velocity):
        yield "an impossible speed"
    if min(craft.thrust_used, craft.turns_used, craft.adf, craft.mr) < 0 or max(craft.adf, craft.mr) > 10:
        yield "an impossible ADF or MR"
    if isinstance(craft, Ship):
        yield from _ship_faults(battle, craft)


def _ship_faults(battle: Battle, ship: Ship) -> Iterator[str]:
    if not 0 <= ship.hull <= ship.design.hull:
        yield f"hull {ship.hull} of {ship.design.hull}"
    yield from unknown("weapon", [mount.code for mount in ship.weapons], battle.tables.weapons)
    yield from unknown("defence", [*ship.defences, *(system.code for system in ship.defences.values())], DEFENCES)
    yield from unknown("screen", [ship.screen], SCREENS)
    yield from unknown("fault", ship.faults, FAULTS)
    yield from unknown("base", [ship.docked_at], battle.ships)
    yield from unknown("destroyer", [ship.killed_by], battle.ships)
    if ship.orbit and ship.orbit.planet not in range(len(battle.planets)):
        yield "an orbit round no planet"
    if any(gunner.mount not in range(len(ship.weapons)) for gunner in ship.crew.gunners):
        yield "a gunner at no weapon"
    if ship.ledger and ship.ledger.draw < 1:
        yield "engines that draw no power"


def _docking_circles(battle: Battle) -> Iterator[str]:
    for ship in battle.ships.values():
        seen, base = {ship.tag}, ship.docked_at
        while base and base not in seen:
            seen.add(base)
            base = battle.ships[base].docked_at
        if base:
            yield f"{base} is docked at itself, or at a ship that it carries"
