"""Why an order cannot be given: to anyone under these rules, or to one ship in particular."""

from engine.model import orders as order
from engine.model.orders import Conditions, Order
from engine.model.ships import Craft, Ship
from engine.model.tables import FAULTS
from engine.model.view import View
from engine.rules.combat.defence import can_evade
from engine.rules.combat.mines import aboard
from engine.rules.movement.docks import no_berth

ALWAYS_FITTED = ("hull", "drive", "steering", *FAULTS)


def why_not_allowed(view: View, given: Order) -> str | None:
    return (
        _bad_timing(view, given)
        or _bad_place(view, given)
        or _not_in_this_game(view, given)
        or _bad_condition(view, given)
        or _bad_target(view, given)
    )


def _bad_timing(view: View, given: Order) -> str | None:
    if given.minutes and not view.rules.by_minute:
        return "these rules have no minutes, so leave the prefix out"
    if given.minutes and given.minutes[1] < view.minute:
        return f"that minute has been played; the next is m{view.minute}"
    if (given.trigger or given.minutes) and isinstance(given, order.SetUp | order.Clear):
        return "it cannot wait for a minute or a condition"
    if given.minutes and isinstance(given, order.Repair | order.Search):
        return "that takes a whole turn, so leave the minute out"
    timed_late = given.minutes and given.minutes[0] > 1
    if timed_late and view.rules.screens_by_turn and isinstance(given, order.Raise | order.Mask | order.Wake):
        return "under these rules it is done before minute 1 (G6), so leave the minute out"
    if given.trigger and isinstance(given, order.PlotStep):
        return "a condition can start a goal, such as flee, but not a plot"
    return None


def _bad_place(view: View, given: Order) -> str | None:
    if not isinstance(given, order.Place | order.Sow):
        return None
    zone = view.zones.get(view.side or "")
    if zone is None:
        return "a place is only for a free set-up, before play"
    if view.geometry.distance(given.at, zone.centre) > zone.radius:
        return f"your set-up must be within {zone.radius:g} of {view.geometry.place(zone.centre)}"
    if any(view.geometry.distance(given.at, planet.at) <= view.geometry.close for planet in view.planets):
        return "there is a planet there"
    return None


def _not_in_this_game(view: View, given: Order) -> str | None:
    rules, why = view.rules, None
    match given:
        case order.PlotStep() if not isinstance(given, rules.movement.words):
            why = f"a plot under the {rules.name} rules looks like: {rules.movement.example}"
        case order.Drop(weapon="S") | order.Sow(weapon="S") | order.Wake() if rules.steered_seekers:
            why = "these seekers are launched at a target, as in: launch seeker at S1"
        case order.LaunchSeeker() | order.ShootSeekers() if not rules.steered_seekers:
            why = "these seekers cannot be aimed or shot; use drop seeker, and later wake"
        case order.Initiative() if not rules.initiative:
            why = "these rules have no initiative"
        case order.Window() | order.Search() if not rules.sensors:
            why = "it needs the sensors option"
        case order.Reactor() if not (rules.sensors or rules.ion_power):
            why = "it needs the sensors or ion-power option"
        case order.Gunnery(salvo=int(salvo)) if salvo > 1 and not rules.salvos:
            why = "it needs the salvos option"
        case order.Icm(against=str(code)) if code not in view.tables.weapons or not view.tables.weapons[code].per_icm:
            why = "ICMs stop only torpedoes, rockets, mines and seekers"
        case order.Orbit() if not any(planet.gravity for planet in view.planets):
            why = "there is no planet to orbit"
    return why


def _bad_condition(view: View, given: Order) -> str | None:
    when: Conditions = given.when if isinstance(given, order.Gunnery | order.Evade) else ()
    own = "odds" if isinstance(given, order.Gunnery) else "risk"
    for condition in (*given.trigger, *when):
        if condition.subject in ("odds", "risk") and (
            condition in given.trigger or condition.subject != own or condition.of
        ):
            return "odds belongs to a shot (torpedo when odds >= 50) and risk to evasion (evade if risk >= 30)"
        if view.rules.guessed_ranges and condition.subject in ("range", "odds"):
            return "with guessed ranges nobody may measure before firing"
    return None


