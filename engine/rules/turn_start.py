"""The steps that open a turn: free set-ups, reinforcements, and who moves first."""

from collections.abc import Iterator, Sequence
from itertools import count

from engine.model.battle import Arrival, Battle
from engine.model.events import Arrived
from engine.model.notes import Code
from engine.model.orders import Initiative, Place, SetUp, Sow
from engine.model.ships import Ship
from engine.rules.combat.mines import lay
from engine.rules.endings import sides_left
from engine.rules.movement.docks import carry_along
from engine.rules.parts import Rules
from engine.rules.play import Play
from engine.rules.prompts import ask
from engine.rules.standing_orders import active_order, orders_of
from engine.space.geometry import Geometry, Point


def place_forces(play: Play) -> None:
    battle = play.battle
    for ship in play.present() if battle.zones else ():
        for order in orders_of(play.view(ship.side), ship, SetUp):
            play.strike_off(ship, order)
            if isinstance(order, Sow):
                lay(play, ship, order.weapon, order.at)
            elif isinstance(order, Place):
                speed = play.geometry.range((0, 0), play.rules.movement.drift(ship))
                ship.at, ship.orbit, ship.docked_at = order.at, None, None
                ship.facing = ship.facing if order.facing is None else order.facing
                set_speed(play.rules, ship, speed if order.speed is None else order.speed)
                play.tell(Arrived(ship.tag, ship.at))
                carry_along(battle.ships.values(), ship)
    battle.zones = {}


def set_speed(rules: Rules, ship: Ship, speed: int) -> None:
    rules.movement.set_drift(ship, rules.geometry.ahead((0, 0), ship.facing, speed))


def open_turn(play: Play) -> None:
    battle = play.battle
    battle.early_stops = 0
    arriving = []
    for secrets in battle.secrets.values():
        secrets.warned = {}
    for tag, arrival in list(battle.arrivals.items()):
        called = arrival.after and not battle.ships[arrival.after].fighting
        if battle.ships[tag].fate != "due":
            del battle.arrivals[tag]
        elif called or (arrival.turn or battle.turn + 1) <= battle.turn:
            arriving.append(battle.ships[tag])
    for ship in arriving:
        _arrive(play, ship, battle.arrivals.pop(ship.tag), [*play.present(), *arriving])
    for ship in play.present():
        for weapon in ship.weapons:
            weapon.shots = 0


def roll_for_first_move(play: Play) -> None:
    """A scenario may leave it to the dice which side moves first, once and for all."""
    battle = play.battle
    if battle.dice_for_first_move:
        battle.dice_for_first_move = False
        _put(battle, _roll_off(play, "the first move", "first-move-won"), first=True)


def _arrive(play: Play, ship: Ship, arrival: Arrival, company: Sequence[Ship]) -> None:
    if arrival.clock is not None:
        come_in(play.battle, play.rules, ship, arrival, company)
        if errand := play.battle.errands.get(ship.tag):
            errand.start = ship.at
    for each in (ship, *carry_along(play.battle.ships.values(), ship)):
        each.fate = "present"
        play.tell(Arrived(each.tag, each.at))


def come_in(battle: Battle, rules: Rules, ship: Ship, arrival: Arrival, company: Sequence[Ship]) -> None:
    """Puts a ship at its clock position, facing inward and abreast of any already there (D14).

    Its `company` is every ship that is present or arriving.
    """
    geometry, marks = rules.geometry, [battle.ships[tag] for tag in arrival.of]
    mark = next((other for other in marks if other.fate == "present"), marks[0])
    distance = _longest_beam(battle, company) * geometry.scale if arrival.extreme else arrival.range
    bearing = _course(rules, mark) + 30 * (arrival.clock or 0)
    centre = geometry.at_range(mark.at, bearing, distance)
    others = [other for other in battle.ships.values() if other.fate == "present" and other is not ship]
    # Fighters that come in together keep together, as a flight does (D13).
    wing = ship.side if ship.design.kind == "fighter" else None
    taken = [other.at for other in others if not (other.side == wing and other.design.kind == "fighter")]
    occupied = set(taken)

    def is_free(at: Point) -> bool:
        return (
            at not in occupied
            and all(geometry.distance(at, planet.at) > geometry.well for planet in battle.planets)
            and all(geometry.distance(at, other) >= geometry.scale - 0.01 for other in taken)
        )

    speed = geometry.range((0, 0), rules.movement.drift(ship))
    ship.at = next(filter(is_free, _line_abreast(geometry, centre, bearing)))
    ship.facing = geometry.nearest_facing(bearing + 180)
    set_speed(rules, ship, speed)


def _course(rules: Rules, ship: Ship) -> float:
    """The way that a ship is going, or its bow if it is at rest."""
    return rules.geometry.angle((0, 0), ship.velocity) if any(ship.velocity) else ship.facing


def _longest_beam(battle: Battle, ships: Sequence[Ship]) -> int:
    """Returns what the scenarios call extreme range. Where no ship has a beam, any weapon counts."""
    weapons = [battle.tables.weapons[gun.code] for ship in ships for gun in ship.weapons]
    beams = [weapon for weapon in weapons if weapon.kind == "beam"]
    return max([1, *(weapon.range for weapon in beams or weapons)])


def _line_abreast(geometry: Geometry, centre: Point, bearing: float) -> Iterator[Point]:
    """Gives the centre, and then the places ever further to its right and left."""
    yield centre
    for places in count(1):
        yield geometry.ahead(centre, bearing + 90, places * geometry.scale)
        yield geometry.ahead(centre, bearing + 90, -places * geometry.scale)


def roll_initiative(play: Play) -> None:
    """On turn 1 the winner can have no standing order yet, so it is asked at every pace."""
    battle = play.battle
    battle.initiative = _roll_off(play, "the initiative", "initiative-won")
    if battle.pace == "live" or battle.turn == 1:
        ask(play, "initiative", [battle.initiative])


def choose_first_or_last(play: Play) -> None:
    """With no order the winner goes last, and so sees the enemy's move."""
    if winner := play.battle.initiative:
        view = play.view(winner)
        order = next(filter(None, (active_order(view, ship, Initiative) for ship in view.friends)), None)
        first = bool(order and order.first)
        _put(play.battle, winner, first=first)
        play.announce("moves-first" if first else "moves-last", side=winner)


def _put(battle: Battle, side: str, *, first: bool) -> None:
    others = [other for other in battle.sides if other != side]
    battle.order_of_play = [side, *others] if first else [*others, side]


def _roll_off(play: Play, prize: str, won: Code) -> str:
    """Each side rolls a d10, and ties roll again (D2). The prize is part of the dice's keys."""
    present, left = {ship.side for ship in play.present() if ship.fighting}, sides_left(play.battle)
    sides, attempt = [side for side in left if side in present] or left or play.battle.sides, 0
    while len(sides) > 1:
        attempt += 1
        rolls = {side: play.roll(10, play.key(side, f"{prize} {attempt}")) for side in sides}
        sides = [side for side in sides if rolls[side] == max(rolls.values())]
        if len(sides) == 1:
            play.announce(won, side=sides[0], rolls=list(rolls.items()))
    return sides[0]
