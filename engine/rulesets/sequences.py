"""Runs of steps that the rule sets share."""

from collections.abc import Callable
from functools import partial

from engine.model.battle import Question
from engine.rules import endings, evacuation, prompts, sensors, turn_start
from engine.rules.combat import damage, drones, firing, mines, phases, repair
from engine.rules.movement import docks, moves
from engine.rules.parts import Step
from engine.rules.play import Play
from engine.rules.power import balance_ledgers
from engine.rules.seekers import chasing

OPENING = (
    Step("set-up", prompts.ask_for_set_up),
    Step("placing", turn_start.place_forces),
    Step("new turn", turn_start.open_turn),
)
FIRST_MOVE = Step("first move", turn_start.roll_for_first_move)
ORDERS = (Step("orders", prompts.ask_for_orders), Step("screens and launches", moves.make_ready))
DECIDED = Step("last side", endings.end_if_decided)
DRONES = Step("shatter drones", drones.explode_drones)
POWER = Step("power", balance_ledgers)
SEARCH = Step("search", sensors.search)
CLOSING = (
    Step("repairs", repair.make_repairs),
    Step("rearming", docks.rearm),
    Step("evacuating", evacuation.take_people_off),
    Step("disengaging", endings.disengage),
    Step("victory", endings.end_turn),
)


def attack(name: str, declare: Callable[[Play], None], *, asks: bool = True, lands: bool = True) -> tuple[Step, ...]:
    """An attack is declared, defended, rolled and landed. Some rules ask no defender, or land their hits later."""
    return (
        Step(name, declare),
        *([Step(f"{name}: defence", prompts.ask_for_defence)] if asks else []),
        Step(f"{name}: rolls", firing.roll_volley),
        *([Step(f"{name}: damage", damage.land_hits)] if lands else []),
    )


def fire(question: Question, who: phases.Firing, *, lands: bool = True) -> tuple[Step, ...]:
    return (
        Step(f"{question}: orders", partial(prompts.ask_for_fire, question, who)),
        *attack(question, partial(phases.declare_fire, who), lands=lands),
    )


def hazards(play: Play) -> None:
    """Mines and seekers attack the movers that have run into them on hexes."""
    mines.set_off_mines(play)
    chasing.catch_movers(play)


def ask_defenders(play: Play) -> None:
    """Under `path-fire` the waiting sides must set their terms before the move."""
    if play.battle.pace == "live":
        prompts.ask(play, "defensive fire", [ship.side for ship in play.opponents()])
