"""The only way to change a battle: it takes orders and edits, plays to the next stop, and gives out views."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from engine.common.dice import LOTS, Dice, KeyedDice, Roll
from engine.common.refusal import Refusal
from engine.model.battle import Battle, Pace
from engine.model.condition import ShipChange
from engine.model.events import Event
from engine.model.orders import Coast, Order
from engine.model.relations import Relations
from engine.model.ships import Crew, Ship
from engine.model.view import View, look
from engine.orders.merging import take_sheet
from engine.orders.parsing import read_sheet
from engine.rules import edits, endings
from engine.rules.endings import finish, is_decided, sides_left
from engine.rules.losses import lose
from engine.rules.parts import Rules
from engine.rules.play import Play
from engine.rules.prompts import note_alarms
from engine.rules.surrender import take_surrenders
from engine.rulesets import limits
from engine.rulesets.registry import stored_rules
from engine.space.geometry import Planet


class Played(NamedTuple):
    events: list[Event]
    rolls: list[Roll]


def rules_of(battle: Battle) -> Rules:
    return stored_rules(battle.rules, battle.options)


def view(battle: Battle, side: str | None) -> View:
    return look(battle, rules_of(battle), side)


def lot(battle: Battle, side: str) -> int:
    """A draw for a computer captain's choice at this stop. It has a key of its own, so it tells nothing of any roll."""
    return KeyedDice(battle.secret).roll(f"{battle.turn}.{battle.round + 1} lot of {side}", LOTS)


def give_orders(battle: Battle, side: str, text: str, ships: Collection[str] | None = None) -> list[str]:
    """Merges a sheet into a side's orders, and says what was understood. A refusal changes nothing."""
    if battle.result:
        raise Refusal("The battle is over, so there are no more orders to give.")
    battle.secrets[side].orders, echo = take_sheet(view(battle, side), text, ships)
    return echo


def sides_in_play(battle: Battle) -> list[str]:
    return [side for side in sides_left(battle) if side not in battle.conceded]


def in_contact(battle: Battle, side: str) -> bool:
    """Everyone learns the answer, so only the public's view decides it."""
    return rules_of(battle).detection.in_contact(view(battle, None), side)


def coasts_until_contact(battle: Battle, side: str) -> bool:
    return any(map(_until_contact, battle.secrets[side].orders.values()))


def says_until_contact(battle: Battle, side: str, text: str) -> bool:
    """Whether a sheet that has just been taken holds `coast until contact`, which also makes its sender ready."""
    if not coasts_until_contact(battle, side):
        return False
    return any(_until_contact(section.orders) for section in read_sheet(view(battle, side), text))


def _until_contact(orders: Iterable[Order]) -> bool:
    return any(isinstance(given, Coast) and given.until_contact for given in orders)


def advance(battle: Battle, dice: Dice | None = None) -> Played:
    """Plays until a side is awaited or the battle is over."""
    play = _resume(battle, dice)
    while not (battle.awaited or battle.result):
        _run_step(play)
    return Played(play.events, play.rolls)


def advance_one_step(battle: Battle, dice: Dice | None = None) -> Played:
    play = _resume(battle, dice)
    if not battle.result:
        _run_step(play)
    return Played(play.events, play.rolls)


def concede(battle: Battle, side: str) -> Played:
    play = Play(battle, rules_of(battle))
    battle.conceded.append(side)
    play.announce("conceded", side=side)
    for ship in battle.ships.values():
        if ship.side == side:
            lose(play, ship, "surrendered", "conceded")
    battle.awaited = [other for other in battle.awaited if other != side]
    if is_decided(battle):
        finish(play, "concession")
    else:
        play.rules.detection.scan(play, play.events)
    return Played(play.events, play.rolls)


def end(battle: Battle, ending: Literal["agreement", "called off", "turn limit"]) -> Played:
    play = Play(battle, rules_of(battle))
    finish(play, ending)
    return Played(play.events, play.rolls)


