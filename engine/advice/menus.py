"""The manoeuvres, targets and doctrines that a captain can pick, each as the orders that it stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from engine.advice.sheets import OrderChecker, leaders, sheet_of
from engine.common.refusal import Refusal
from engine.model.orders import Fire, Order, Relative
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import ENTRIES, checks
from engine.orders.entries.base import Choice
from engine.orders.entries.goals import GOTO
from engine.reports.phrases import called, offset, offset_from
from engine.rules.movement.manoeuvres import steering
from engine.rules.standing_orders import orders_of
from engine.space.geometry import Point

NEAREST_FRIENDS = 3
STAND_OFF = 0.8  # of the shortest beam's range

Writer = Callable[[View, Craft], list[str]]


class Pick(NamedTuple):
    """A ship takes it if it can obey the first order, and then takes whichever of the rest it can."""

    key: str
    label: str
    hint: str
    write: Writer


Menu = Callable[[View, Sequence[Craft]], Iterator[Pick]]


def offered(menu: Menu, view: View, tags: Sequence[str]) -> list[Pick]:
    crafts, checker = leaders(view, tags), OrderChecker(view)
    picks = menu(view, crafts) if crafts else ()
    return [pick for pick in picks if any(_takes(checker, craft, pick.write(view, craft)) for craft in crafts)]


def sheet_for(menu: Menu, view: View, tags: Sequence[str], key: str) -> str:
    crafts, checker = leaders(view, tags), OrderChecker(view)
    for pick in menu(view, crafts) if crafts else ():
        if pick.key == key and (sheet := sheet_of({craft.tag: _orders(checker, pick, craft) for craft in crafts})):
            return sheet
    raise Refusal("That choice is no longer open to those ships. Pick another.")


def goto_sheet(view: View, tags: Sequence[str], place: Point) -> str:
    return sheet_for(partial(manoeuvres, place=place), view, tags, GOTO)


def _orders(checker: OrderChecker, pick: Pick, craft: Craft) -> list[str]:
    texts = pick.write(checker.view, craft)
    return [text for text in texts if checker.can_obey(craft, text)] if _takes(checker, craft, texts) else []


def _takes(checker: OrderChecker, craft: Craft, texts: list[str]) -> bool:
    return bool(texts) and checker.can_obey(craft, texts[0])


def filled(texts: Sequence[str], view: View, craft: Craft) -> list[str]:
    """Fills in the blanks that depend on the ship. It has no such orders if it has no target."""
    if not any("{}" in text for text in texts):
        return list(texts)
    target = target_of(view, craft)
    return [text.replace("{}", target).format(stand_off=_stand_off(view, craft)) for text in texts] if target else []


def _choices(view: View, crafts: Sequence[Craft]) -> dict[str, list[Choice]]:
    """Returns the menu lines of all the orders' entries, by section."""
    choices = [choice for entry in ENTRIES.values() for choice in entry.choices(view, crafts)]
    sections: dict[str, list[Choice]] = defaultdict(list)
    for choice in sorted(choices, key=lambda choice: choice.rank):
        sections[choice.section].append(choice)
    return sections


def pick_of(choice: Choice) -> Pick:
    texts = choice.orders.split("; ")

    def write(view: View, craft: Craft) -> list[str]:
        return filled(texts, view, craft) if choice.takers is None or craft.tag in choice.takers else []

    return Pick(choice.key or texts[0], choice.label, choice.hint, write)


def _stands(order: Order) -> bool:
    return not (order.trigger or order.minutes or order.after is not None)


def _enemies(view: View) -> dict[str, Point]:
    """Returns where each enemy ship is, or was last seen."""
    lost = {seen.tag: seen.at for seen in view.enemies_last_seen}
    return lost | {ship.tag: ship.at for ship in view.enemies}


def target_of(view: View, craft: Craft) -> str | None:
    """Returns the enemy ship that it was told to fire at or to fly by, or else the nearest."""
    enemies = _enemies(view)
    named = [tag for order in reversed(orders_of(view, craft, Fire)) if _stands(order) for tag in order.targets]
    named += [goal.target for goal in orders_of(view, craft, Relative) if _stands(goal)]
    named += filter(None, [view.own.targets.get(craft.tag)])
    return next((tag for tag in named if tag in enemies), None) or min(
        enemies, key=lambda tag: (tag not in view.ships, view.geometry.distance(craft.at, enemies[tag])), default=None
    )