def _bad_target(view: View, given: Order) -> str | None:
    enemies: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    match given:
        case order.Fire(targets=targets):
            enemies = targets
        case order.LaunchSeeker(target=target):
            enemies = (target,)
        case order.Screen(target=target, threat=threat):
            enemies, others = (threat,), (target,)
        case order.Relative(target=target) | order.Cover(target=target):
            others = (target,)
    for tag in (*enemies, *others):
        target_ship, craft = view.ships.get(tag), view.craft(tag)
        if target_ship and target_ship.fate not in ("present", "due"):
            return f"{tag} is no longer in the battle"
        if tag in enemies and (target_ship or craft or view.own.sightings[tag]).side == view.side:
            return f"{tag} is on your own side"
        if craft and not target_ship and not (isinstance(given, order.Fire) and view.rules.steered_seekers):
            return f"{tag} is a seeker, and that order needs a ship"
        if isinstance(given, order.Cover | order.Dock) and not (target_ship and target_ship.side == view.side):
            return f"{tag} is not on your side"
    if isinstance(given, order.LaunchSeeker) and (ship := view.ships.get(given.target)) and ship.fate == "due":
        return f"{ship.tag} has not arrived yet"
    return None


def why_cannot_obey(view: View, craft: Craft, given: Order) -> str | None:
    """Why this ship or seeker cannot obey an order that others could."""
    if isinstance(given, order.Clear):
        return None
    if not isinstance(craft, Ship):
        steers = isinstance(given, order.PlotStep | order.Goal) and not isinstance(
            given, order.Drop | order.Dock | order.Orbit
        )
        if steers if view.rules.steered_seekers else isinstance(given, order.Wake) and craft.tag in view.own.dormant:
            return None
        return (
            f"{craft.tag} is a seeker, which can only be {'steered' if view.rules.steered_seekers else 'woken, once'}"
        )
    return _cannot_move(view, craft, given) or _not_fitted(view, craft, given)


def _cannot_move(view: View, ship: Ship, given: Order) -> str | None:
    if isinstance(given, order.Relative | order.Cover) and given.target == ship.tag:
        return f"{ship.tag} cannot do that to itself"
    if ship.fate == "due" and isinstance(given, order.Drop | order.SetUp):
        return f"{ship.tag} has not arrived yet"
    if not isinstance(given, order.PlotStep | order.Goal | order.Place) or isinstance(given, order.Drop | order.Coast):
        return None
    if ship.holds_course:
        return f"{ship.tag} must hold its course and speed in this scenario"
    if ship.design.kind == "station" and not isinstance(given, order.Orbit):
        return f"{ship.tag} is a station, and cannot move"
    if ship.fate == "due" and not isinstance(given, order.Goal):
        return f"{ship.tag} has not arrived yet; give it a goal instead"
    return no_berth(view.friends, ship, view.ships[given.target]) if isinstance(given, order.Dock) else None


def _not_fitted(view: View, ship: Ship, given: Order) -> str | None:
    needs = _systems_needed(given)
    if missing := next((code for code in needs if code not in ALWAYS_FITTED and not ship.systems(code)), None):
        return f"{ship.tag} has no {view.tables.name(missing)}"
    lacks = None
    match given:
        case order.Gunnery() if not ship.weapons:
            lacks = "has no weapons"
        case order.Drop() | order.Sow() | order.LaunchSeeker() if not aboard(view, ship, needs[0]):
            lacks = f"has no {view.tables.name(needs[0])} left to use"
        case order.Mask() if not given.trigger and not ship.can_use("MS"):
            lacks = "cannot release a masking screen now"
        case order.Evade() if not (can_evade(ship) or (ship.small and given.when)):
            lacks = "cannot evade: that takes a fighter or a scout, flying, with MR left"
        case order.LaunchFighters() if not any(_is_fighter_aboard(other, ship) for other in view.ships.values()):
            lacks = "has no fighters aboard"
        case order.Window() if ship.design.drive != "ion":
            lacks = "has no ion drive to raise a radar window"
        case order.Repair(jobs=jobs) if (points := sum(points or 0 for _, points in jobs)) > ship.dcr:
            lacks = f"has a DCR of {ship.dcr}, and those repairs come to {points}"
    return f"{ship.tag} {lacks}" if lacks else None


def _is_fighter_aboard(ship: Ship, base: Ship) -> bool:
    return ship.docked_at == base.tag and ship.design.kind == "fighter" and ship.fate in ("present", "due")


def _systems_needed(given: Order) -> list[str]:
    match given:
        case (
            order.Fire(weapon=str(code))
            | order.Drop(weapon=code)
            | order.Sow(weapon=code)
            | order.Raise(screen=str(code))
        ):
            return [code]
        case order.LaunchSeeker() | order.Wake():
            return ["S"]
        case order.Icm() | order.Cover():
            return ["ICM"]
        case order.Mask():
            return ["MS"]
        case order.Repair(jobs=jobs):
            return [job for job, _ in jobs]
    return []
