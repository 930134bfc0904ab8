"""One change to a party's books: what it may draw on, and the log and awards that it leaves."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import data
from engine.characters.character import Character
from engine.characters.crews import skill_for
from engine.common.dice import Dice
from engine.common.refusal import Refusal
from engine.common.text import sentence
from engine.common.user_input import has_control_character, read_toml
from engine.model.tables import Figures, standard_tables
from engine.party.state import LAST_DAY, MOST_CREDITS, LogLine, Party, PartyShip
from engine.shipyard.catalogue import Catalogue, Yard
from engine.vessels.crews import Characters, officers

LONGEST_REASON = 200


class Rates(Figures, frozen=True):
    supply_days: int
    refit_days: int
    overhaul_die: int
    wages: dict[str, int]


@cache
def rates() -> Rates:
    return read_toml(data.read("party.toml"), Rates, "party figures")


@dataclass
class Bookkeeping:
    party: Party
    crew: Characters
    catalogue: Catalogue
    dice: Dice
    lines: list[LogLine] = field(default_factory=list)
    xp: Counter[int] = field(default_factory=Counter)  # for the characters' sheets
    pay: Counter[int] = field(default_factory=Counter)  # credits, for the same

    def log(self, text: str, *, credits: int = 0, ships: Iterable[int] = ()) -> None:
        """The purse changes only here, so the ledger adds up to it."""
        party = self.party
        if abs(party.credits + credits) > MOST_CREDITS or abs(credits) > MOST_CREDITS:
            raise Refusal(f"A purse holds at most {MOST_CREDITS:,} Cr, in hand or in debt.")
        party.credits += credits
        self.lines.append(LogLine(party.day, party.place, text, credits, tuple(ships)))

    def pass_days(self, days: int) -> None:
        party = self.party
        if party.day + days > LAST_DAY:
            raise Refusal(f"The calendar ends on day {LAST_DAY:,}. Set an earlier day with /party edit.")
        party.day += days
        for character, wage in self.daily_wages().items():
            party.owed[character] = min(MOST_CREDITS, party.owed.get(character, 0) + days * wage)

    def daily_wages(self) -> dict[int, int]:
        """Returns what each character at a station earns in a day."""
        wages = {}
        for vessel in self.party.fleet.values() if self.party.pays_wages else ():
            for station, character in officers(vessel, self.crew).items():
                skill = skill_for(station, vessel.ship(), standard_tables())
                wages[vessel.officers[station]] = rates().wages[skill] * character.level(skill)
        return wages

    def roll(self, key: str, sides: int) -> int:
        """The same work on the same day rolls the same, so an undo buys no second try."""
        return self.dice.roll(f"{self.party.day}/{key}", sides)

    def engineer(self, vessel: PartyShip) -> Character | None:
        """Returns the ship's engineer, if a character who has the skill holds that station."""
        character = officers(vessel, self.crew).get("engineer")
        return character if character and character.level("engineering") else None

    @property
    def spendable(self) -> int:
        return max(0, self.party.credits)

    @property
    def yard(self) -> Yard | None:
        grade = None if self.party.deep else self.party.stars().systems[self.party.at].yard
        return self.catalogue.yards[grade] if grade else None

    def at_hand(self, typed: str | int | None) -> dict[int, PartyShip]:
        """Returns the ship that was named, or with no name every ship that is with the party."""
        party = self.party
        if not typed and party.present:
            return party.present
        number = party.ship_named(typed)
        ship = party.ships[number]
        if ship.lost:
            raise Refusal(f"{ship.name} was lost. The referee can bring it back with /party edit.")
        if ship.left_at:
            raise Refusal(f"{ship.name} was left at {ship.left_at}. Go back for it, or ask the referee to move it.")
        return {number: ship}


def reason(typed: str) -> str:
    words = " ".join(typed.split())
    if len(words) > LONGEST_REASON or has_control_character(words):
        raise Refusal(f"A reason takes at most {LONGEST_REASON} characters, and no control character.")
    return words and sentence(words)
