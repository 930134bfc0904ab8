"""Plays a battle from the keyboard or a pipe."""

import re
import sys
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

import click
import msgspec

from engine.advice.shot_odds import odds_lines
from engine.advice.victory import standing
from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, plain
from engine.model.battle import Pace
from engine.model.ships import Craft
from engine.model.view import View
from engine.orders.names import find
from engine.reports.status import position, ship_status
from engine.reports.stops import detail
from games.battles import ending, looking, orders
from games.battles.advice import dangers
from games.sessions import readiness
from games.sessions.seats import level_named
from terminal._table import TerminalGame, scenario_argument, table

LONGEST_LINE = 6000
HELP = """Start a line with a side, as in UPF> ready. With no side, it is for the first one awaited.
U1: intercept S1 at 6; fire at S1   a sheet of orders
ready, unready                      lock the sheet in, or take that back
ready until contact                 stay ready until an enemy is near
odds U1 S1                          each weapon's chance
status, ship U1                     the position, or one ship
why                                 every roll behind the last report
concede, quit"""


@click.command()
@scenario_argument("duel")
@click.option("--rules", help="The rule set. By default, the scenario's own.")
@click.option("--option", "options", multiple=True, help="An optional rule. Repeat it for more.")
@click.option("--pace", type=click.Choice(get_args(Pace), case_sensitive=False), default="auto", show_default=True)
@click.option(
    "--computer",
    "computers",
    multiple=True,
    metavar="SIDE[=LEVEL]",
    help="A side for the computer, at cadet, captain or admiral (the default).",
)
@click.option("--seed", type=int, help="Roll the same dice every time.")
@click.option("--maps", type=click.Path(file_okay=False, path_type=Path), help="Write each stop's map to this folder.")
@click.option("--export", type=click.Path(dir_okay=False, path_type=Path), help="End by writing a file for verify.")
@click.option("--json", "as_json", is_flag=True, help="End by printing the public state as one line of JSON.")
def play(
    scenario: str,
    rules: str | None,
    options: tuple[str, ...],
    pace: Pace,
    computers: tuple[str, ...],
    seed: int | None,
    maps: Path | None,
    export: Path | None,
    as_json: bool,
) -> None:
    """Fight SCENARIO, a name, a match or a file, with lines such as `UPF> U1: m1 burn` and `UPF> ready`."""
    with table(maps) as at:
        session = at.open(scenario, rules, ",".join(options), pace, seed)
        named = (typed.partition("=") for typed in computers)
        at.start({session.side_named(side): level_named(level) for side, _, level in named})
        at.catch_up()
        for line in _lines(at):
            try:
                _obey(at, line)
            except Refusal as refusal:
                click.echo(f"Refused: {refusal}")
            at.catch_up()
        if export:
            click.echo(f"Exported to {at.export(export)}.")
        if as_json:
            click.echo(msgspec.json.encode(_state(at.look().view)))


def _lines(at: TerminalGame) -> Iterator[str]:
    """Yields what is typed, until the battle or the input ends."""
    stream = click.open_file("-", encoding="utf-8-sig", errors="replace")
    keyboard = sys.stdin.isatty()
    if keyboard and at.session().status != "over":
        click.echo(f"\n{HELP}")
    while at.session().status != "over":
        if keyboard:
            click.echo(f"{_first_awaited(at)}> ", nl=False)
        line = stream.readline()
        if not line or line.rpartition(">")[2].strip().casefold() in ("quit", "exit"):
            return
        if line.strip() and not line.lstrip().startswith("#"):
            yield line.strip()
    if not keyboard and at.session().seats and (unread := sum(bool(line.strip()) for line in stream)):
        click.echo(f"The battle ended with lines of input still unread: {unread}.")


def _first_awaited(at: TerminalGame) -> str:
    return at.session().waiting_for[0].side


