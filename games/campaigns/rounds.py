"""Takes a campaign from round to round, and through the battles between them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from engine.battle import Battle
from engine.campaign import rounds
from engine.campaign.battles import Engagement, settle
from engine.campaign.crews import Characters, man
from engine.campaign.state import Campaign, World
from engine.campaign.words import moment
from engine.refusal import Refusal
from games.battles.motions import readable, step
from games.battles.opening import open_in_thread
from games.battles.record import Ended, Plan
from games.battles.stops import on_battle_end
from games.campaigns.looking import KIND, aboard
from games.sittings import clock
from games.sittings.access import announce, post
from games.sittings.campaign_ties import carry_to_campaign
from games.sittings.records import Sitting
from games.store import Db, Store, campaigns, characters, crew_members, dice_secrets, outbox, sittings
from games.store.battles import Packed
from games.store.damage import Damaged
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


@clock.resolves(KIND)
def resolve(store: Store, sitting: Sitting, now: datetime) -> None:
    with store.read() as db:
        campaign = campaigns.get(db, sitting.id)
        campaign.rekey(dice_secrets.replacement(db, sitting.id) or campaign.secret)
        people = aboard(db, campaign.sides.values())
    campaign, engagements = heavy(_play, campaign, sitting.computers, people)
    with store.write() as db:
        clock.close_stop(db, sitting, now)
        fight(db, sitting, campaign, engagements, now)
        sittings.save(db, sitting)


def _play(campaign: Campaign, computers: dict[str, str], people: Characters) -> tuple[Campaign, list[Engagement]]:
    return campaign, rounds.play(campaign, computers, people)


def fight(db: Db, sitting: Sitting, campaign: Campaign, engagements: list[Engagement], now: datetime) -> None:
    """Opens the round's battles or, if it has none, closes it. The caller saves the sitting."""
    campaigns.keep_for_undo(db, sitting.id)
    campaign.awarded, campaign.changes = {}, []
    if not engagements:
        _close(db, sitting, campaign, now)
        return
    open_battles(db, sitting, campaign, {each.system: Plan(each.scenario) for each in engagements}, now)
    for number, engagement in zip(sitting.children, engagements, strict=True):
        for tag, vessel in campaign.mustered(engagement.system).items():
            for character in vessel.officers.values():
                if stored := characters.get(db, character):
                    crew_members.note(db, stored.user, number, tag, stored.character.name)


def open_battles(
    db: Db, sitting: Sitting, campaign: Campaign, sources: Mapping[str, Plan | Packed], now: datetime
) -> None:
    """Opens a new or an imported battle at each system, and waits for them. The caller saves the sitting."""
    clock.open_stop(db, sitting, now, f"{moment(campaign.world)}, battles", [])
    sitting.due = None
    post(db, sitting, Bulletin(sitting.id, sitting.stop, replace(campaign.world, news=[])))
    sitting.children = [_open_battle(db, sitting, campaign, system, each, now) for system, each in sources.items()]
    campaigns.put(db, sitting.id, campaign)


def _open_battle(
    db: Db, sitting: Sitting, campaign: Campaign, system: str, source: Plan | Packed, now: datetime
) -> int:
    sides = source.scenario.sides if isinstance(source, Plan) else source.positions()[0].sides
    plays = campaign.world.players_of(sides)
    teams = {side: [seat.user for seat in sitting.team(player)] for side, player in plays.items()}
    number = open_in_thread(
        db,
        source,
        guild=sitting.guild,
        channel=sitting.channel or 0,
        gm=sitting.gm,
        teams={side: team for side, team in teams.items() if not campaign.sides[plays[side]].delegates},
        now=now,
        limit=sitting.limit,
        parent=sitting.id,
        prepare=partial(man, campaign, system, aboard(db, campaign.sides.values())),
    )
    if battle := sittings.get(db, number):
        battle.plays = plays
        for side, player in plays.items():
            if player in sitting.computers:
                battle.computers[side] = sitting.computers[player]
            # Those who left it to the computer can take it back, under whatever name the scenario has for their side.
            for user in teams[side]:
                battle.mark_seen(user, side)
        sittings.save(db, battle)
    campaigns.add_battle(db, number, sitting.id, system)
    return number


