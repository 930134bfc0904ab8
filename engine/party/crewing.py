"""The characters of a party: their stations, their wages and their XP."""

from collections import Counter
from contextlib import suppress

from engine.characters.character import MOST_XP
from engine.common.refusal import Refusal
from engine.common.user_input import fold, in_range
from engine.party.bookkeeping import Bookkeeping, reason
from engine.vessels.crews import assign_station


def take_station(books: Bookkeeping, number: int, typed: str, character: int | None) -> str:
    """With no character, it leaves the station to the ship's own hands. Returns the station."""
    ship = books.party.ships[number]
    if ship.lost:
        raise Refusal(f"{ship.name} was lost, and has no stations to hold.")
    station = assign_station(books.party.ships.values(), ship, typed, character, books.crew)
    books.log(f"{ship.name} has {'no' if character is None else 'a new'} {station}.")
    return station


def claim_berth(books: Bookkeeping, character: int) -> None:
    """Gives a character the station and the wages that an imported party has kept under their name."""
    party = books.party
    name = next((name for name in party.berths if fold(name) == fold(books.crew[character].name)), None)
    if name is None:
        return
    berth = party.berths.pop(name)
    for account, amount in zip(party.accounts, (berth.owed, berth.overpaid, berth.advanced), strict=True):
        if amount:
            account[character] = amount
    ship = party.fleet.get(berth.ship or 0)
    if ship and ship.officers.get(berth.station) not in books.crew:
        # The ship or the character may have changed since the export.
        with suppress(Refusal):
            assign_station(party.ships.values(), ship, berth.station, character, books.crew)
    books.log("A member of the crew came back aboard.")


def wages_owed(books: Bookkeeping) -> dict[int, int]:
    return {character: owed for character, owed in books.party.owed.items() if owed and character in books.crew}


def pay_wages(books: Bookkeeping) -> None:
    """A purse that is short pays everyone the same share of what they are owed."""
    owed = wages_owed(books)
    total = sum(owed.values())
    if not total:
        raise Refusal("No wages are owed. Characters at stations earn them as days pass.")
    paid = {character: due * min(total, books.spendable) // total for character, due in owed.items()}
    if not any(paid.values()):
        raise Refusal(f"Wages of {total:,} Cr are owed, and the purse has {books.party.credits:,}.")
    # Someone who has left the party is paid if they come back.
    books.party.owed = dict(Counter(books.party.owed) - Counter(paid))
    books.pay.update(paid)
    left = total - sum(paid.values())
    books.log("Paid wages." + (f" {left:,} Cr is still owed." if left else ""), credits=-sum(paid.values()))


def award_xp(books: Bookkeeping, xp: int, why: str = "") -> None:
    if not in_range(xp, 0, MOST_XP, "An award") or not books.crew:
        raise Refusal("An award needs at least 1 XP, and a character in the party. Players join with /party join.")
    books.xp.update(dict.fromkeys(books.crew, xp))
    books.log(f"Each of the crew earned {xp:,} XP. {reason(why)}".strip())


def set_wages(books: Bookkeeping, on: bool) -> None:
    books.party.pays_wages = on
    books.log("Characters at stations earn wages from today." if on else "Nobody earns wages from today.")
