"""XP or wages that a campaign or a party puts on a character's sheet, and may later take back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from engine.characters.character import Character, checked, with_credits
from engine.characters.skills import award
from engine.common.refusal import Refusal
from games.store import Db, characters


class Currency(NamedTuple):
    held: Callable[[Character], int]
    add: Callable[[Character, int], Character]


def _with_xp(character: Character, xp: int) -> Character:
    # A sheet that can hold no more XP must not stop a battle from ending.
    with suppress(Refusal):
        return award(character, xp)
    return character


def _with_wages(character: Character, credits: int) -> Character:
    return checked(with_credits(character, credits))


XP = Currency(lambda character: character.xp, _with_xp)
CREDITS = Currency(lambda character: character.credits, _with_wages)


def pay(db: Db, character: int, earned: int, overpaid: dict[int, int], currency: Currency = XP) -> int:
    """What the character kept from an undone award counts as paid already. Returns what went onto the sheet."""
    ahead = overpaid.pop(character, 0)
    if ahead > earned:
        overpaid[character] = ahead - earned
    if ahead >= earned or not (stored := characters.get(db, character)):
        return 0
    paid = currency.add(stored.character, earned - ahead)
    characters.save(db, character, paid)
    return currency.held(paid) - currency.held(stored.character)


def take_back(db: Db, awarded: Mapping[int, int], overpaid: dict[int, int], currency: Currency = XP) -> bool:
    """Returns whether any was spent already, and so is added to `overpaid`."""
    any_spent = False
    for number, amount in awarded.items():
        if not (stored := characters.get(db, number)):
            continue
        unspent = min(amount, currency.held(stored.character))
        characters.save(db, number, currency.add(stored.character, -unspent))
        if spent := amount - unspent:
            overpaid[number] = overpaid.get(number, 0) + spent
            any_spent = True
    return any_spent
