"""Writes the notation for the sayings whose meaning depends on the ship, or on the rest of its sheet."""

import dataclasses
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from engine.advice import menus, when
from engine.advice.plain.meaning import RANKINGS, CannotObey, Heard
from engine.common.refusal import Refusal
from engine.model.orders import (
    Cover,
    Fire,
    Goto,
    HoldRange,
    Icm,
    Intercept,
    LaunchSeeker,
    Orbit,
    Order,
    Raise,
    Relative,
    Repair,
)
from engine.model.ships import Ship
from engine.model.tables import SCREENS, SEEKER
from engine.orders.describe import to_come
from engine.orders.entries import entry_of
from engine.orders.merging import with_orders
from engine.rules.standing_orders import orders_of

MENUS = menus.MENUS | when.MENUS
# Beams take any target while theirs is out of reach, unless the order has a `when`.
NO_OTHER_TARGET = "when range >= 0"


class IfIdle(str):
    """A goal that is only for a ship with no other goal and no plot."""


class Instead(str):
    """An order that takes the place of the ship's last one in this sheet, and adds to it."""


def picked(menu: str, key: str) -> Callable[[Heard], list[str]]:
    """Means what the panel's pick does, about any enemy that the words name."""

    def write(heard: Heard) -> list[str]:
        view, craft = heard.view, heard.craft
        if heard.mentioned or heard.has("ENEMY", *RANKINGS):
            aimed = [*view.own.orders.get(craft.tag, ()), Fire(targets=(heard.enemy,))]
            view = with_orders(view, view.own.orders | {craft.tag: aimed})
        try:
            return menus.sheet_for(MENUS[menu], view, [craft.tag], key).partition(": ")[2].split("; ")
        except Refusal:
            raise CannotObey(f"that is not open to {craft.tag} now.") from None

    return write


def fire(heard: Heard) -> list[str]:
    if [term.word for each in heard.found.values() for term in each] == ["weapons"]:
        # In `repair the hull, weapons next`, they are a job.
        return bare_system(dataclasses.replace(heard, found={"SYSTEM": heard.found["everything"]}))
    if heard.value("SIGN") not in (None, "<="):
        raise Refusal("Give the most to fire, as in: at most 2 torpedoes")
    enemies = sorted(heard.found.get("ENEMY", ()), key=lambda term: term.start)
    if heard.has("WEAPONS") and len(enemies) > 1 and enemies[-1].pause == "and" and not heard.has("NUMBER", "first"):
        # A weapon's mounts are shared among the targets of its orders.
        each = (dataclasses.replace(heard, found=heard.found | {"ENEMY": [enemy]}) for enemy in enemies)
        return [order for one in each for order in fire(one)]
    targets = f" at {' else '.join(heard.targets)}" if heard.targets else ""
    limits = f" aim {heard.value('SYSTEM')}" if heard.has("SYSTEM") else ""
    weapons = heard.weapons
    if heard.has("rest") and targets and not weapons:
        return [f"everything else{targets}{limits}"]
    orders = [f"{weapon}{targets}{limits}{_rounds(heard, weapon)}" for weapon in weapons or ["fire"]]
    if not heard.has("only") or heard.has("NUMBER"):
        return orders
    if not weapons:
        return [f"{order} {NO_OTHER_TARGET}" for order in orders] if enemies else orders
    if enemies and heard.found["WEAPONS"][0].start < heard.found["only"][0].start:
        raise Refusal("That could mean no other weapon or no other target. Say: only lasers at S1, or: lasers at S1")
    return [*orders, *(f"hold {code}" for code in heard.fitted if code not in weapons)]


def fire_only(heard: Heard) -> list[str]:
    return fire(dataclasses.replace(heard, found={"WEAPONS": heard.found["WEAPONS"], "only": heard.found["except"]}))


def _rounds(heard: Heard, weapon: str) -> str:
    """A fire order stands, so one for two rounds keeps all but two."""
    count, craft = heard.value("NUMBER"), heard.craft
    if count is None or not isinstance(craft, Ship):
        return ""
    mounts = craft.systems(weapon)
    if count == len(mounts) and all(mount.rounds is None for mount in mounts):
        return ""
    if not 0 < count <= (aboard := sum(mount.rounds or 0 for mount in mounts)):
        raise CannotObey(f"{craft.tag} cannot count out {count} shots of its {heard.view.tables.name(weapon)}.")
    is_salvo = count > 1 and not heard.has("SIGN") and heard.view.rules.launchers.allows(count)
    return f" keep {aboard - count} salvo {count}" if is_salvo else f" keep {aboard - count}"