def manoeuvres(view: View, crafts: Sequence[Craft], place: Point = (0, 0)) -> Iterator[Pick]:
    """Lists the goals. A whole fleet's attack leaves out its unarmed ships, and nothing else launches docked ones."""
    alone = len(crafts) == 1
    armed = {craft.tag for craft in crafts if alone or not isinstance(craft, Ship) or craft.weapons}
    flying = {craft.tag for craft in crafts if alone or not (isinstance(craft, Ship) and craft.docked_at)}
    sections = _choices(view, crafts)
    for choices, takers in ((sections["attack"], armed), (_courses(view, crafts, sections, place), flying)):
        for pick in map(pick_of, choices):
            yield pick._replace(write=partial(_as_goal, pick.write, takers))


def _as_goal(write: Writer, takers: set[str], view: View, craft: Craft) -> list[str]:
    """A goal from the menu drops any plot, which would otherwise be flown first."""
    texts = write(view, craft) if craft.tag in takers else []
    return [*texts, "clear plot"] if texts and steering(view, craft) else texts


def _courses(view: View, crafts: Sequence[Craft], sections: dict[str, list[Choice]], place: Point) -> Iterator[Choice]:
    for choice in sections["course"]:
        yield choice._replace(orders=choice.orders.replace("{place}", view.geometry.place(place)))
    friends = [ship for ship in view.friends_and_allies if not ship.docked_at]
    friends.sort(key=lambda ship: view.geometry.distance(crafts[0].at, ship.at))
    bases = [ship for ship in friends if ship.design.bays or ship.design.kind == "station"]
    bases += [ship for ship in view.neutrals if ship.surrendered]
    for section, ships in (("base", bases), ("friend", _others(friends, crafts))):
        for ship, choice in product(ships, sections[section]):
            label = choice.label.format(friend=called(view, ship.tag))
            yield choice._replace(label=label, orders=choice.orders.replace("{friend}", ship.tag))


def _others(friends: list[Ship], crafts: Sequence[Craft]) -> list[Ship]:
    """One ship is offered its nearest friends, and a fleet its largest ships."""
    if len(crafts) == 1:
        return [ship for ship in friends if ship is not crafts[0]][:NEAREST_FRIENDS]
    return sorted(friends, key=lambda ship: -ship.design.hull)[:NEAREST_FRIENDS]


def weapons_of(view: View, craft: Craft, kind: str) -> list[str]:
    mounts = craft.weapons if isinstance(craft, Ship) else []
    codes = (mount.code for mount in mounts if not mount.out and mount.rounds != 0)
    return [code for code in dict.fromkeys(codes) if view.tables.weapons[code].kind == kind]


def _stand_off(view: View, craft: Craft) -> int:
    ranges = {code: weapon.range for code, weapon in view.tables.weapons.items()}
    reach = min((ranges[code] for code in weapons_of(view, craft, "beam")), default=max(ranges.values()))
    return round(reach * STAND_OFF * view.geometry.scale)


