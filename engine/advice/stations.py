"""The decisions that belong to each crew station, as menus that leave the other stations' orders alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engine.advice import menus
from engine.advice.menus import Menu, Pick, pick_of
from engine.common.text import Labelled, capitalised
from engine.model.events import Odds
from engine.model.orders import (
    Evade,
    Icm,
    Initiative,
    Mask,
    Order,
    Raise,
    Reactor,
    Relative,
    Repair,
    Search,
    Window,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import ENTRIES
from engine.reports.phrases import called, no_shot_words
from engine.rules.combat.odds import assess, chance, unready
from engine.rules.combat.repair import allot
from engine.rules.standing_orders import orders_of

GUN = "gun "  # and then a weapon's code, as a menu's name
WORTH_A_ROUND = 50  # per cent


class Decision(NamedTuple):
    menu: str
    title: str


_COURSE = Decision("move", "Course")
_OFFICERS = {
    "pilot": (_COURSE, Decision("quarry", "Fly against"), Decision("helm", "Evasion and tactics")),
    "astrogator": (_COURSE, Decision("lookout", "Sensors")),
    "engineer": (Decision("repairs", "Repairs"), Decision("systems", "Screens, ICMs and power")),
}


def decisions(view: View, ship: Ship, station: str) -> tuple[Decision, ...]:
    """Lists a station's menus, the chief one first."""
    if station in _OFFICERS:
        return _OFFICERS[station]
    mounts = (gunner.mount for gunner in ship.crew.gunners if gunner.name == ship.crew.names[station])
    codes = (ship.weapons[mount].code for mount in mounts)
    return tuple(Decision(GUN + code, f"{capitalised(view.tables.name(code))}: target") for code in codes)


def outlook(view: View, ship: Ship, station: str) -> list[str]:
    """Returns what a station needs to know that the ship's readout does not say."""
    if station != "engineer":
        return []
    plan = ", ".join(f"{view.tables.name(job)} {points}%" for job, points in allot(view, ship))
    return [Labelled(f"Repairs (DCR {ship.dcr})", f"{plan or 'nothing needs any'}.")]


def menu_named(name: str) -> Menu:
    return partial(_gun, name.removeprefix(GUN)) if name.startswith(GUN) else _MENUS[name]


def _orders_menu(kinds: Sequence[type[Order]], view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    choices = (choice for kind in kinds for choice in ENTRIES[kind].choices(view, crafts))
    return (pick_of(choice) for choice in choices if choice.section == "doctrine")


def _quarry(view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    """With one enemy there is nothing to choose."""
    enemies = {ship.tag for ship in view.enemies}
    for pick in menus.targets(view, crafts) if len(enemies) > 1 else ():
        if pick.key in enemies:
            yield pick._replace(write=partial(_fly_against, pick.key, enemies))


def _fly_against(tag: str, enemies: set[str], view: View, craft: Craft) -> list[str]:
    goals = (goal for goal in orders_of(view, craft, Relative) if goal.target in enemies and not goal.trigger)
    return [goal.redirected(goal.target, tag).text for goal in goals] or [f"intercept {tag}"]


def _gun(code: str, view: View, crafts: Sequence[Craft]) -> Iterator[Pick]:
    def pick(key: str, label: str, hint: str, order: str) -> Pick:
        return Pick(key, label, hint, lambda view, craft: [order])

    ship = crafts[0]
    if not isinstance(ship, Ship):
        return
    for target in menus.targets(view, crafts):
        if view.craft(target.key):
            hint = f"{_odds_now(view, ship, code, target.key)}{target.hint}"
            yield pick(target.key, target.label, hint, f"{code} at {target.key}")
        elif target.key in view.own.sightings:
            yield pick(target.key, called(view, target.key), target.hint, f"{code} at {target.key}")
    yield pick("*", "Best target", "Whichever is the best shot at the time", f"fire {code}")
    if view.ruler and view.tables.weapons[code].kind == "rocket":
        hint = f"The best target, once the odds reach {WORTH_A_ROUND}%"
        yield pick("*wait", "Wait for a good shot", hint, f"fire {code} when odds >= {WORTH_A_ROUND}")
    yield pick("*hold", "Hold fire", "This weapon fires nothing until told to", f"hold {code}")


def _odds_now(view: View, ship: Ship, code: str, tag: str) -> str:
    """Odds would give the range away where it is guessed (D13)."""
    target = view.craft(tag)
    mounts = [mount for mount, system in enumerate(ship.weapons) if system.code == code]
    if not (view.ruler and target and mounts):
        return ""
    found = [unready(view, ship, mount) or assess(view, ship, mount, target) for mount in mounts]
    if chances := [chance(view.tables, odds) for odds in found if isinstance(odds, Odds)]:
        return f"{max(chances)}% now. "
    return next(f"{capitalised(no_shot_words(each))}. " for each in found if not isinstance(each, Odds))


_MENUS: dict[str, Menu] = {
    "quarry": _quarry,
    "helm": partial(_orders_menu, (Evade, Mask, Initiative)),
    "lookout": partial(_orders_menu, (Search, Window)),
    "repairs": partial(_orders_menu, (Repair,)),
    "systems": partial(_orders_menu, (Raise, Icm, Reactor)),
}