def award(battle: Battle, winner: str | None) -> Played:
    play = Play(battle, rules_of(battle))
    endings.award(play, winner)
    return Played(play.events, play.rolls)


def destroy_ship(battle: Battle, tag: str) -> Played:
    play = Play(battle, rules_of(battle))
    lose(play, battle.ships[tag], "destroyed", "ruling")
    return _after_ruling(play)


def add_planet(battle: Battle, planet: Planet) -> Played:
    """A refusal may leave it added, so the caller must then discard the battle."""
    before, rules = limits.totals(battle), rules_of(battle)
    edits.add_planet(battle, rules, planet)
    limits.check(limits.totals(battle), before)
    return _after_ruling(Play(battle, rules))


def realign(battle: Battle, relations: Relations) -> Played:
    edits.realign(battle, relations)
    return _after_ruling(Play(battle, rules_of(battle)))


def _after_ruling(play: Play) -> Played:
    battle = play.battle
    play.rules.detection.scan(play, play.events)
    # The stop is the referee's doing, so there is no other news to explain it.
    battle.awaited, battle.news = [side for side in battle.awaited if side in sides_left(battle)], None
    endings.end_if_decided(play)
    return Played(play.events, play.rolls)


def edit_ship(battle: Battle, tag: str, change: ShipChange) -> None:
    """Makes a GM's edit. A refusal may leave it half made, so the caller must then discard the battle."""
    before = limits.totals(battle)
    edits.edit(battle, rules_of(battle), battle.ships[tag], change)
    limits.check(limits.totals(battle), before)
    rescan(battle)


def add_ship(battle: Battle, ship: Ship) -> None:
    limits.check(limits.totals(battle, [*battle.ships.values(), ship]), limits.totals(battle))
    battle.ships[ship.tag] = ship
    rescan(battle)


def remove_ship(battle: Battle, tag: str) -> None:
    lose(Play(battle, rules_of(battle)), battle.ships[tag], "disengaged", "removed")
    rescan(battle)


def set_crew(battle: Battle, tag: str, crew: Crew) -> None:
    battle.ships[tag].crew = crew


def rename_crew(battle: Battle, tag: str, old: str, new: str) -> None:
    if ship := battle.ships.get(tag):
        edits.rename_aboard(ship, old, new)


def rename_crew_in(events: Iterable[Event], tag: str, old: str, new: str) -> None:
    edits.rename_in_shots(events, tag, old, new)


def set_pace(battle: Battle, pace: Pace) -> None:
    battle.pace = pace


def set_revision(battle: Battle, revision: int) -> None:
    battle.revision = revision


def replace_secret(battle: Battle, secret: str) -> None:
    """Every later roll follows from the new secret."""
    battle.secret = secret


def rescan(battle: Battle) -> None:
    """Brings the sides' sensors up to date after a change from outside the sequence."""
    rules = rules_of(battle)
    rules.detection.scan(Play(battle, rules), [])


def _resume(battle: Battle, dice: Dice | None) -> Play:
    play = Play(battle, rules_of(battle), dice)
    if battle.awaited:
        battle.awaited, battle.news = [], None
        note_alarms(play)
    return play


def _run_step(play: Play) -> None:
    battle, rules = play.battle, play.rules
    take_surrenders(play)
    if battle.result:
        return
    place, told = rules.places[battle.step], len(play.events)
    step = rules.steps[place]
    step.run(play)
    if len(play.events) > told or battle.volley or place < len(rules.opening):
        rules.detection.scan(play, play.events[told:])
    play.refresh()
    if battle.result:
        return
    place += 1
    if place == len(rules.opening) + len(rules.round):
        if battle.round + 1 < rules.timing.rounds(battle.order_of_play):
            battle.round, place = battle.round + 1, len(rules.opening)
    elif place == len(rules.steps):
        battle.turn, battle.round, place = battle.turn + 1, 0, 0
    battle.step = rules.steps[place].name
