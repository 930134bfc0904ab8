"""XP that a campaign or a party awards, and may later take back."""

from collections.abc import Mapping
from contextlib import suppress

from engine.common.refusal import Refusal
from games.store import Db, characters


def pay(db: Db, character: int, earned: int, overpaid: dict[int, int]) -> int:
    """XP that the character kept from an undone award counts as paid already. Returns what went onto the sheet."""
    ahead = overpaid.pop(character, 0)
    if ahead > earned:
        overpaid[character] = ahead - earned
    elif xp := earned - ahead:
        # A sheet that can hold no more XP must not stop a battle from ending.
        with suppress(Refusal):
            characters.award_xp(db, character, xp)
            return xp
    return 0


def take_back(db: Db, awarded: Mapping[int, int], overpaid: dict[int, int]) -> bool:
    """Returns whether any was spent already, and so is added to `overpaid`."""
    any_spent = False
    for number, xp in awarded.items():
        unspent = min(xp, stored.character.xp) if (stored := characters.get(db, number)) else xp
        characters.award_xp(db, number, -unspent)
        if spent := xp - unspent:
            overpaid[number] = overpaid.get(number, 0) + spent
            any_spent = True
    return any_spent
