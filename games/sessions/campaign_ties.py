"""A campaign and its battles keep the same secrets, so what a person has seen in one counts in all."""

from games.records.sessions import EVERY_SIDE, Session
from games.store import Db, sessions


def refresh(db: Db, session: Session) -> Session:
    """Brings in who has seen what, as it stands now, from the session's campaign and that campaign's open battles."""
    campaign = sessions.get(db, session.parent) if session.parent else session
    if campaign:
        for number in campaign.children:
            if battle := sessions.get(db, number):
                carry_to_campaign(battle, campaign)
    if session.parent:
        session.parent_over = not campaign or campaign.status == "over"
        for person, side in campaign.seen.items() if campaign else ():
            _note(session, person, _name_in_battle(session, side))
    return session


def carry_to_campaign(battle: Session, campaign: Session) -> None:
    for person, side in battle.seen.items():
        _note(campaign, person, battle.plays.get(side, side))


def carry_absences(battle: Session, campaign: Session) -> None:
    """A captain who has deserted a battle is absent from its campaign too, and one who gave orders in it is back."""
    for seat in battle.seats:
        if (at_home := campaign.seat(seat.user)) and (seat.offered or seat.acted_at):
            at_home.misses = seat.misses


def holds_up_campaign(db: Db, battle: Session) -> bool:
    """Returns whether someone who is still playing the campaign, and is not in this battle, has to wait for it."""
    campaign = sessions.get(db, battle.parent) if battle.parent else None
    return bool(campaign and any(not (seat.offered or battle.seat(seat.user)) for seat in campaign.active))


def _name_in_battle(battle: Session, side: str) -> str:
    played = next((name for name, player in battle.plays.items() if player == side), None)
    # A scenario may use this side's name for one that someone else plays.
    return played or (f"{side} of the campaign" if side in battle.plays else side)


def _note(session: Session, person: str, side: str) -> None:
    """An interest in a side outranks a neutral GM's sight of them all."""
    if session.seen.get(person, EVERY_SIDE) == EVERY_SIDE:
        session.seen[person] = side
