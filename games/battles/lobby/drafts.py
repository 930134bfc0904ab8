"""A lobby's battle is set up afresh from its plan after each change, so the two never disagree."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.model.battle import Battle, save
from engine.model.ship_classes import ShipClass
from engine.model.ships import Ship
from engine.model.tables import Tables
from engine.model.view import View
from engine.scenarios.changes import as_set_up, with_condition, with_places
from engine.scenarios.fleets import Fleet, read_fleet
from engine.scenarios.format import Scenario
from engine.scenarios.layout import line_up
from engine.scenarios.matches import briefing_for, retold
from engine.scenarios.setup import set_up
from games.battles import party_crews, party_ships
from games.battles.house_tables import tables_for
from games.battles.looking import viewer_of
from games.battles.stops import current
from games.records.battles import KIND, BattlePlan
from games.records.sessions import EVERY_SIDE, Asker, Session
from games.sessions.access import announce, as_gm, changing, find, require_part
from games.shipyard import designs
from games.store import Db, Store, battles
from games.store.damage import DamagedRow


@dataclass
class LobbyDraft:
    """A lobby while it is being changed. `plan` is what it will become, and `battle` what it was."""

    db: Db
    session: Session
    plan: BattlePlan
    battle: Battle
    news: str = ""  # what the asker did, as in "added a planet"

    @property
    def scenario(self) -> Scenario:
        return self.plan.scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        self.plan.scenario = scenario


class Lobby(NamedTuple):
    """What everyone may see of a lobby. The plan is there for its settings, and holds secrets."""

    session: Session
    view: View
    plan: BattlePlan | None
    party_terms: list[str]

    @property
    def budget(self) -> int | None:
        return self.plan.budget if self.plan else None

    @property
    def chosen(self) -> set[str]:
        """Returns the sides that have finished buying."""
        return self.plan.chosen if self.plan else set()

    @property
    def briefing(self) -> str:
        """A briefing that names the fleets says nothing true until they have been bought."""
        if self.plan and self.budget and self.view.briefing == briefing_for(self.plan.scenario, self.plan.layout):
            return ""
        return self.view.briefing


def look(store: Store, asker: Asker) -> Lobby:
    with store.read() as db:
        session = find(db, asker, KIND)
        if session.status != "lobby":
            raise Refusal("This battle has started. /battle status shows it, and /gm has the GM's powers.")
        view = viewer_of(db, session, None).view
        return Lobby(session, view, readable_plan(db, session), party_ships.lobby_lines(db, session, view.ships))


def set_up_plan(plan: BattlePlan, tables: Tables | None, secret: str) -> Battle:
    return set_up(
        plan.scenario,
        secret=secret,
        rules=plan.rules,
        options=plan.options,
        pace=plan.pace,
        tables=tables,
        classes=plan.classes,
    )


def readable_plan(db: Db, session: Session) -> BattlePlan | None:
    """An imported battle has no plan, and one whose plan is damaged can still be played."""
    with suppress(DamagedRow):
        return battles.plan(db, session.id)
    return None


def is_editable(store: Store, asker: Asker) -> bool:
    with store.read() as db:
        session = find(db, asker, KIND)
        return session.status == "lobby" and readable_plan(db, session) is not None


def draft_of(db: Db, session: Session) -> LobbyDraft:
    plan = battles.plan(db, session.id)
    if session.status != "lobby" or not plan:
        raise Refusal("This battle's fleets are settled. The GM can still add a ship with /gm spawn.")
    battle = current(db, session)
    scenario = as_set_up(plan.scenario, battle)
    return LobbyDraft(
        db, session, replace(plan, scenario=scenario, rules=None, options=(), classes={}, pace=battle.pace), battle
    )


@contextmanager
def redrafting(store: Store, asker: Asker) -> Iterator[LobbyDraft]:
    """The asker is the GM or a player, and the caller checks anything finer. The others at the table get the news."""
    with changing(store, asker, KIND) as (db, session):
        require_part(session, asker)
        draft = draft_of(db, session)
        before = replace(draft.plan)
        yield draft
        draft.plan.shared = draft.plan.shared or asker.user != session.gm
        rebuild(draft, before, asker)
        session.active_at = asker.now
        if draft.news and {session.gm, *(seat.user for seat in session.seats)} - {asker.user}:
            announce(db, session, asker.now, *as_gm(session, asker), f" {draft.news}.")
        keep_seats(session)


def rebuild(draft: LobbyDraft, before: BattlePlan, asker: Asker | None = None) -> None:
    """Stores the plan and its battle. Crews stay aboard the ships that have not changed.

    Any ship of the asker's party that the plan now names is brought in."""
    db, session, plan, old = draft.db, draft.session, draft.plan, draft.battle
    enlisting = party_ships.enlist(db, session, plan, asker)
    plan.scenario = enlisting.scenario
    if plan.layout:
        if plan.layout.defender not in set(plan.scenario.sides) - set(plan.scenario.neutrals):
            plan.layout = replace(plan.layout, defender=None)
        plan.scenario = line_up(plan.scenario, plan.layout)
    plan.scenario = retold(before.scenario, before.layout, plan.scenario, plan.layout)
    battle = set_up_plan(plan, tables_for(db, session.guild, session.gm), old.secret)
    for tag, ship in battle.ships.items():
        if tag in old.ships and old.ships[tag].design == ship.design:
            referee.set_crew(battle, tag, old.ships[tag].crew)
    party_crews.board(db, session, battle, enlisting.changed)
    plan.purchases = {side: bought for side, bought in plan.purchases.items() if side in battle.sides}
    battles.put_plan(db, session.id, plan)
    battles.put_snapshot(db, session.id, 0, save(battle))
    session.title, session.sides, session.relations = battle.title, list(battle.sides), battle.relations
    session.out = list(battle.relations.neutrals)
    for seat in session.seats:
        seat.ships = [tag for tag in seat.ships if tag in battle.ships and battle.ships[tag].side == seat.side]
    party_crews.seat_members(db, session, battle, enlisting.new)


