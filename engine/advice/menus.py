"""The manoeuvres, targets and doctrines that a captain can pick, each as the orders that it stands for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engine.advice.sheets import Clerk, leaders, sheet_of
from engine.common.refusal import Refusal
from engine.model.orders import Fire, Goal, Order, Relative, Repair
from engine.model.ships import Craft, Ship
from engine.model.tables import SCREENS
from engine.model.view import View
from engine.reports.phrases import called, offset
from engine.rules.combat.repair import jobs
from engine.rules.movement.manoeuvres import steering
from engine.rules.standing_orders import orders_of
from engine.space.geometry import Point

NEAREST_FRIENDS = 3
MOST_REPAIRS = 6
GOTO = "goto"  # the one pick that needs a place typed in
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
    crafts, clerk = leaders(view, tags), Clerk(view)
    picks = menu(view, crafts) if crafts else ()
    return [pick for pick in picks if any(_orders(clerk, pick, craft) for craft in crafts)]


def sheet_for(menu: Menu, view: View, tags: Sequence[str], key: str) -> str:
    crafts, clerk = leaders(view, tags), Clerk(view)
    for pick in menu(view, crafts) if crafts else ():
        if pick.key == key and (sheet := sheet_of({craft.tag: _orders(clerk, pick, craft) for craft in crafts})):
            return sheet
    raise Refusal("That choice is no longer open to those ships. Pick another.")


def goto_sheet(view: View, tags: Sequence[str], place: Point) -> str:
    """The ships that the menu could stop are sent to a place instead."""
    return sheet_for(manoeuvres, view, tags, GOTO).replace(": stop", f": goto {view.geometry.place(place)}")


def _orders(clerk: Clerk, pick: Pick, craft: Craft) -> list[str]:
    texts = pick.write(clerk.view, craft)
    if not (texts and clerk.can_obey(craft, texts[0])):
        return []
    return [text for text in texts if clerk.can_obey(craft, text)]


def _fixed(*texts: str) -> Writer:
    """`{}` stands for the ship's target."""

    def write(view: View, craft: Craft) -> list[str]:
        if not any("{}" in text for text in texts):
            return list(texts)
        target = target_of(view, craft)
        return [text.format(target) for text in texts] if target else []

    return write


def _plain(label: str, text: str, hint: str) -> Pick:
    return Pick(text.partition(";")[0], label, hint, _fixed(*text.split("; ")))


def _stands(order: Order) -> bool:
    return not (order.trigger or order.minutes or order.after is not None)


def _enemies(view: View) -> dict[str, Point]:
    """Where each enemy ship is, or was last seen."""
    lost = {tag: seen.at for tag, seen in view.own.sightings.items() if tag not in view.ships}
    return lost | {ship.tag: ship.at for ship in view.enemies}


def target_of(view: View, craft: Craft) -> str | None:
    """The enemy ship that it was told to fire at or to fly by, or else the nearest."""
    enemies = _enemies(view)
    named = [tag for order in reversed(orders_of(view, craft, Fire)) if _stands(order) for tag in order.targets]
    named += [goal.target for goal in orders_of(view, craft, Relative) if _stands(goal)]
    named += filter(None, [view.own.targets.get(craft.tag)])
    return next((tag for tag in named if tag in enemies), None) or min(
        enemies, key=lambda tag: (tag not in view.ships, view.geometry.distance(craft.at, enemies[tag])), default=None
    )