def attack(heard: Heard) -> list[str]:
    if heard.has("WEAPONS"):
        return fire(heard)
    if not (heard.has("at will") or heard.targets):
        heard.mentioned = heard.enemy
    return [*fire(heard), *(IfIdle(f"intercept {target}") for target in heard.targets[:1])]


def fire_the_rest(heard: Heard) -> list[str]:
    held = hold(heard)
    del heard.found["WEAPONS"]
    return [*fire(heard), *held]


def hold(heard: Heard) -> list[str]:
    follows_icms = heard.earlier and isinstance(heard.earlier[-1], Icm)
    if follows_icms and heard.found.keys() - {"against"} in ({"not", "WEAPONS"}, {"ignore", "WEAPONS"}):
        # In `ICMs against torpedoes, not rockets`, the rockets are the enemy's.
        return [f"icm 0 v {code}" for code in heard.value("WEAPONS")]
    if heard.has("ignore", "against"):
        raise Refusal("Say what is not to be used, as in: hold rockets, or: no ICMs against rockets")
    return [f"hold {weapon}" for weapon in heard.weapons or ["fire"]]


def keep_back(heard: Heard) -> list[str]:
    rounds, last = heard.value("NUMBER") or 1, heard.earlier[-1] if heard.earlier else None
    if isinstance(last, Icm) and not heard.has("WEAPONS"):
        return [Instead(f"{last.text} keep {rounds}")]
    if heard.has("icm"):
        usual = icms(dataclasses.replace(heard, found={"icm": heard.found["icm"]}))
        return [f"{order} keep {rounds}" for order in usual]
    if isinstance(last, Fire) and last.weapon and not (last.hold or heard.has("WEAPONS")):
        return [Instead(replace(last, keep=rounds).rewritten().text)]
    if not heard.has("WEAPONS"):
        return [f"keep {rounds}"]
    heard.found.pop("NUMBER", None)
    heard.found.pop("SIGN", None)
    return [f"{order} keep {rounds}" for order in fire(heard)]


def aim(heard: Heard) -> list[str]:
    if heard.value("SYSTEM") in ("weapons", "screens"):
        raise Refusal("Name the one to aim at, as in: aim at its laser battery")
    if heard.found["SYSTEM"][0].word == "mine":
        raise Refusal("Name your ship, or say: drop a mine")
    if heard.value("SYSTEM") == "fire":
        raise Refusal("To put a fire out, say: repair fire")
    return fire(heard) if heard.has("ENEMY", "WEAPONS") else [f"aim {heard.value('SYSTEM')}"]


def close(heard: Heard) -> list[str]:
    if heard.value("SIGN") in (">", ">=") or heard.lead("NUMBER") == "by":
        raise Refusal("Give the range to close to, as in: close to range 5")
    distance = heard.value("NUMBER")
    if heard.found.keys() == {"keep", "alongside"} and not heard.mentioned:
        if heard.earlier and isinstance(heard.earlier[-1], Relative):
            return []
        raise Refusal("Say which ship to keep alongside.")
    if heard.has("alongside") and distance is None:
        distance = heard.view.geometry.scale
    elif heard.has("WEAPONS"):
        distance = _reach(heard)
    return [f"intercept {heard.ship}" + ("" if distance is None else f" at {distance}")]


def _reach(heard: Heard) -> int:
    return min(heard.view.tables.weapons[code].range for code in heard.weapons) * heard.view.geometry.scale


