"""A campaign and its battles keep the same secrets, so what a person has seen in one counts in all."""

from games.sittings.records import EVERY_SIDE, Sitting
from games.store import Db, sittings


def refresh(db: Db, sitting: Sitting) -> Sitting:
    """Brings in who has seen what, as it stands now, from the sitting's campaign and that campaign's open battles."""
    campaign = sittings.get(db, sitting.parent) if sitting.parent else sitting
    if campaign:
        for number in campaign.children:
            if battle := sittings.get(db, number):
                carry_to_campaign(battle, campaign)
    if sitting.parent:
        sitting.parent_over = not campaign or campaign.status == "over"
        for person, side in campaign.seen.items() if campaign else ():
            _note(sitting, person, _name_in_battle(sitting, side))
    return sitting


def carry_to_campaign(battle: Sitting, campaign: Sitting) -> None:
    for person, side in battle.seen.items():
        _note(campaign, person, battle.plays.get(side, side))


def _name_in_battle(battle: Sitting, side: str) -> str:
    played = next((name for name, player in battle.plays.items() if player == side), None)
    # A scenario may use this side's name for one that someone else plays.
    return played or (f"{side} of the campaign" if side in battle.plays else side)


def _note(sitting: Sitting, person: str, side: str) -> None:
    """An interest in a side outranks a neutral GM's sight of them all."""
    if sitting.seen.get(person, EVERY_SIDE) == EVERY_SIDE:
        sitting.seen[person] = side
