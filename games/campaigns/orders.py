"""What a captain does in a campaign."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign.fleets import reserves
from engine.campaign.model.state import Campaign
from engine.campaign.orders import first_tries, sheets
from engine.campaign.play.victory import decide_outcome, remove_side
from engine.common.refusal import Refusal
from engine.model.notes import Note
from engine.vessels.crews import assign_station
from engine.vessels.vessel import vessel_named
from games import characters
from games.campaigns.looking import KIND, CampaignViewer, aboard, designs_of, look, viewer_of
from games.campaigns.rounds import retire_seats, save_round
from games.records.sessions import Asker, Seat, Session
from games.records.words import Who
from games.sessions import clock, readiness, seats
from games.sessions.access import announce, changing, require_captain
from games.sessions.readiness import Locked
from games.store import Db, Store, campaigns


@contextmanager
def _commanding(store: Store, asker: Asker) -> Iterator[tuple[Db, Session, Campaign, str]]:
    with changing(store, asker, KIND) as (db, session):
        seat, campaign = require_captain(session, asker.user), campaigns.get(db, session.id)
        clock.attend(db, session, seat, asker.now)
        yield db, session, campaign, seat.side
        campaigns.put(db, session.id, campaign)


def _require_lull(session: Session) -> None:
    if session.children:
        raise Refusal("This round's battles must end first. /campaign status links to their threads.")


def give(store: Store, asker: Asker, text: str) -> tuple[sheets.Receipt, CampaignViewer]:
    with _commanding(store, asker) as (db, session, campaign, side):
        _require_lull(session)
        others = {ship for seat in session.team(side) if seat.user != asker.user for ship in seat.ships}
        crew = aboard(db, [campaign.sides[side]])
        receipt = sheets.give(campaign, side, text, designs_of(db, asker), crew, others)
        return receipt, viewer_of(db, session, campaign, side)


def confirm_first_tries(store: Store, asker: Asker, were_shown: Callable[[list[str]], bool]) -> None:
    """`were_shown` says whether the orders that wait, with their odds, are those that the captain saw."""
    with _commanding(store, asker) as (db, session, campaign, side):
        _require_lull(session)
        view = campaign.view(side)
        if not were_shown(first_tries.unconfirmed(view, aboard(db, [view.own]))):
            raise Refusal("Those orders have changed, or are confirmed already. /campaign orders shows them.")
        first_tries.confirm(view)


def ready(store: Store, asker: Asker) -> Locked:
    return readiness.ready(store, asker, KIND, _lock)


def _lock(db: Db, session: Session, seat: Seat) -> Locked:
    _require_lull(session)
    if fault := reserves.wave_fault(campaigns.get(db, session.id).view(seat.side)):
        raise Refusal(f"{fault} Change your fleet orders first.")
    return readiness.lock_now(session, seat)


def delegate(store: Store, asker: Asker, to_computer: bool) -> str:
    with _commanding(store, asker) as (_, _, campaign, side):
        campaign.sides[side].delegates = to_computer
    return side


class LeftBattles(NamedTuple):
    """The titles of the battles, by who now fights them."""

    to_computer: list[str]
    to_team: list[str]


def leave_battles(store: Store, asker: Asker) -> LeftBattles:
    """Gives up the asker's part in this round's battles. The computer takes a side from the last of its captains."""
    viewer = look(store, asker)
    require_captain(viewer.session, asker.user)
    mine = [(battle, seat) for battle in viewer.battles if (seat := battle.seat(asker.user))]
    if not mine:
        raise Refusal("You are not fighting any of this round's battles.")
    left = LeftBattles([], [])
    for battle, seat in mine:
        after = seats.change(store, replace(asker, game=battle.id, stop=None), battle.kind, seats.stand_down)
        (left.to_computer if seat.side in after.computers else left.to_team).append(battle.title)
    return left


def post_character(store: Store, asker: Asker, ship: str, station: str, name: str | None, empty: bool) -> str:
    with _commanding(store, asker) as (db, session, campaign, side):
        _require_lull(session)
        vessel = vessel_named(campaign.sides[side].vessels(), ship)
        if empty:
            station = assign_station(campaign.sides[side].vessels(), vessel, station, None, {})
            return f"{vessel.name} has no character as {station}."
        stored = characters.find(db, asker.user, name)
        station = assign_station(
            campaign.sides[side].vessels(), vessel, station, stored.id, {stored.id: stored.character}
        )
        return (
            f"{stored.character.name} is now {station} of {vessel.name}, and earns XP in each battle that it survives."
        )


def concede(store: Store, asker: Asker) -> None:
    with _commanding(store, asker) as (db, session, campaign, side):
        if len(campaign.world.playing) > 2 and any(side in sides for sides in campaign.world.fronts.values()):
            raise Refusal("Your side is in a battle. Concede that first, in its thread.")
        remove_side(campaign, side, "side-conceded")
        campaign.changes.append(Note("conceded", {"side": side}))
        decide_outcome(campaign, closing=False)
        announce(db, session, asker.now, Who(asker.user), f" conceded for {side}.")
        retire_seats(session, campaign.world)
        if campaign.world.outcome:
            save_round(db, session, campaign, asker.now, campaign.world.round)
    clock.proceed(store, asker.now, session.id, session.stop)