def keep_range(heard: Heard) -> list[str]:
    if heard.value("SIGN") in ("<", "<="):
        return close(heard)
    if heard.found.keys() <= {"keep", "NUMBER"} and not heard.mentioned:
        raise Refusal("Say whether that is a speed or a range, as in: speed 4, or: keep range 4")
    figures = [term.ideas["NUMBER"] for term in heard.found.get("NUMBER", ())]
    if len(figures) == 2:
        return [f"hold range {sum(figures) // 2} from {heard.ship}"]
    if heard.has("WEAPONS") and (heard.has("away") or heard.value("SIGN")):
        reach = max(heard.view.tables.weapons[code].range for code in heard.value("WEAPONS"))
        return [f"hold range {reach * heard.view.geometry.scale + 1} from {heard.enemy}"]
    distance = heard.value("NUMBER") if heard.has("NUMBER") else _reach(heard)
    if heard.value("SIGN") == ">":
        distance += 1
    return [f"hold range {distance} from {heard.ship}"]


def rush(heard: Heard) -> list[str]:
    """The helm already closes as fast as it can while still braking in time."""
    return [f"intercept {heard.enemy}"]


def run(heard: Heard) -> list[str]:
    return rush(heard) if heard.has("ENEMY", "foe", *RANKINGS) and not heard.has("from", "away") else ["flee"]


def flee(heard: Heard) -> list[str]:
    """In `break off and rejoin Pelor`, the second order says where to."""
    is_a_start = heard.found["flee"][0].word.startswith(("break", "fall", "pull", "back", "disengage"))
    has_a_place = {"FRIEND", "PLANET", "orbit"} & set(heard.later) and "ENEMY" not in heard.later
    return [] if is_a_start and has_a_place else ["flee"]


def fall_back(heard: Heard) -> list[str]:
    if heard.lead("FRIEND") not in ("to", "toward", "towards", "on"):
        raise Refusal(f"Say who is to run, as in: {heard.friend} flee")
    return [f"follow {heard.friend}"]


def back_off(heard: Heard) -> list[str]:
    if heard.lead("NUMBER") != "to" and not heard.has("range"):
        raise Refusal("Give the range to keep, as in: back off to range 8")
    return keep_range(heard)


def no_closer(heard: Heard) -> list[str]:
    if heard.value("SIGN") not in ("<", "<="):
        return [f"intercept {heard.enemy} at {heard.value('NUMBER')}"]
    distance = heard.value("NUMBER") + (1 if heard.value("SIGN") == "<=" else 0)
    return [f"hold range {distance} from {heard.enemy}"]


def follow(heard: Heard) -> list[str]:
    return [f"follow {heard.enemy if heard.has('ENEMY', 'foe', *RANKINGS) or heard.mentioned else heard.friend}"]


def drop_mask(heard: Heard) -> list[str]:
    if heard.has("down") and "lay" in heard.found["down"][0].ideas and not getattr(heard.craft, "masked", False):
        return ["mask"]
    raise Refusal("A masking screen lasts until its ship turns or changes speed. To release one, say: mask")


def lower_screen(heard: Heard) -> list[str]:
    """To do without one screen leaves another that is ordered up."""
    raised = {order.screen for order in orders_of(heard.view, heard.craft, Raise) if order.screen and not order.trigger}
    return [] if heard.has("SCREEN") and raised - {heard.value("SCREEN")} else ["lower screens"]


def stay(heard: Heard) -> list[str]:
    """A goal that goes somewhere stays there by itself."""
    has_goal = heard.earlier and isinstance(heard.earlier[-1], Goto | HoldRange | Intercept | Orbit)
    return [] if has_goal else ["stop"]


def protect(heard: Heard) -> list[str]:
    friend, craft = heard.friend, heard.craft
    orders = [f"screen {friend} from {heard.enemy}" if heard.view.enemies else f"follow {friend}"]
    return [*orders, f"cover {friend}"] if isinstance(craft, Ship) and craft.systems("ICM") else orders


def orbit(heard: Heard) -> list[str]:
    view, named = heard.view, heard.value("PLANET")
    planets = [planet for planet in view.planets if planet.gravity]
    ruler, at = view.ruler, heard.craft.at
    if named and len(planets) > 1 and not ruler:
        raise Refusal("With guessed ranges, say only: orbit. The ship takes the nearest planet.")
    if named and planets and ruler and named != min(planets, key=lambda each: ruler.distance(at, each.at)):
        raise CannotObey(f"{heard.craft.tag} can orbit only the nearest planet. Go to a place near {named.name} first.")
    return ["orbit"]