def _obey(at: TerminalGame, line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise Refusal(f"A line holds at most {LONGEST_LINE:,} characters. Send the sheet in parts.")
    if "\0" in line or "\ufffd" in line:
        raise Refusal("This line is not UTF-8 text. Save the input as UTF-8.")
    head, arrow, rest = plain(line).partition(">")
    # The > of a condition comes after the colon that follows the ships.
    side, text = (
        (at.session().side_named(head), rest.strip()) if arrow and ":" not in head else (_first_awaited(at), line)
    )
    if side in at.session().computers:
        raise Refusal(f"The computer plays {side}.")
    word, *words = text.rstrip(".!").split() or ["help"]
    if fold(text) == fold("ready until contact"):
        click.echo("\n".join(_ready(at, side, until_contact=True)))
    elif ":" not in text and word.casefold() in _COMMANDS:
        needed, command = _COMMANDS[word.casefold()]
        words = [part.strip() for part in " ".join(words).split(",")] if "," in text or needed == 1 else words
        if len(list(filter(None, words))) != needed:
            raise Refusal(f"I cannot read {quote(text)}. Type help to see how {word.casefold()} is written.")
        click.echo("\n".join(command(at, side, *words)))
    elif not words and (meant := get_close_matches(word.casefold(), _COMMANDS, n=1, cutoff=0.8)):
        raise Refusal(f"I cannot read {quote(text)}. Did you mean {meant[0]}?")
    elif re.search(r"[;:,] *(un)?ready( until contact)?\W*$", text, re.IGNORECASE):
        raise Refusal(f"Ready goes on a line of its own, as in {side}> ready.")
    else:
        given = orders.give(at.store, at.asker(side), text)
        click.echo("\n".join([*given.echo, *(f"Warning: {danger}" for danger in dangers(given.viewer))]))
        if given.locked:
            click.echo(_locked_in(side, given.locked))


def _ready(at: TerminalGame, side: str, until_contact: bool = False) -> list[str]:
    return [_locked_in(side, orders.ready(at.store, at.asker(side), until_contact))]


def _locked_in(side: str, locked: readiness.Locked) -> str:
    if any(seat.until_contact for seat in locked.session.team(side)):
        return f"{side} is ready until contact."
    answer = f"{side} is ready for when its move comes up." if locked.how == "early" else f"{side} is ready."
    return f"{answer} It is in contact, so it will be asked again." if locked.in_contact else answer


def _unready(at: TerminalGame, side: str) -> list[str]:
    readiness.unready(at.store, at.asker(side))
    return [f"{side} is no longer ready."]


def _concede(at: TerminalGame, side: str) -> list[str]:
    ending.concede(at.store, at.asker(side))
    return [f"{side} concedes."]


def _odds(at: TerminalGame, side: str, ship: str, target: str) -> list[str]:
    view = at.look(side).view
    return odds_lines(view, find(view, ship), find(view, target))


def _ship(at: TerminalGame, side: str, ship: str) -> list[str]:
    view = at.look(side).view
    return [str(ship_status(view, find(view, ship)))]


def _status(view: View) -> list[str]:
    return [str(section) for section in (*position(view), *standing(view))]


def _why(at: TerminalGame, side: str) -> list[str]:
    viewer = at.look(side)
    return [str(section) for section in detail(viewer.view, looking.events(at.store, viewer))] or [
        "Nothing was rolled."
    ]


# Each with the number of names that follow it.
_COMMANDS: dict[str, tuple[int, Callable[..., list[str]]]] = {
    "ready": (0, _ready),
    "unready": (0, _unready),
    "concede": (0, _concede),
    "odds": (2, _odds),
    "ship": (1, _ship),
    "status": (0, lambda at, side: _status(at.look(side).view)),
    "why": (0, _why),
    "help": (0, lambda at, side: [HELP]),
}


def _state(view: View) -> dict[str, object]:
    ships = {
        tag: {"name": ship.name, "class": ship.class_name, "fate": ship.fate, "hull": ship.hull}
        | (_flight(view, ship) if ship.fate != "due" else {"side": ship.side})
        | {"adf": ship.adf, "mr": ship.mr, "faults": ship.faults}
        for tag, ship in view.ships.items()
    }
    return {
        "turn": view.turn,
        **({"minute": view.minute} if view.minute else {"mover": view.mover}),
        "awaited": view.awaited,
        "ships": ships,
        "seekers": {tag: _flight(view, seeker) for tag, seeker in view.seekers.items()},
        "result": view.result,
    }


def _flight(view: View, craft: Craft) -> dict[str, object]:
    return {
        "side": craft.side,
        **({"at": view.ruler.coordinates(craft.at)} if view.ruler else {}),
        "facing": view.geometry.typed_heading(craft.facing),
        **view.rules.movement.motion(craft),
    }
