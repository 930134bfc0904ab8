"""Small battles and loaded dice for the rules' tests."""

import msgspec

from engine import referee
from engine.reports.phrases import no_shot_words
from engine.rules.combat.odds import NoShot, assess, chance
from engine.scenarios.format import Scenario
from engine.scenarios.setup import set_up


def ship(tag, kind="frigate", at=(0, 0), **entry):
    """Its side follows from its tag: U is the UPF, S the Sathar, and P the pirates."""
    side = {"U": "UPF", "S": "Sathar", "P": "Pirates"}[tag[0]]
    place = {} if "aboard" in entry or "clock" in entry else {"at": at}
    return {"tag": tag, "class": kind, "side": side, **place, **entry}


def far_enemy():
    return ship("S9", "freighter", (5000, 0))


def battle(rules, *ships, pace="turn", options=(), dice=None, **scenario):
    written = msgspec.convert({"name": "Test", "rules": rules, "ship": ships, **scenario}, Scenario)
    made = set_up(written, secret="test", options=options, pace=pace)
    referee.advance(made, dice or Loaded())
    if made.asking == "initiative" and pace != "live":  # The winner makes no choice.
        referee.advance(made, dice or Loaded())
    return made


def planet(at=(0, 0), **entry):
    return [{"name": "Hentz", "at": at, **entry}]


class Loaded:
    """Gives the value of the first fragment that ends a roll's key, or else is found in it.

    A list is used up in order. Any other d100 is 100, which misses; any other die is 1, but the UPF wins roll-offs.
    """

    def __init__(self, values=None):
        self.values = {key: list(value) if isinstance(value, list) else value for key, value in (values or {}).items()}

    def roll(self, key, sides):
        ending = [fragment for fragment in self.values if key.endswith(fragment)]
        for fragment in ending or [fragment for fragment in self.values if fragment in key]:
            value = self.values[fragment]
            return min(sides, value.pop(0) if isinstance(value, list) else value)
        return sides if sides == 100 or "UPF" in key else 1


def play(made, dice=None, **sheets):
    """Sends each side's sheet and plays to the next stop."""
    for side, sheet in sheets.items():
        referee.give_orders(made, side, sheet)
    return referee.advance(made, Loaded(dice)).events


def play_turn(made, dice=None, **sheets):
    turn, loaded, events = made.turn, Loaded(dice), []
    for side, sheet in sheets.items():
        referee.give_orders(made, side, sheet)
    while made.turn == turn and not made.result:
        events += referee.advance(made, loaded).events
    return events


def of(events, kind, **fields):
    return [e for e in events if isinstance(e, kind) and all(getattr(e, k) == v for k, v in fields.items())]


def place(made, tag):
    """As players write it."""
    craft = made.ships.get(tag) or made.seekers[tag]
    return referee.rules_of(made).geometry.coordinates(craft.at)


def odds(made, tag, weapon, target, **terms):
    """The chance to hit, or why there is none."""
    firer = made.ships[tag]
    view = referee.view(made, firer.side)
    mount = [system.code for system in firer.weapons].index(weapon)
    found = assess(view, firer, mount, view.craft(target), **terms)
    return no_shot_words(found) if isinstance(found, NoShot) else chance(made.tables, found)


def codes(events, kind):
    return [event.note.code for event in of(events, kind)]