def manoeuvres(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Goals. A whole fleet's attack leaves out its unarmed ships, and nothing else launches its docked ones."""
    alone = len(crafts) == 1
    armed = {craft.tag for craft in crafts if alone or not isinstance(craft, Ship) or craft.weapons}
    flying = {craft.tag for craft in crafts if alone or not (isinstance(craft, Ship) and craft.docked_at)}
    for picks, takers in ((_attacks(view), armed), (_courses(view, crafts), flying)):
        yield from (pick._replace(write=partial(_as_goal, pick.write, takers)) for pick in picks)


def _as_goal(write: Writer, takers: set[str], view: View, craft: Craft) -> list[str]:
    """It drops any plot, which would otherwise be flown first."""
    texts = write(view, craft) if craft.tag in takers else []
    return [*texts, "clear plot"] if texts and steering(view, craft) else texts


def _attacks(view: View) -> Iterator[Pick]:
    yield _plain("Close in", "intercept {}", "Fly to where every weapon reaches the target")
    yield Pick("stand off", "Stand off", "Keep the target at long beam range", _stand_off)
    yield _plain("Point-blank", f"intercept {{}} at {view.geometry.scale}", "Get right alongside the target")
    yield _plain("Face the target", "face {}", "Keep the bow guns on it")


def _courses(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    yield _plain("Match course", "match {}", "Fly the target's course and speed")
    if not view.rules.guessed_ranges:
        yield Pick(GOTO, "Go to a place…", "Type a place from the map's edges; it stops there", _fixed("stop"))
    yield _plain("Stop", "stop", "Brake to a halt")
    yield _plain("Coast", "coast", "No thrust and no turns")
    yield _plain("Coast until contact", "coast until contact", "Coast, and be Ready until contact at once")
    yield _plain("Orbit", "orbit", "Circle the nearest planet")
    yield _plain("Flee", "flee", "Run, and leave the battle once well clear")
    friends = [ship for ship in view.friends if not ship.docked_at]
    friends.sort(key=lambda ship: view.geometry.distance(crafts[0].at, ship.at))
    for base in friends:
        if base.design.bays or base.design.kind == "station":
            yield _plain(f"Dock at {called(view, base.tag)}", f"dock {base.tag}", "Shelter and rearm there")
    for friend in _others(friends, crafts):
        name = called(view, friend.tag)
        yield _plain(f"Follow {name}", f"follow {friend.tag}", "Keep station on it")
        yield _plain(f"Screen {name}", f"screen {friend.tag} from {{}}; cover {friend.tag}", "Guard it from the target")


def _others(friends: list[Ship], crafts: Sequence[Craft]) -> list[Ship]:
    """For one ship, its nearest friends; for a fleet, its largest."""
    if len(crafts) == 1:
        return [ship for ship in friends if ship is not crafts[0]][:NEAREST_FRIENDS]
    return sorted(friends, key=lambda ship: -ship.design.hull)[:NEAREST_FRIENDS]


def _weapons(view: View, craft: Craft, kind: str) -> list[str]:
    mounts = craft.weapons if isinstance(craft, Ship) else []
    codes = (mount.code for mount in mounts if not mount.out and mount.rounds != 0)
    return [code for code in dict.fromkeys(codes) if view.tables.weapons[code].kind == kind]


def _stand_off(view: View, craft: Craft) -> list[str]:
    ranges = {code: weapon.range for code, weapon in view.tables.weapons.items()}
    reach = min((ranges[code] for code in _weapons(view, craft, "beam")), default=max(ranges.values()))
    return _fixed(f"hold range {round(reach * STAND_OFF * view.geometry.scale)} from {{}}")(view, craft)


def targets(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Enemy ships, the nearest first, and then any seekers that can be shot."""
    here, places = crafts[0].at, _enemies(view)
    yield Pick("*", "Gunners' choice", "Each weapon takes its best shot", partial(_retarget, None))
    seekers = {tag: seeker.at for tag, seeker in view.seekers.items() if seeker.side != view.side}
    for group in (places, seekers):
        # An order by range would give it away (D13).
        gaps = {tag: 0 if view.rules.guessed_ranges else view.geometry.distance(here, at) for tag, at in group.items()}
        for tag in sorted(group, key=gaps.__getitem__):
            where = offset(view, here, group[tag]) + (f" of {crafts[0].tag}" if len(crafts) > 1 else "")
            yield Pick(tag, called(view, tag), f"{_what(view, tag)}, {where}", partial(_retarget, tag))


def _what(view: View, tag: str) -> str:
    if ship := view.ships.get(tag):
        return f"{ship.class_name}, hull {ship.hull}/{ship.design.hull}"
    return "seeker" if tag in view.seekers else f"{view.own.sightings[tag].class_name}, last seen"


def _retarget(tag: str | None, view: View, craft: Craft) -> list[str]:
    """A new target takes over the ship's goal and its weapons' own orders, which keep their limits."""
    aim, texts = f" at {tag}" if tag else "", []
    if isinstance(craft, Ship) and craft.weapons:
        standing = {order.weapon: order for order in reversed(orders_of(view, craft, Fire)) if _stands(order)}
        general = standing.pop(None, None)
        texts.append(f"fire{aim}{_limits(general) if general and not general.hold else ''}")
        texts += [order.text if order.hold else f"{code}{aim}{_limits(order)}" for code, order in standing.items()]
    enemies = _enemies(view)
    for goal in orders_of(view, craft, Goal) if tag in enemies else ():
        if _stands(goal) and (old := next((word for word in goal.text.split() if word in enemies), None)):
            texts.append(" ".join(str(tag) if word == old else word for word in goal.text.split()))
    return texts


def _limits(order: Fire) -> str:
    aim = f" at {' else '.join(order.targets)}" if order.targets else ""
    return order.text.removeprefix(f"{order.weapon or 'fire'}{aim}")


def _fire(view: View, craft: Craft) -> str:
    """The ship's general fire order with no limits: at the targets that it has been given."""
    named = [order.targets for order in orders_of(view, craft, Fire) if _stands(order) and order.targets]
    return f"fire at {' else '.join(named[-1])}" if named else "fire"


def _doctrine(*texts: str, rockets: str = "") -> Writer:
    """Replaces the limits on fire, the triggers and the stress limit, and keeps the target."""

    def write(view: View, craft: Craft) -> list[str]:
        each = [rockets.replace("*", code) for code in _weapons(view, craft, "rocket") if rockets]
        aimed = [order for text in each for order in _fixed(text)(view, craft)]
        stress = [] if any(text.startswith("stress") for text in texts) else [f"stress {view.tables.defaults.stress}"]
        orders = ["clear fire", "clear triggers", _fire(view, craft), *aimed, *texts, *stress]
        return orders if isinstance(craft, Ship) else []

    return write


def _open_fire(view: View, craft: Craft, *, rockets: bool) -> list[str]:
    held = [] if rockets else [f"hold {code}" for code in _weapons(view, craft, "rocket")]
    return [_fire(view, craft), *held] if rockets or held else []


BEAMS_ONLY = Pick("beams", "Beams only", "Save the rockets and torpedoes", partial(_open_fire, rockets=False))
OPEN_FIRE = Pick("fire", "Open fire", "Beams freely, and ammunition at fair odds", partial(_open_fire, rockets=True))
HOLD_FIRE = _plain("Hold fire", "hold fire", "Fire nothing until told to")
FIRST = _plain("Move first", "first", "When you win the initiative")
LAST = _plain("Move last", "last", "When you win the initiative, see the enemy's move first")


def doctrines(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """Three whole doctrines, and then single orders, which add to what stands."""
    yield Pick("standard", "Standard", "Ammunition at fair odds; fight to the end", _doctrine())
    yield Pick(
        "aggressive",
        "Aggressive",
        "Ammunition at any odds; risk 30% break-up",
        _doctrine("stress 30", rockets="* at {}"),
    )
    yield Pick(
        "cautious",
        "Cautious",
        "Keep a round back; evade; flee under 40% hull",
        _doctrine("keep 1", "evade if risk >= 30", "stress 0", "if hull < 40% then flee"),
    )
    yield from (OPEN_FIRE, BEAMS_ONLY, HOLD_FIRE)
    yield from _repairs(view, crafts)
    yield _plain("Launch fighters", "launch fighters", "Give them a manoeuvre too")
    yield _plain("Launch a seeker", "launch seeker at {}", "One, at the target")
    yield _plain("Wake seekers", "wake", "They hunt the nearest ship of any side")
    for screen in SCREENS:
        yield _plain(f"Raise the {view.tables.name(screen)}", f"raise {screen}", "One screen is up at a time")
    if any(isinstance(craft, Ship) and set(craft.defences) & set(SCREENS) for craft in crafts):
        yield _plain("Lower screens", "lower screens", "A screen draws some weapons in")
    yield _plain("Masking screen", "mask", "Blunts lasers both ways, until you manoeuvre")
    yield _plain("Evade when attacked", "evade if risk >= 30", "Fighters and scouts dodge, and lose some control")
    yield _plain("Shoot seekers first", "shoot seekers first", "Beams take seekers before ships")
    yield from _icms(4, 0)
    yield _plain("Aim for drives", "aim drive", f"Cripples, at {view.tables.combat.aimed_shot} off the odds")
    yield from (FIRST, LAST)
    yield _plain("Search by eye", "search", "Look for hidden ships each turn")
    for switch, hint in (("window", "A radar window hides an ion ship"), ("reactor", "A running reactor can be seen")):
        yield from (_plain(f"Turn the {switch} {state}", f"{switch} {state}", hint) for state in ("on", "off"))
    yield _plain("Clear all orders", "clear", "Back to coasting and firing at will")


def _repairs(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """What is broken now, the worst first."""
    waiting = dict.fromkeys(job for craft in crafts if isinstance(craft, Ship) for job in jobs(craft))
    for job in list(waiting)[:MOST_REPAIRS]:
        label = f"Repair first: {view.tables.name(job)}"
        yield Pick(f"repair {job}", label, "Ahead of all else, until you change it", partial(_repair, job))
    if any(orders_of(view, craft, Repair) for craft in crafts):
        yield _plain("Repair the worst first", "clear repairs", "Leave it to the crew")


def _repair(job: str, view: View, craft: Craft) -> list[str]:
    return [f"repair {job}"] if isinstance(craft, Ship) and job in jobs(craft) else []


def _icms(*counts: int) -> Iterator[Pick]:
    for count in counts:
        label = f"{count or 'No'} ICM{'s' * (count != 1)}"
        yield _plain(label, f"icm {count}", "Against each torpedo, rocket, mine or seeker")


def answers(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """To the question that live pace has stopped for."""
    if view.side not in view.awaited:
        return
    if view.asking == "initiative":
        yield from (FIRST, LAST)
    elif view.asking == "defence":
        yield from _icms(0, 1, 2, 4)
        yield _plain("Evade", "evade", "")
    elif view.asking.endswith("fire"):
        yield from (OPEN_FIRE, BEAMS_ONLY, HOLD_FIRE)


MENUS: dict[str, Menu] = {"move": manoeuvres, "target": targets, "doctrine": doctrines, "answer": answers}