@on_battle_end
def bring_home(db: Db, fought: Sitting, battle: Battle, now: datetime) -> None:
    """It runs in the transaction that stores the result, so the two are saved together or not at all."""
    where = campaigns.take_battle(db, fought.id)
    sitting = sittings.get(db, where[0]) if where else None
    if not (where and sitting):
        return
    try:
        campaign = campaigns.get(db, sitting.id)
    except Damaged as damage:
        announce(db, sitting, now, f"The result of {fought.title} cannot be counted. {damage}")
        return
    for character, xp in settle(campaign, where[1], battle).items():
        _pay(db, campaign, character, xp)
    carry_to_campaign(fought, sitting)
    sitting.children.remove(fought.id)
    sitting.active_at = now
    if sitting.children:
        campaigns.put(db, sitting.id, campaign)
    else:
        _close(db, sitting, campaign, now)
    sittings.save(db, sitting)


def _pay(db: Db, campaign: Campaign, character: int, earned: int) -> None:
    """XP that the character kept from an undone round counts as paid already."""
    ahead = campaign.overpaid.pop(character, 0)
    if ahead > earned:
        campaign.overpaid[character] = ahead - earned
    elif xp := earned - ahead:
        # A sheet that can hold no more XP must not stop the battle from ending.
        with suppress(Refusal):
            characters.award_xp(db, character, xp)
            campaign.awarded[character] = campaign.awarded.get(character, 0) + xp


def _close(db: Db, sitting: Sitting, campaign: Campaign, now: datetime) -> None:
    played = campaign.world.round
    rounds.close(campaign)
    arrive(db, sitting, campaign, now, played)


def arrive(db: Db, sitting: Sitting, campaign: Campaign, now: datetime, news_of: int | None) -> None:
    """Stores the campaign, begins its next wait or ends it, and posts the bulletin. The caller saves the sitting."""
    world, ping = campaign.world, list[int]()
    retire_seats(sitting, world)
    _call_off_battles(db, sitting, now)
    if world.outcome:
        clock.finish(sitting, moment(world))
    else:
        ping = clock.open_stop(db, sitting, now, moment(world), world.playing)
    told = replace(world, news=[item for item in world.news if item.round == news_of])
    waiting, due = [seat.user for seat in sitting.waiting_for], sitting.due if sitting.ticking else None
    secret = ", then ".join([*campaign.earlier_secrets, campaign.secret]) if world.outcome else None
    post(db, sitting, Bulletin(sitting.id, sitting.stop, told, waiting, ping, due, secret))
    campaigns.put(db, sitting.id, campaign)


def abandon(db: Db, sitting: Sitting, now: datetime) -> None:
    """Ends a campaign that is damaged beyond reading, so that it gives up its channel. The caller saves the sitting."""
    _call_off_battles(db, sitting, now)
    clock.finish(sitting, "Called off")


def _call_off_battles(db: Db, sitting: Sitting, now: datetime) -> None:
    """Any that are left when a campaign ends or is undone. Nothing comes back from them."""
    for number in sitting.children:
        campaigns.take_battle(db, number)
        if (battle := sittings.get(db, number)) and battle.status != "over":
            carry_to_campaign(battle, sitting)
            announce(db, battle, now, f"This battle is called off: it no longer counts in {sitting.title}.")
            if readable(db, battle, battle.stop):
                step(db, battle, Ended("called off"), now)
            else:
                clock.finish(battle, "Called off")
            sittings.save(db, battle)
    sitting.children = []


def retire_seats(sitting: Sitting, world: World) -> None:
    sitting.out = list(world.out)
    for seat in sitting.seats:
        seat.idle = seat.side in world.out
