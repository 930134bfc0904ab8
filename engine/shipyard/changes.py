"""Changes to a design, as menus, forms and commands ask for them."""

import re

from msgspec import Struct
from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.common.user_input import plain
from engine.shipyard.catalogue import Catalogue
from engine.shipyard.design import MOST_ROUNDS, Design, Fitting, fittings, refit, split_list, tidied


class Change(Struct, frozen=True):
    fields: dict[str, str | int | None] = {}
    systems: str | None = None  # in place of all that is fitted
    remove: str = ""
    add: str = ""


def changed(design: Design, change: Change, catalogue: Catalogue) -> Design:
    """More rounds go into a launcher that is already fitted."""
    fitted = fittings(design.systems if change.systems is None else split_list(change.systems), catalogue)
    for unwanted in fittings(split_list(change.remove), catalogue):
        matching = [each for each in fitted if each.code == unwanted.code]
        if not matching:
            raise Refusal(f"{design.name} has no {catalogue.items[unwanted.code].name} to remove.")
        fitted.remove(unwanted if unwanted in matching else matching[-1])
    for wanted in fittings(split_list(change.add), catalogue):
        place = next((place for place, each in enumerate(fitted) if each.rounds and each.code == wanted.code), None)
        if place is None:
            fitted.append(wanted)
        elif (rounds := (fitted[place].rounds or 0) + (wanted.rounds or 0)) > MOST_ROUNDS:
            raise Refusal(f"A launcher holds at most {MOST_ROUNDS} rounds.")
        else:
            fitted[place] = Fitting(wanted.code, rounds)
    return tidied(replace(refit(design, fitted, catalogue), **change.fields), catalogue)


def read_number(typed: str, what: str) -> int:
    """Returns a whole number, with or without a sign and commas or spaces between its thousands."""
    text = plain(typed).strip()
    if not re.fullmatch(r"[+-]? ?(?:[0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})", text):
        raise Refusal(f"The {what} must be a whole number, like 12 or 30,000, not {quote(typed)}.")
    return int(re.sub("[, ]", "", text))
