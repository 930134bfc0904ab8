"""Opens a battle's lobby, and starts it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain

from msgspec.structs import replace

from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick, plain
from engine.model.battle import Battle, Pace, save
from engine.model.ship_classes import ShipClass
from engine.model.view import View
from engine.rulesets.registry import OPTIONS, option_remarks, rules_for
from engine.scenarios.changes import as_set_up
from engine.scenarios.fleets import Feature, Match, is_match, read_match, read_terrain
from engine.scenarios.format import Scenario
from engine.scenarios.layout import Layout
from engine.scenarios.library import bundled, read_scenario
from engine.scenarios.matches import DEFAULT_RULES, match_scenario, retold, with_terrain
from engine.scenarios.skirmish import SKIRMISH, draw_fleet, draw_skirmish, skirmish_layout
from engine.shipyard.stock import mixed_warning
from games.battles import party_crews, party_ships, stations
from games.battles.house_tables import changes, tables_for
from games.battles.lobby import budgets
from games.battles.lobby.drafts import refresh, set_up_plan
from games.battles.looking import Viewer, viewer_from
from games.battles.playing import take
from games.battles.stops import current, rekey, save_stop, update_idle_seats
from games.records.battles import KIND, Advanced, BattlePlan, StopRecord
from games.records.deadlines import Limit
from games.records.sessions import Asker, Session
from games.sessions import access, clock, readiness, refereeing, seats
from games.sessions.access import post
from games.sessions.dice import new_secret, retire_secret
from games.sessions.notices import Notice
from games.shipyard import designs
from games.store import Db, Store, battles, outbox, party_log, sessions
from games.store.battles import Packed
from games.workers import heavy


class Opening(outbox.Post, tag="battle.opening"):
    game: int
    commitment: str


class Thread(outbox.Post, tag="battle.thread"):
    """Announces a battle whose seats are filled, and starts it in a thread on that message."""

    game: int
    title: str

    def thread_name(self) -> str:
        return self.title

    def delivered(self, db: Db, delivery: outbox.Delivery) -> None:
        self._start(db, delivery.thread, delivery.now)
        if not delivery.thread:
            words = (
                f"I could not open a thread for {self.title}: I need the Create Public Threads permission, in a text "
                f"channel. The GM can open one, and use /gm move game:{self.game} in it."
            )
            outbox.post(db, delivery.channel, Notice([words]))

    def undelivered(self, db: Db) -> None:
        self._start(db, None, None)

    def _start(self, db: Db, thread: int | None, now: datetime | None) -> None:
        session = sessions.get(db, self.game)
        if session and session.status == "lobby":
            now = now or session.active_at
            session.channel = session.channel or thread
            if not session.channel:
                clock.hold(session, "parked", now)
            begin(db, session, now)
            sessions.save(db, session)


def draw_up(
    store: Store,
    asker: Asker,
    name: str | None,
    file: bytes | None,
    rules: str | None,
    options: str,
    pace: Pace,
    *,
    fleets: str | None = None,
    terrain: str = "",
    points: int | None = None,
    seed: str | None = None,
) -> BattlePlan:
    """Returns a plan from what was typed or uploaded. A `seed` is given only to draw the same fleets again."""
    sources = {"a scenario": name or None, "a file": file, "fleets": fleets, "points": points}
    given = [what for what, source in sources.items() if source is not None]
    if len(given) > 1:
        raise Refusal(f"Give {given[0]} or {given[1]}, not both.")
    chosen, features = read_options(options), read_terrain(terrain)
    if name and is_match(name):
        name, fleets = None, name
    ready: dict[str, Scenario | None] = {SKIRMISH: None, **bundled()}
    scenario = heavy(read_scenario, file) if file is not None else pick(name or SKIRMISH, ready, "scenario")
    if scenario:
        return _plan_for(store, asker, BattlePlan(scenario, rules, chosen, pace), features, uploaded=file is not None)
    played, saved, layout = rules_for(rules or DEFAULT_RULES, chosen), dict[str, ShipClass](), Layout()
    if fleets is not None:
        match, saved = _typed_match(store, asker, fleets)
        features |= match.terrain
    elif points is not None:
        match = Match([draw_fleet(seed or new_secret(), played, points)] * 2)
    else:
        match, layout = draw_skirmish(seed or new_secret(), played), skirmish_layout(played)
        features = features if terrain.strip() else match.terrain
    scenario = match_scenario(Match(match.fleets, features), saved, rules, chosen, layout=layout)
    return BattlePlan(scenario, pace=pace, layout=layout, budget=points)


def _typed_match(store: Store, asker: Asker, typed: str) -> tuple[Match, dict[str, ShipClass]]:
    """A match may name the asker's saved designs, and their party's ships, which win a clash of names."""
    with store.read() as db:
        own = party_ships.classes(db, asker)
        match = read_match(typed, [*designs.usable(db, asker.guild, asker.user), *party_ships.names(db, asker)])
        fleets = [party_ships.expand_whole_party(db, asker, fleet) for fleet in match.fleets]
        saved = designs.classes(db, asker.guild, asker.user, set(chain(*fleets)) - own.keys())
    return match._replace(fleets=fleets), saved | own


def _plan_for(
    store: Store, asker: Asker, plan: BattlePlan, features: Collection[Feature], uploaded: bool
) -> BattlePlan:
    """A file may use the asker's saved designs, and their party's ships."""
    if uploaded:
        wanted = {entry.class_name for entry in plan.scenario.ships} - plan.scenario.classes.keys()
        with store.read() as db:
            plan.classes = designs.classes(db, asker.guild, asker.user, wanted) | party_ships.classes(db, asker)
    if features:
        before = as_set_up(plan.scenario, heavy(set_up_plan, plan, None, ""))
        plan.scenario = retold(before, None, with_terrain(before, None, features), None)
    return plan


def read_options(typed: str, others: Iterable[str] = ()) -> tuple[str, ...]:
    """A space may part two options or stand for the hyphen in one."""
    items = [item.strip() for item in re.split(r"[,;+]| and ", plain(typed)) if fold(item) not in ("", "none")]
    known = {fold(option) for option in (*OPTIONS, *others)}
    return tuple(word for item in items for word in ([item] if fold(item) in known else item.split()))


def terms(view: View) -> list[str]:
    """Returns what players should know before they sit down."""
    rules = " + ".join((view.rules.name, *view.rules.options))
    found = [f"Rules: {rules}. Pace: {view.pace}. Turn limit: {view.turn_limit}."]
    if changed := changes(view.tables):
        found.append(f"The tables differ from the standard: {changed}.")
    return [*found, *option_remarks(view), *filter(None, [mixed_warning(ship.design for ship in view.ships.values())])]


def open_lobby(
    store: Store,
    asker: Asker,
    plan: BattlePlan,
    deadline: str | None = None,
    secret: str | None = None,
    *,
    refereed: bool = False,
) -> Viewer:
    """The asker becomes its GM. A `secret` is given only to make a battle repeatable."""
    with store.read() as db:
        limit = clock.limit_for(db, asker.user, deadline)
        tables = tables_for(db, asker.guild, asker.user)
    battle = heavy(set_up_plan, plan, tables, secret or new_secret())
    # The GM's other designs are no part of this battle, and must not outlive a request to be forgotten.
    fielded = {ship.class_name for ship in battle.ships.values()}
    plan = replace(plan, classes={name: design for name, design in plan.classes.items() if name in fielded})
    with store.write() as db:
        session = create(db, battle, asker.guild, asker.channel, asker.user, limit, asker.now)
        battles.put_plan(db, session.id, plan)
        session.refereed = refereed
        if names_party := not fielded.isdisjoint(party_ships.classes(db, asker)):
            refresh(db, session, asker)
            battle = current(db, session)
        if refereed or names_party:
            sessions.save(db, session)
    return viewer_from(session, battle, asker.user, 0)


def open_in_thread(
    db: Db,
    source: BattlePlan | Packed,
    *,
    guild: int | None,
    channel: int,
    gm: int | None,
    teams: Mapping[str, Sequence[int]],
    now: datetime,
    limit: Limit | None = None,
    parent: int | None = None,
    prepare: Callable[[Battle], object] | None = None,
    level: str = seats.DEFAULT_LEVEL,
) -> int:
    """Opens a battle with no lobby, in a new thread of `channel`. The computer plays each side that has no team."""
    if isinstance(source, Packed):
        session, battle = create_imported(db, source, guild, None, gm, limit, now, parent)
    else:
        battle = set_up_plan(source, tables_for(db, guild, gm), new_secret())
        if prepare:
            prepare(battle)
        session = create(db, battle, guild, None, gm, limit, now, parent)
    session.computers = {side: level for side in battle.sides if side not in battle.relations.neutrals}
    for side, team in teams.items():
        for user in () if side in session.out else team:
            seats.sit(session, user, side)
    sessions.save(db, session)
    outbox.post(db, channel, Thread(session.id, battle.title))
    return session.id


def create(
    db: Db,
    battle: Battle,
    guild: int | None,
    channel: int | None,
    gm: int | None,
    limit: Limit | None,
    now: datetime,
    parent: int | None = None,
) -> Session:
    session = Session(
        kind=KIND,
        title=battle.title,
        guild=guild,
        channel=channel,
        gm=gm,
        parent=parent,
        sides=list(battle.sides),
        out=list(battle.relations.neutrals),
        relations=battle.relations,
        moment="Lobby",
        limit=limit,
        active_at=now,
    )
    access.add(db, session)
    battles.give_room(db, session.id)
    battles.put_snapshot(db, session.id, 0, save(battle))
    return session


def create_imported(
    db: Db,
    stored: Packed,
    guild: int | None,
    channel: int | None,
    gm: int | None,
    limit: Limit | None,
    now: datetime,
    parent: int | None = None,
) -> tuple[Session, Battle]:
    """Returns a lobby for a battle that has a past, and its last position. The caller saves the session."""
    opening, battle = stored.positions()
    session = create(db, opening, guild, channel, gm, limit, now, parent)
    battles.add_packed(db, session.id, stored)
    session.stop = len(stored.stops)
    update_idle_seats(session, battle)
    retire_secret(db, session.id, "exported")
    return session, battle


def start(store: Store, asker: Asker) -> Session:
    return readiness.start(store, asker, KIND, begin)


def begin(db: Db, session: Session, now: datetime) -> None:
    """Posts the briefing and the dice's hash, and plays to the first stop. The caller saves the session."""
    budgets.reveal(db, session, now)
    if party_log.enlisted(db, session.id):
        refresh(db, session)
    battle, stop = current(db, session), StopRecord()
    party_crews.let_captains_lead(db, session, battle)
    for side in session.sides:
        stations.deal(db, session, battle, side)
    refereeing.seat_referee(session)
    post_opening(db, session, battle)
    if session.stop:
        stop = stand_in(db, session, session.stop)
    else:
        rekey(db, session, battle, stop)
        take(battle, stop, Advanced())
    save_stop(db, session, battle, stop, now)


def post_opening(db: Db, session: Session, battle: Battle) -> None:
    post(db, session, Opening(session.id, commitment(battle.secret)))


def stand_in(db: Db, session: Session, number: int) -> StopRecord:
    """Returns the record for a new stop that takes the place of an old one, and of all that followed it."""
    battles.undo_from(db, session.id, number)
    return replace(battles.stop(db, session.id, number), steps=[], rolls=[], copy_of=number)
