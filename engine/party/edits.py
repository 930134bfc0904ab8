"""What a referee can change by decree."""

import re
from itertools import chain

from engine.characters.tables import TABLES
from engine.common.refusal import Refusal, quote
from engine.common.text import count
from engine.common.user_input import fold, in_range, plain, read_number, tidy_name
from engine.model.ship_classes import standard_classes
from engine.party.bookkeeping import Bookkeeping, reason
from engine.party.fuel import tank
from engine.party.journeys import rejoin
from engine.party.state import LAST_DAY, MOST_KEPT_SHIPS, MOST_SHIPS, Party, PartyShip
from engine.party.upkeep import rebuild
from engine.party.wording import condition_parts
from engine.scenarios.fleets import FEATURES, read_fleet
from engine.scenarios.match_words import match_words
from engine.shipyard.design import split_list
from engine.vessels.edits import edit_vessel
from engine.vessels.vessel import Model

# In a match, this stands for all the ships that are with the party.
WHOLE_PARTY = "party"


def ship_name(party: Party, typed: str, number: int | None = None) -> str:
    """Returns a name that a match can tell from any class, and from the party's other ships."""
    name = tidy_name(typed, "ship")
    if fold(name) in (fold(ship.name) for other, ship in party.ships.items() if other != number):
        raise Refusal(f"{party.name} has had a ship called {name}. Choose another name, or rename that one first.")
    try:
        readable = read_fleet(name, [name]) == [name]
    except Refusal:
        readable = False
    taken = (WHOLE_PARTY, *standard_classes(), *FEATURES, *chain(*match_words().short_forms.values()))
    if not readable or name.isdecimal() or fold(name) in map(fold, taken):
        raise Refusal(f"In a match, {quote(name)} would be read as something else. Give the ship another name.")
    return name


def add_ship(books: Bookkeeping, model: Model, typed: str, paid: bool) -> None:
    party, price = books.party, model.price if paid else 0
    _require_room(party)
    if len(party.ships) >= MOST_KEPT_SHIPS:
        raise Refusal(f"A party's books hold at most {MOST_KEPT_SHIPS} ships, counting those that were lost.")
    if price > books.spendable:
        raise Refusal(f"That ship costs {price:,} Cr, and the purse has {party.credits:,}.")
    number = max(party.ships, default=0) + 1
    ship = party.ships[number] = PartyShip(ship_name(party, typed), model)
    books.log(f"{'Bought' if paid else 'Acquired'} {ship.name}{ship.after_name}.", credits=-price, ships=[number])


def _require_room(party: Party) -> None:
    if len(party.fleet) >= MOST_SHIPS:
        raise Refusal(f"A party has at most {MOST_SHIPS} ships. Strike one off with /party edit and the change lost.")


def change_purse(books: Bookkeeping, credits: int, why: str) -> None:
    if not credits:
        raise Refusal("Give the credits that come in, or with a minus sign those that go out.")
    books.log(reason(why) or ("Received." if credits > 0 else "Spent."), credits=credits)


def wait(books: Bookkeeping, days: int, why: str = "") -> None:
    books.log(f"{count(in_range(days, 1, 10_000, 'The days'), 'day')} passed. {reason(why)}".strip())
    books.pass_days(days)


def set_day(books: Bookkeeping, day: int) -> None:
    before, books.party.day = books.party.day, in_range(day, 1, LAST_DAY, "The day")
    books.log(f"The referee set the calendar from day {before:,} to day {day:,}.")


def move(books: Bookkeeping, typed: str) -> None:
    party, before = books.party, books.party.place
    party.at, party.deep = party.stars().named(typed), None
    books.log(f"The referee moved the party from {before} to {party.at}.", ships=party.present)
    rejoin(books)


def hire_astrogator(books: Bookkeeping, level: int) -> None:
    books.party.hired_astrogator = in_range(level, 1, TABLES.highest_level, "The astrogator's level")
    books.log(f"The referee gave the party a hired astrogator of level {level}.")


def forgive_wages(books: Bookkeeping) -> None:
    books.log(f"The referee struck off {sum(books.party.owed.values()):,} Cr of wages that were owed.")
    books.party.owed = {}


def rename(books: Bookkeeping, typed: str) -> None:
    before, books.party.name = books.party.name, tidy_name(typed, "party")
    books.log(f"{before} is now called {books.party.name}.")


def rebuild_ship(books: Bookkeeping, number: int, model: Model) -> None:
    ship = books.party.ships[number]
    rebuild(books, ship, model)
    books.log(f"The referee rebuilt {ship.name} as {model.name}.", ships=[number])


def rename_ship(books: Bookkeeping, number: int, typed: str) -> None:
    ship = books.party.ships[number]
    before, ship.name = ship.name, ship_name(books.party, typed, number)
    books.log(f"{before} was renamed {ship.name}.", ships=[number])


def edit_ship(books: Bookkeeping, number: int, typed: str) -> None:
    """Takes what a campaign's edit does, and also `fuel 6`, `overhauled`, `lost` and `here`."""
    party, ship = books.party, books.party.ships[number]
    before = condition_parts(ship, books.catalogue)
    if not split_list(typed):
        raise Refusal("Say what to change, for instance: hull 20, T 1, LB out, fuel 6.")
    for words in (plain(part).strip() for part in split_list(typed)):
        if fuel := re.fullmatch(r"fuel *(\d.*)", words, re.IGNORECASE):
            full = tank(ship, books.catalogue.travel).full
            ship.fuel_used = full - in_range(read_number(fuel[1], "fuel"), 0, full, "Its fuel")
        elif fold(words) == "overhauled":
            ship.jumps_run = 0
        elif fold(words) in ("lost", "sold"):
            ship.lost = True
        elif fold(words) in ("here", "back"):
            if ship.lost:
                _require_room(party)
            ship.lost, ship.left_at = False, None
        else:
            edit_vessel(ship, words)
    after = condition_parts(ship, books.catalogue)
    was, now = (
        ", ".join(part for part in one if part not in other) for one, other in ((before, after), (after, before))
    )
    change = f"{now or 'in order'}{f' (it was {was})' if was else ''}" if before != after else reason(typed).rstrip(".")
    books.log(f"The referee changed {ship.name}: {change}.", ships=[number])