def refresh(db: Db, session: Session, asker: Asker | None = None) -> None:
    """Sets a lobby up again for the sake of a party's ships. The caller saves the session."""
    draft = draft_of(db, session)
    rebuild(draft, replace(draft.plan), asker)


def keep_seats(session: Session) -> None:
    """A side that has gone, or turned neutral, gives up its captains and has no secrets left to keep."""
    playing = set(session.sides) - set(session.out)
    session.seats = [seat for seat in session.seats if seat.side in playing]
    session.computers = {side: level for side, level in session.computers.items() if side in playing}
    session.seen = {user: side for user, side in session.seen.items() if side in (*playing, EVERY_SIDE)}


def typed_fleet(db: Db, asker: Asker, typed: str, known: Collection[str] = ()) -> tuple[Fleet, dict[str, ShipClass]]:
    """Returns a fleet, and the asker's saved designs.

    A class that is `known` to the battle already wins a clash of names."""
    fleet = read_fleet(typed, chain(designs.usable(db, asker.guild, asker.user), known))
    saved = designs.classes(db, asker.guild, asker.user, set(fleet) - set(known))
    return fleet, {name: design for name, design in saved.items() if name in fleet and name not in known}


def typed_fleet_or_party(
    db: Db, asker: Asker, typed: str, known: Collection[str] = ()
) -> tuple[Fleet, dict[str, ShipClass]]:
    """As `typed_fleet`, but it can also name the ships of the asker's party, which win a clash of names."""
    fleet, saved = typed_fleet(db, asker, typed, [*known, *party_ships.names(db, asker)])
    return party_ships.expand_whole_party(db, asker, fleet), saved | party_ships.classes(db, asker)


def write_in(draft: LobbyDraft, edited: Battle, ship: Ship) -> None:
    """Copies a GM's edit or new ship into the plan, so that it outlasts the next change."""
    was = draft.battle.ships.get(ship.tag)
    draft.scenario = with_condition(draft.scenario, ship)
    if not was or _course(was) != _course(ship):
        draft.scenario, draft.plan.layout = with_places(draft.scenario, edited), None
    draft.scenario = as_set_up(draft.scenario, edited)


def _course(ship: Ship) -> tuple[object, ...]:
    return ship.at, ship.facing, ship.speed, ship.velocity, ship.orbit, ship.docked_at
