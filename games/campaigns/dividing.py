"""Captains who share a side may divide its fleets. A seat holds ships by name, so regrouping changes no command."""

import re

from engine.campaign.fleets.forces import fleet_named, points
from engine.campaign.model.state import Campaign, CampaignView, Fleet
from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.common.user_input import fold, plain
from games.campaigns.looking import KIND
from games.records.sessions import Asker, Seat, Session
from games.records.words import Who, people
from games.sessions import seats
from games.sessions.access import announce, changing, require_captain
from games.store import Store, campaigns


def commanded(session: Session, seat: Seat, view: CampaignView) -> list[Fleet]:
    """Returns the fleets that hold a ship of the captain's, or one that nobody has been given."""
    return [fleet for fleet in view.own.fleets if any(session.commands(seat, vessel.name) for vessel in fleet.ships)]


def assign(store: Store, asker: Asker, typed: str, user: int | None) -> dict[int, str]:
    """Gives fleets to a captain of the asker's side, or with none named deals them all. Returns what each then has."""
    with changing(store, asker, KIND) as (db, session):
        side = require_captain(session, asker.user).side
        view, team = campaigns.get(db, session.id).view(side), session.team(side)
        seat = session.seat(user or asker.user)
        if not seat or seat.side != side:
            raise Refusal(f"They have no seat for {side}. The GM can give them one with /gm seat.")
        before = {each.user: set(each.ships) for each in team}
        if fold(typed) == "none":
            for each in [seat] if user else team:
                each.ships = []
        elif typed.strip():
            names = (name for name in re.split("[,;]", plain(typed)) if name.strip())
            _give(session, seat, [fleet_named(view.own, name.strip()) for name in names])
        elif user:
            raise Refusal("Name the fleets to give them. To deal every fleet among your side, name nobody.")
        else:
            _deal(session, team, view)
        if told := [each.user for each in team if each.user != asker.user and set(each.ships) != before[each.user]]:
            # Fleets can be secret, so the channel is not told which.
            words = (Who(asker.user), " changed which fleets are commanded by ", *people(told))
            announce(db, session, asker.now, *words, ". Fleet orders shows yours.", ping=told)
        return {each.user: _holdings(each, view) for each in team}


def _give(session: Session, seat: Seat, fleets: list[Fleet]) -> None:
    seats.assign(session, seat, list(dict.fromkeys(vessel.name for fleet in fleets for vessel in fleet.ships)))


def _deal(session: Session, team: list[Seat], view: CampaignView) -> None:
    """Each share goes to whoever has least, the largest first. A system's stations and militia are one share."""
    shares: dict[tuple[bool, str], list[Fleet]] = {}
    for fleet in view.own.fleets:
        local = all(vessel.is_station or vessel.home for vessel in fleet.ships)
        shares.setdefault((local, (fleet.ships[0].home or fleet.at) if local else fleet.name), []).append(fleet)
    worth = {
        key: points(view.world, (each for fleet in share for each in fleet.ships)) for key, share in shares.items()
    }
    dealt = dict.fromkeys(range(len(team)), 0)
    for key in sorted(shares, key=lambda key: (key[0], -worth[key])):
        place = min(dealt, key=dealt.__getitem__)
        dealt[place] += worth[key]
        _give(session, team[place], shares[key])


def _holdings(seat: Seat, view: CampaignView) -> str:
    held = [fleet for fleet in view.own.fleets if any(vessel.name in seat.ships for vessel in fleet.ships)]
    return listing((fleet.name for fleet in held), 20) or "whatever nobody else has"


def called_to(session: Session, campaign: Campaign, system: str) -> list[Seat]:
    """Returns the captains who command a ship in a battle. If all of a side's are absent, the rest stand in."""
    lineup, active = campaign.lineups[system].values(), session.active
    called = [
        seat for seat in active if any(side == seat.side and session.commands(seat, name) for side, name in lineup)
    ]
    return [seat for seat in active if seat in called or not any(other.side == seat.side for other in called)]


def held_in_battle(session: Session, campaign: Campaign, system: str, user: int) -> list[str]:
    """Returns the tags of the ships in a battle that are one captain's alone."""
    seat, lineup = session.seat(user), campaign.lineups[system]
    return [tag for tag, (side, name) in lineup.items() if seat and side == seat.side and name in seat.ships]
