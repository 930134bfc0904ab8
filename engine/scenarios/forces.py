"""One ship of a scenario: its record, and where and when it starts."""

import re
from collections.abc import Mapping, Sequence

from engine.common.refusal import Refusal, quote, suggest
from engine.common.user_input import fold, pick
from engine.model.battle import Arrival, Battle, Errand
from engine.model.condition import apply_condition
from engine.model.orders import Window
from engine.model.ship_classes import ShipClass
from engine.model.ships import Ship, commission
from engine.orders.grammar import vocabulary
from engine.rules.kinematics.gravity import well_of
from engine.rules.movement.docks import no_berth, ride_with
from engine.rules.movement.planets import start_orbit
from engine.rules.parts import Rules
from engine.rules.turn_start import come_in, set_speed
from engine.scenarios.format import ShipEntry
from engine.scenarios.units import Units


def make_ship(battle: Battle, rules: Rules, entry: ShipEntry, side: str, classes: Mapping[str, ShipClass]) -> Ship:
    # A later spelling wins, so that a scenario's own `Frigate` replaces the stock `frigate`.
    names = {name: name for name in {fold(name): name for name in classes}.values()}
    class_name = entry.class_name if names.get(entry.class_name) else pick(entry.class_name, names, "ship class")
    classes[class_name].check(class_name, battle.tables)
    tag = entry.tag.strip().upper()
    ship = commission(tag, " ".join((entry.name or "").split()) or tag, side, class_name, classes[class_name])
    ship.holds_course, ship.reloads = entry.holds_course, entry.reloads
    rules.launchers.fit(ship, battle.tables)
    rules.power.fit(ship, battle.tables)
    apply_condition(ship, entry.damage)
    if entry.window:
        _check_window(rules, ship)
        ship.window = True
    return ship


def _check_window(rules: Rules, ship: Ship) -> None:
    if ship.design.drive != "ion":
        raise Refusal('Only an ion drive raises a radar window. Give its class drive = "ion", or take window out.')
    if not rules.takes(Window):
        raise Refusal('A radar window needs the sensors option. Add options = ["sensors"], or take window out.')


def keep_window_on(battle: Battle, ship: Ship) -> None:
    """A window stays on only by a standing order, which the ship's captain can change like any other."""
    if ship.window:
        battle.secrets[ship.side].orders[ship.tag] = [Window(on=True, text="window on")]


def check_tag(battle: Battle, ship: Ship) -> None:
    tag = ship.tag
    if not re.fullmatch(r"[A-Z][A-Z0-9]{0,5}", tag):
        raise Refusal(f"A tag is up to six letters and digits, starting with a letter, such as U1; not {quote(tag)}.")
    if re.fullmatch(r"(M|MINS?)[0-9]+", tag) or tag.lower() in vocabulary(battle.tables):
        raise Refusal(f"The tag {tag} would read as part of an order. Choose another, such as U1.")
    if tag in battle.ships:
        raise Refusal(f"Two ships have the tag {tag}. Give each its own.")
    for other in battle.ships.values():
        if other.tag[0] == tag[0]:
            short, long = sorted((ship, other), key=lambda each: len(each.tag))
            if long.tag.startswith(short.tag) and long.tag[len(short.tag) :].isalpha() and short.systems("S"):
                raise Refusal(f"The tag {long.tag} would read as a seeker of {short.tag}. Choose another.")


def tag_of(battle: Battle, typed: str) -> str:
    if (tag := typed.strip().upper()) not in battle.ships:
        raise Refusal(f"There is no ship tagged {quote(typed)}. {suggest(typed, battle.ships)}")
    return tag


def comes_later(battle: Battle, entry: ShipEntry) -> bool:
    return entry.after is not None or (entry.turn or 0) > battle.turn