def raise_screen(heard: Heard) -> list[str]:
    craft = heard.craft
    fitted = [code for code in SCREENS if isinstance(craft, Ship) and craft.systems(code)]
    if len(fitted) == 1:
        return [f"raise {fitted[0]}"]
    names = " or the ".join(map(heard.view.tables.name, fitted))
    if fitted:
        raise Refusal(f"{craft.tag} has one screen up at a time. Say which: the {names}.")
    raise CannotObey(f"{craft.tag} has no proton, electron or stasis screen.")


def icms(heard: Heard) -> list[str]:
    """With no number, it is the usual one."""
    usual = heard.view.tables.defaults.icms
    count = heard.value("NUMBER") if heard.has("NUMBER") else max(usual.values(), default=1)
    is_kept_for = heard.has("hold", "save") and "for" in (heard.lead("WEAPONS"), heard.lead("seeker"))
    if heard.has("not", "hold", "save") and not is_kept_for:
        count = 0
    if not (heard.has("icm") or any(isinstance(order, Icm) for order in heard.earlier)):
        raise Refusal("Say what to use, as in: 2 ICMs against torpedoes")
    # `All ICMs` is a count, but `against all torpedoes` is not.
    is_all = heard.has("all") and heard.found["all"][0].start < heard.found["icm"][0].start
    if (heard.has("full", "most") or is_all) and count and not heard.has("NUMBER") and isinstance(heard.craft, Ship):
        count = sum(launcher.rounds or 0 for launcher in heard.craft.systems("ICM"))
    threats = [*(heard.value("WEAPONS") or ()), *([SEEKER] if heard.has("seeker") else [])]
    if heard.has("WEAPONS") and heard.found["WEAPONS"][0].word.startswith("missile"):
        threats = []
    if heard.has("only") and not (threats or heard.has("NUMBER", "WEAPONS")):
        return without(Cover)(heard)
    others = ["icm 0"] if threats and count and (is_kept_for or heard.has("only")) else []
    kept = next((f" keep {order.keep}" for order in heard.earlier if isinstance(order, Icm) and order.keep), "")
    return others + [f"icm {count} v {code}{kept}" for code in threats] or [f"icm {count}"]


def seeker(heard: Heard) -> list[str]:
    order = f"launch seeker at {heard.enemy}" if heard.view.rules.takes(LaunchSeeker) else "drop seeker"
    if heard.has("ENEMY") and not heard.view.rules.takes(LaunchSeeker):
        raise Refusal("These seekers cannot be aimed: they hunt the nearest ship. Say: drop seeker, and later: wake")
    return repeated(heard, order)


def repeated(heard: Heard, order: str) -> list[str]:
    count = heard.value("NUMBER") if heard.has("NUMBER") else 1
    if count not in range(1, 21):
        raise Refusal("Give a whole number from 1 to 20.")
    return [order for _ in range(count)]


def repair(heard: Heard) -> list[str]:
    """It adds to the repairs that the sheet has just given."""
    terms = sorted([*heard.found.get("SYSTEM", ()), *heard.found.get("WEAPONS", ())], key=lambda term: term.start)
    jobs = [code for term in terms for code in _systems(heard, term.ideas) if code != "DCR"]
    points = heard.value("NUMBER") or heard.value("PERCENT")
    if heard.has("PERCENT") and heard.found["PERCENT"][0].word and isinstance(heard.craft, Ship):
        points = heard.craft.dcr * points // 100
    if not (terms or points):
        return ["clear repairs"]
    if not jobs or (points and len(jobs) > 1):
        raise Refusal("Give each job its points, as in: repair fire 40, drive 30")
    listed = f"{', '.join(jobs)} {points or ''}".strip()
    if heard.earlier and isinstance(heard.earlier[-1], Repair):
        return [Instead(f"{heard.earlier[-1].text}, {listed}")]
    if heard.has("last") and len(terms) == 1:
        raise Refusal("Say what to repair first, as in: repair drive, then hull")
    return [f"repair {listed}"]


def _systems(heard: Heard, ideas: dict[str, Any]) -> list[str]:
    if ideas.get("SYSTEM") == "weapons":
        return heard.fitted
    if ideas.get("SYSTEM") == "screens":
        return [code for code in (*SCREENS, "MS") if isinstance(heard.craft, Ship) and heard.craft.systems(code)]
    if "SYSTEM" in ideas:
        return [ideas["SYSTEM"]]
    return [code for code in ideas["WEAPONS"] if code in heard.fitted] or list(ideas["WEAPONS"])


