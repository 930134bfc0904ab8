"""A party's people in a battle: their characters at the stations, and themselves in the seats."""

from collections.abc import Iterable

from engine.model.battle import Battle
from engine.vessels.crews import officers, put_crew_aboard
from games.records.sessions import Session
from games.sessions import seats
from games.store import Db, crew_members, parties, party_log


def board(db: Db, session: Session, battle: Battle, tags: Iterable[str]) -> None:
    """Puts the characters at their stations."""
    ships = party_log.enlisted(db, session.id)
    for tag in tags:
        vessel = ships[tag].ship
        assert vessel
        members = parties.members(db, ships[tag].party)
        put_crew_aboard(battle, tag, vessel, parties.crew(db, ships[tag].party))
        for member in members:
            for character in officers(vessel, member.characters).values():
                crew_members.note(db, member.user, session.id, tag, character.name)


def seat_members(db: Db, session: Session, battle: Battle, tags: Iterable[str]) -> None:
    """Members who have no seat get one beside their character's ship, or else beside the first."""
    ships = party_log.enlisted(db, session.id)
    playing = [tag for tag in tags if battle.ships[tag].side not in session.out]
    for party in dict.fromkeys(ships[tag].party for tag in playing):
        own, group = [tag for tag in playing if ships[tag].party == party], parties.get(db, party)
        for member in parties.members(db, party):
            crewed = [tag for tag in own if (ship := ships[tag].ship) and officers(ship, member.characters)]
            runs_it = session.is_referee(member.user) or (group and member.user == group.referee)
            if not (runs_it or session.seat(member.user) or session.side_seen(member.user) is not None):
                seats.sit(session, member.user, battle.ships[(crewed or own)[0]].side)


def let_captains_lead(db: Db, session: Session, battle: Battle) -> None:
    """The setting speaks for a party's own people, so anyone else on their side still says Ready."""
    for tag, each in party_log.enlisted(db, session.id).items():
        group, team = parties.get(db, each.party), session.team(battle.ships[tag].side)
        if not (group and group.captain_readies) or any(seat.leads for seat in team):
            continue
        if any(seat.user == group.captain for seat in team):
            for seat in team:
                seat.leads, seat.guest = seat.user == group.captain, not parties.has_part(db, group, seat.user)