def targets(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Lists enemy ships, the nearest first, then any seekers that can be shot, and last the neutrals."""
    here, places = crafts[0].at, _enemies(view)
    yield Pick("*", "Gunners' choice", "Each weapon takes its best shot", partial(_retarget, None))
    seekers = {tag: seeker.at for tag, seeker in view.seekers.items() if view.is_enemy(seeker)}
    for group in (places, seekers, {ship.tag: ship.at for ship in view.neutrals}):
        # An order by range would give it away (D13).
        gaps = {tag: view.ruler.distance(here, at) if view.ruler else 0 for tag, at in group.items()}
        for tag in sorted(group, key=gaps.__getitem__):
            where = offset_from(view, crafts[0], group[tag]) if len(crafts) > 1 else offset(view, here, group[tag])
            yield Pick(
                tag,
                called(view, tag) + checks.unless_enemy(view, tag),
                f"{_what(view, tag)}, {where}",
                partial(_retarget, tag),
            )


def _what(view: View, tag: str) -> str:
    if ship := view.ships.get(tag):
        return f"{ship.class_name}, hull {ship.hull}/{ship.design.hull}"
    return "seeker" if tag in view.seekers else f"{view.own.sightings[tag].class_name}, last seen"


def _retarget(tag: str | None, view: View, craft: Craft) -> list[str]:
    """A new target takes over the ship's goal and its weapons' own orders, which keep their limits."""
    orders: list[Order] = []
    if isinstance(craft, Ship) and craft.weapons:
        standing = {order.weapon: order for order in reversed(orders_of(view, craft, Fire)) if _stands(order)}
        general = replace(standing.pop(None, Fire()), hold=False)
        for fire in (general, *standing.values()):
            orders.append(fire if fire.hold else replace(fire, targets=(tag,) if tag else ()).rewritten())
    enemies = _enemies(view)
    if tag in enemies:
        for goal in filter(_stands, orders_of(view, craft, Relative)):
            if old := next((named for named in goal.ships_named() if named in enemies), None):
                orders.append(goal.redirected(old, tag))
    # A new fire order would otherwise end the wait for a later minute.
    waits = [fire.minutes for fire in orders_of(view, craft, Fire) if fire.hold and not (fire.weapon or fire.trigger)]
    held = [f"m{first}-{last} hold fire" for first, last in filter(None, waits)] if orders else []
    return [*(order.text for order in orders), *held]


def general_fire(view: View, craft: Craft) -> str:
    """Writes the ship's general fire order, with no limits, at the targets that it has been given."""
    named = [order.targets for order in orders_of(view, craft, Fire) if _stands(order) and order.targets]
    return Fire(targets=named[-1] if named else ()).rewritten().text


def _doctrine(*texts: str, sets_stress: bool = False, rockets_at_any_odds: bool = False) -> Writer:
    """A doctrine replaces the limits on fire, the triggers and the stress limit, and keeps the target."""

    def write(view: View, craft: Craft) -> list[str]:
        if not isinstance(craft, Ship):
            return []
        rockets = weapons_of(view, craft, "rocket") if rockets_at_any_odds else []
        # Any `when` sets fair odds aside, and it outlasts the target. Odds cannot be tested where ranges are guessed.
        always = "when odds > 0" if view.ruler else "when hull > 0"
        aimed = filled([f"{code} at {{}} {always}" for code in rockets], view, craft)
        aimed = aimed or [f"{code} {always}" for code in rockets]
        limit = [] if sets_stress else [f"stress {view.tables.defaults.stress}"]
        return ["clear fire", "clear triggers", general_fire(view, craft), *aimed, *texts, *limit]

    return write


def _open_fire(view: View, craft: Craft, *, rockets: bool) -> list[str]:
    held = [] if rockets else [f"hold {code}" for code in weapons_of(view, craft, "rocket")]
    return [general_fire(view, craft), *held] if rockets or held else []


BEAMS_ONLY = Pick("beams", "Beams only", "Save the rockets and torpedoes", partial(_open_fire, rockets=False))
OPEN_FIRE = Pick("fire", "Open fire", "Beams freely, and ammunition at fair odds", partial(_open_fire, rockets=True))


def doctrines(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Lists three whole doctrines, and then single orders, which add to what stands."""
    yield Pick("standard", "Standard", "Ammunition at fair odds; fight to the end", _doctrine())
    yield Pick(
        "aggressive",
        "Aggressive",
        "Ammunition at any odds; risk 30% break-up",
        _doctrine("stress 30", sets_stress=True, rockets_at_any_odds=True),
    )
    yield Pick(
        "cautious",
        "Cautious",
        "Keep a round back; evade; flee under 40% hull",
        _doctrine("keep 1", "evade if risk >= 30", "stress 0", "if hull < 40% then flee", sets_stress=True),
    )
    sections = _choices(view, crafts)
    yield from (OPEN_FIRE, BEAMS_ONLY, *map(pick_of, sections["fire"] + sections["doctrine"]))


def answers(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Lists the answers to the question that live pace has stopped for."""
    if view.side not in view.awaited:
        return
    if view.asking in ("initiative", "defence"):
        yield from map(pick_of, _choices(view, crafts)[view.asking])
    elif view.asking in ("defensive fire", "offensive fire"):
        yield from (OPEN_FIRE, BEAMS_ONLY, *map(pick_of, _choices(view, crafts)["fire"]))


MENUS: dict[str, Menu] = {"move": manoeuvres, "target": targets, "doctrine": doctrines, "answer": answers}