def bare_system(heard: Heard) -> list[str]:
    """A weapon or a system with no verb goes on from the order before it."""
    last = heard.earlier[-1] if heard.earlier else None
    is_weapon = heard.has("WEAPONS")
    if heard.has("SYSTEM") and heard.found["SYSTEM"][0].word == "fire" and not isinstance(last, Repair):
        raise Refusal("Say what to fire, as in: fire one torpedo, or what to mend, as in: repair fire")
    if isinstance(last, Repair) or (heard.has("NUMBER", "PERCENT") and heard.lead("SYSTEM") and not is_weapon):
        return repair(heard)
    if isinstance(last, Icm) and is_weapon and heard.has("NUMBER"):
        return icms(heard)
    if is_weapon and "SCREEN" in heard.found["WEAPONS"][0].ideas and not heard.mentioned:
        raise Refusal("Say whether to raise that screen or to fire that battery.")
    if not is_weapon and "SCREEN" in heard.found["SYSTEM"][0].ideas:
        return [f"raise {heard.value('SYSTEM')}"]
    if not is_weapon or (isinstance(last, Fire) and last.hold) or isinstance(last, Icm):
        raise Refusal("Say what to do with it: fire, hold, repair or aim at it.")
    return fire(heard)


def second_choice(heard: Heard) -> list[str]:
    last = heard.earlier[-1] if heard.earlier else None
    fires = sum(isinstance(each, Fire) for each in heard.earlier)
    if not (isinstance(last, Fire) and last.targets) or last.when or fires > 1:
        raise Refusal("Give the targets together, as in: fire at S1 or S2")
    return [Instead(replace(last, targets=(*last.targets, heard.enemy)).rewritten().text)]


def spare(heard: Heard) -> list[str]:
    """Fires at every enemy in sight but one, the nearest first."""
    if heard.lead("ENEMY") == "for" and heard.has("save", "hold") and heard.has("WEAPONS"):
        # `Save the torpedoes for Hellion` spares all the others.
        return fire(heard)
    if any(set(order.ships_named()) & set(heard.value("ENEMY")) for order in heard.earlier if isinstance(order, Fire)):
        raise Refusal("Name the ships to fire at, as in: fire at S2 or S3")
    ruler, at = heard.view.ruler, heard.craft.at
    enemies = sorted(heard.view.enemies, key=lambda ship: ruler.distance(at, ship.at) if ruler else 0)
    others = [ship.tag for ship in enemies if ship.tag not in heard.value("ENEMY")]
    last = heard.earlier[-1] if heard.earlier else None
    if heard.has("WEAPONS"):
        # A named target would be fired at whatever the odds, so the usual odds are given too.
        limit = f" at {' else '.join(others)} when odds >= {heard.view.tables.defaults.fair_odds}"
        return [f"{code}{limit}" if others else f"hold {code}" for code in heard.weapons]
    if isinstance(last, Fire) and last.targets and not set(last.targets) & set(heard.value("ENEMY")):
        return []
    order = f"fire at {' else '.join(others)} {NO_OTHER_TARGET}" if others else "hold fire"
    return [Instead(order) if isinstance(last, Fire) and not last.weapon else order]


def without(*records: type[Order]) -> Callable[[Heard], list[str]]:
    """Takes away a ship's orders of some kinds, and gives again the others that `clear` takes with them."""

    def write(heard: Heard) -> list[str]:
        standing = [order for order in to_come(heard.view, heard.craft.tag) if not order.trigger]
        kinds = {entry_of(order).cleared_by for order in standing if isinstance(order, records)}
        kept = [order for order in standing if entry_of(order).cleared_by in kinds and not isinstance(order, records)]
        if any(order.minutes for order in kept):
            raise Refusal(f"Its other orders depend on that one. Use Edit on the panel to change {heard.craft.tag}'s.")
        return [*(f"clear {kind}" for kind in kinds), *(order.text for order in kept)]

    return write


def clear(heard: Heard) -> list[str]:
    kinds = dict.fromkeys(term.ideas["KIND"] for term in heard.found.get("KIND", ()))
    return [f"clear {kind}" for kind in kinds] or ["clear"]
