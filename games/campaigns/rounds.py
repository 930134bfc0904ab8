"""Takes a campaign from round to round, and through the battles between them."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from engine.campaign.battles.battlefield import assign_crews
from engine.campaign.battles.results import Engagement, apply_result
from engine.campaign.model.state import Campaign, World
from engine.campaign.play import rounds
from engine.campaign.reports.wording import moment, moment_words
from engine.model.battle import Battle
from engine.model.tables import Tables
from engine.vessels.crews import Characters
from games import experience
from games.battles.ending import end_early
from games.battles.house_tables import tables_for
from games.battles.opening import open_in_thread
from games.battles.stops import on_battle_end, readable
from games.campaigns import dividing
from games.campaigns.looking import KIND, aboard
from games.records.battles import BattlePlan, Ended
from games.records.sessions import Session
from games.sessions import clock, extensions
from games.sessions.access import announce, post
from games.sessions.campaign_ties import carry_absences, carry_to_campaign
from games.store import Db, Store, campaigns, characters, crew_members, dice_secrets, outbox, sessions
from games.store.battles import Packed
from games.store.damage import DamagedRow
from games.workers import heavy


class Bulletin(outbox.Post, tag="campaign.bulletin"):
    """It carries only the world, which holds no secret, and only the news that is to be told."""

    game: int
    stop: int
    world: World
    waiting: list[int] = []
    ping: list[int] = []
    due: datetime | None = None
    secret: str | None = None  # of the dice, once it is over


class HistoryPost(outbox.Post, tag="campaign.history"):
    game: int


extensions.offer_in(KIND)


@clock.resolves(KIND)
def resolve(store: Store, session: Session, now: datetime) -> None:
    with store.read() as db:
        campaign = campaigns.get(db, session.id)
        campaign.rekey(dice_secrets.replacement(db, session.id) or campaign.secret)
        crew, tables = aboard(db, campaign.sides.values()), tables_for(db, session.guild, session.gm)
    first, people = campaign.world.round, {seat.side for seat in session.active}
    campaign, engagements = heavy(_play, campaign, session.computers, crew, people, tables)
    with store.write() as db:
        clock.close_stop(db, session, now)
        fight(db, session, campaign, engagements, now, first)
        sessions.save(db, session)


def _play(
    campaign: Campaign, computers: dict[str, str], crew: Characters, people: set[str], tables: Tables | None
) -> tuple[Campaign, list[Engagement]]:
    return campaign, rounds.run_on(campaign, computers, crew, people, tables)


def fight(
    db: Db, session: Session, campaign: Campaign, engagements: list[Engagement], now: datetime, first: int
) -> None:
    """Opens the battles, or else the next wait, with the news from round `first` on. The caller saves the session."""
    campaigns.keep_for_undo(db, session.id)
    campaign.awarded, campaign.changes = {}, []
    _pay(db, campaign, campaign.unpaid)
    campaign.unpaid = {}
    if not engagements:
        save_round(db, session, campaign, now, first)
        return
    plans = {each.system: BattlePlan(each.scenario, pace=campaign.world.settings.pace) for each in engagements}
    open_battles(db, session, campaign, plans, now, first)
    for number, engagement in zip(session.children, engagements, strict=True):
        for tag, vessel in campaign.ships_in_battle(engagement.system).items():
            for character in vessel.officers.values():
                if stored := characters.get(db, character):
                    crew_members.note(db, stored.user, number, tag, stored.character.name)


def open_battles(
    db: Db, session: Session, campaign: Campaign, sources: Mapping[str, BattlePlan | Packed], now: datetime, first: int
) -> None:
    """Opens a new or an imported battle at each system, and waits for them. The caller saves the session."""
    clock.open_stop(db, session, now, moment_words(campaign.world, in_battles=True), [])
    session.due = None
    # This round's news is told once its battles are over.
    news = [item for item in campaign.world.news if first <= item.round < campaign.world.round]
    post(db, session, Bulletin(session.id, session.stop, replace(campaign.world, news=news)))
    session.children = [_open_battle(db, session, campaign, system, each, now) for system, each in sources.items()]
    campaigns.put(db, session.id, campaign)


def _open_battle(
    db: Db, session: Session, campaign: Campaign, system: str, source: BattlePlan | Packed, now: datetime
) -> int:
    sides = source.scenario.sides if isinstance(source, BattlePlan) else source.positions()[0].sides
    plays = campaign.world.players_of(sides)
    teams = {side: [seat.user for seat in session.team(player)] for side, player in plays.items()}
    present = {seat.user for seat in dividing.called_to(session, campaign, system)}
    number = open_in_thread(
        db,
        source,
        guild=session.guild,
        channel=session.channel or 0,
        gm=session.gm,
        teams={
            side: [user for user in team if user in present]
            for side, team in teams.items()
            if not campaign.sides[plays[side]].delegates
        },
        now=now,
        limit=session.limit,
        parent=session.id,
        prepare=partial(assign_crews, campaign, system, aboard(db, campaign.sides.values())),
    )
    if battle := sessions.get(db, number):
        battle.plays = plays
        for seat in battle.seats:
            seat.ships = dividing.held_in_battle(session, campaign, system, seat.user)
        for side, player in plays.items():
            if player in session.computers:
                battle.computers[side] = session.computers[player]
            # Those who left it to the computer can take it back, under whatever name the scenario has for their side.
            for user in teams[side]:
                battle.mark_seen(user, side)
        sessions.save(db, battle)
    campaigns.add_battle(db, number, session.id, system)
    return number


@on_battle_end
def bring_home(db: Db, fought: Session, battle: Battle, now: datetime) -> None:
    """It runs in the transaction that stores the result, so the two are saved together or not at all."""
    where = campaigns.take_battle(db, fought.id)
    session = sessions.get(db, where[0]) if where else None
    if not (where and session):
        return
    try:
        campaign = campaigns.get(db, session.id)
    except DamagedRow as damage:
        announce(db, session, now, f"The result of {fought.title} cannot be counted. {damage}")
        return
    _pay(db, campaign, apply_result(campaign, where[1], battle))
    carry_to_campaign(fought, session)
    carry_absences(fought, session)
    session.children.remove(fought.id)
    session.active_at = now
    if session.children:
        campaigns.put(db, session.id, campaign)
    else:
        _close(db, session, campaign, now)
    sessions.save(db, session)


def _pay(db: Db, campaign: Campaign, earned: Mapping[int, int]) -> None:
    for character, xp in earned.items():
        if paid := experience.pay(db, character, xp, campaign.overpaid):
            campaign.awarded[character] = campaign.awarded.get(character, 0) + paid


def _close(db: Db, session: Session, campaign: Campaign, now: datetime) -> None:
    played = campaign.world.round
    rounds.close(campaign)
    save_round(db, session, campaign, now, played)


def save_round(db: Db, session: Session, campaign: Campaign, now: datetime, news_from: int | None) -> None:
    """Stores the campaign, begins its next wait or ends it, and posts the bulletin. The caller saves the session."""
    world, ping = campaign.world, list[int]()
    retire_seats(session, world)
    _call_off_battles(db, session, now)
    if world.outcome:
        clock.finish(session, moment(world))
    else:
        ping = clock.open_stop(db, session, now, moment_words(world), world.awaited)
    with_news = replace(world, news=[item for item in world.news if news_from and item.round >= news_from])
    waiting, due = [seat.user for seat in session.waiting_for], session.due if session.ticking else None
    secret = ", then ".join([*campaign.earlier_secrets, campaign.secret]) if world.outcome else None
    post(db, session, Bulletin(session.id, session.stop, with_news, waiting, ping, due, secret))
    if world.outcome and campaign.frames:
        post(db, session, HistoryPost(session.id))
    campaigns.put(db, session.id, campaign)


def abandon(db: Db, session: Session, now: datetime) -> None:
    """Ends a campaign that is damaged beyond reading, so that it gives up its channel. The caller saves the session."""
    _call_off_battles(db, session, now)
    clock.finish(session, "Called off")


def _call_off_battles(db: Db, session: Session, now: datetime) -> None:
    """Any that are left when a campaign ends or is undone. Nothing comes back from them."""
    for number in session.children:
        campaigns.take_battle(db, number)
        if (battle := sessions.get(db, number)) and battle.status != "over":
            carry_to_campaign(battle, session)
            announce(db, battle, now, f"This battle is called off: it no longer counts in {session.title}.")
            if readable(db, battle, battle.stop):
                end_early(db, battle, Ended("called off"), now)
            else:
                clock.finish(battle, "Called off")
            sessions.save(db, battle)
    session.children = []


def retire_seats(session: Session, world: World) -> None:
    session.out = [*world.out, *world.relations.neutrals]
    for seat in session.seats:
        seat.idle = seat.side in world.out