def position(
    battle: Battle, units: Units, ship: Ship, entry: ShipEntry, company: Sequence[Ship], speed: int | None = None
) -> None:
    """`company` is the ships that are there from the start. `speed` replaces that of any ship under way."""
    if sum(key is not None for key in (entry.at, entry.clock, entry.aboard)) != 1:
        raise Refusal('Give it one of at = [0, 0], clock = 8 or aboard = "U1".')
    if entry.aboard:
        _put_aboard(battle, ship, entry)
        return
    _set_motion(units, ship, entry, speed)
    arrival = Arrival(entry.turn, entry.after and tag_of(battle, entry.after), entry.clock)
    later = comes_later(battle, entry)
    if entry.at is not None:
        ship.at = units.place(entry.at)
        _check_place(battle, units.played, ship, entry)
    else:
        arrival.of = tuple(tag_of(battle, typed) for typed in entry.of)
        if not arrival.of or ship.tag in arrival.of or entry.orbit or entry.facing is not None:
            raise Refusal('A clock position needs of = ["U1"], naming another ship, and takes no facing or orbit.')
        arrival.range, arrival.extreme = units.length(entry.range or 0), entry.range is None
        come_in(battle, units.played, ship, arrival, [*company, ship])
    if arrival.after == ship.tag:
        raise Refusal("A ship cannot arrive after itself.")
    ship.fate = "due" if later else "present"
    if later:
        battle.arrivals[ship.tag] = arrival


def give_errand(battle: Battle, units: Units, ship: Ship, entry: ShipEntry) -> None:
    """It comes after every ship has its place. An evacuation's distance counts from the base, or from its planet."""
    if entry.safe_after is None:
        if entry.evacuates:
            raise Refusal("A ship that evacuates needs safe_after too: how far it must then get.")
        return
    errand = battle.errands[ship.tag] = Errand(ship.at, units.length(entry.safe_after))
    if entry.evacuates:
        base = battle.ships[tag_of(battle, entry.evacuates.base)]
        if why := no_berth(battle, ship, base):
            raise Refusal(f"It cannot evacuate {base.tag}: {why}.")
        errand.start = battle.planets[base.orbit.planet].at if base.orbit else base.at
        errand.base, errand.turns_left, errand.docked = base.tag, entry.evacuates.turns, ship.docked_at == base.tag


def _put_aboard(battle: Battle, ship: Ship, entry: ShipEntry) -> None:
    base = battle.ships[tag_of(battle, entry.aboard or "")]
    if entry.turn or entry.after or entry.speed or entry.velocity or entry.orbit or entry.facing is not None:
        raise Refusal("A ship aboard another moves and arrives with it. Take out its own motion and turn.")
    if why := no_berth(battle, ship, base):
        raise Refusal(f"It cannot start aboard: {why}.")
    ship.docked_at, ship.docked_in, ship.fate = base.tag, battle.turn, base.fate
    ride_with(ship, base)


def _set_motion(units: Units, ship: Ship, entry: ShipEntry, speed: int | None) -> None:
    rules = units.played
    if entry.velocity is not None and entry.speed is not None:
        raise Refusal("Give it a velocity or a speed, not both.")
    if entry.facing is not None:
        ship.facing = units.facing(entry.facing)
    if entry.velocity:
        drift = units.velocity(entry.velocity)
        if speed is not None and any(drift):
            drift = rules.geometry.ahead((0, 0), rules.geometry.angle((0, 0), drift), speed)
        rules.movement.set_drift(ship, drift)
    elif entry.speed:
        set_speed(rules, ship, units.speed(entry.speed) if speed is None else speed)


def _check_place(battle: Battle, rules: Rules, ship: Ship, entry: ShipEntry) -> None:
    geometry = rules.geometry
    for planet in battle.planets:
        if geometry.distance(ship.at, planet.at) <= geometry.close:
            raise Refusal(f"It starts inside {planet.name}. Move it further out.")
    if entry.orbit:
        planet_index = pick(entry.orbit, {planet.name: index for index, planet in enumerate(battle.planets)}, "planet")
        if well_of(geometry, [battle.planets[planet_index]], ship.at) is None:
            raise Refusal(f"To orbit {entry.orbit} it must start in the gravity well, next to the planet.")
        start_orbit(geometry, battle.planets, planet_index, ship, ship.facing)
