"""The change to a party's books that each of its panel's buttons and forms stands for."""

from typing import Literal

from cogs.parties.menus import Question
from engine.common.user_input import read_number
from engine.party import crewing, edits, upkeep
from games.parties import changes, encounters, ships
from games.parties.changes import PartyChange, by_member, by_referee
from games.records.sessions import Asker
from games.store import Store

Action = Literal["yard", "crew", "rearm", "refuel", "wages", "jump", "refit", "undo", "recall"]


def carry_out(store: Store, who: Asker, action: Action, number: int, key: str) -> PartyChange:
    """`number` is a ship, or the log entry to undo. `key` is a system or a design."""
    match action:
        case "yard":
            return by_member(store, who, upkeep.repair_at_yard, None)
        case "crew":
            return by_member(store, who, upkeep.repair_by_crew, None)
        case "rearm":
            return by_member(store, who, upkeep.rearm, None)
        case "refuel":
            return by_member(store, who, upkeep.refuel, None)
        case "wages":
            return by_member(store, who, crewing.pay_wages)
        case "jump":
            return ships.jump(store, who, key, "charted", None, leave_behind=True)
        case "refit":
            return ships.refit(store, who, key, number)
        case "undo":
            return changes.undo(store, who, number)
        case "recall":
            return encounters.recall(store, who)


def carry_out_form(store: Store, who: Asker, question: Question, ship: int, typed: dict[str, str]) -> PartyChange:
    match question:
        case "purse":
            return ships.change_purse(store, who, typed["credits"], typed["reason"])
        case "xp":
            return by_referee(store, who, crewing.award_xp, read_number(typed["xp"], "XP"), typed["reason"])
        case "wait":
            return by_referee(store, who, edits.wait, read_number(typed["days"], "number of days"), typed["reason"])
        case "add":
            return ships.add(store, who, typed["design"], typed["name"], buy=False)
        case "move":
            return by_referee(store, who, edits.move, typed["at"])
        case _:
            return ships.edit(store, who, ships.PartyEdit(ship, typed["change"], typed["rename"]))
