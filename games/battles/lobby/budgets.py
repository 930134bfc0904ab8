"""A battle by points: each side buys its fleet in secret, and the fleets are revealed at the start.

A purchase stays in the lobby's plan until then, so no view of the battle can show it."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.model.ship_classes import ShipClass, standard_classes
from engine.scenarios.changes import set_fleet
from engine.scenarios.fleets import Fleet, fleet_in_words
from engine.scenarios.layout import class_of
from engine.scenarios.matches import rules_in
from engine.scenarios.skirmish import MOST_BOUGHT, draw_fleet, fleet_price
from games.battles.lobby.drafts import LobbyDraft, draft_of, readable_plan, rebuild, typed_fleet
from games.battles.looking import hides_ships
from games.records.battles import KIND, Buying, Purchase
from games.records.sessions import EVERY_SIDE, Asker, Session
from games.sessions.access import announce, changing, require_seat
from games.sessions.dice import new_secret
from games.shipyard import designs
from games.store import Db, Store, battles


class FleetChange(NamedTuple):
    add: str = ""  # a fleet, as it was typed
    remove: Collection[str] = ()  # one ship of each class
    afresh: bool = False
    done: bool = False


class Shop(NamedTuple):
    """A side's purchase, for its own captains."""

    game: int
    side: str
    budget: int
    fleet: Fleet
    price: int
    done: bool
    offers: dict[str, tuple[ShipClass, int]]  # each class that the side can still afford, and what it would add


def set_budget(draft: LobbyDraft, budget: int | None, seed: str, stations: dict[str, Fleet] | None = None) -> None:
    """Forgets every purchase. With a budget, all sides get the same fleet, which stands until they buy their own."""
    draft.plan.budget, draft.plan.purchases = budget, {}
    draft.session.seen = {user: side for user, side in draft.session.seen.items() if side == EVERY_SIDE}
    if budget is not None:
        fleet = draw_fleet(seed, rules_in(draft.scenario), budget)
        for side, own in (stations or _stations(draft)).items():
            _put(draft, side, Purchase(fleet), own)


def buy_again(db: Db, session: Session) -> None:
    """Gives a rematch's lobby the budget that its fleets were bought with, if they were."""
    draft = draft_of(db, session)
    if bought := draft.plan.bought:
        before, draft.plan.bought = replace(draft.plan), None
        set_budget(draft, bought.budget, new_secret(), bought.stations)
        rebuild(draft, before)


def _buyers(draft: LobbyDraft) -> list[str]:
    return [side for side in draft.scenario.sides if side not in draft.scenario.neutrals]


def _stations(draft: LobbyDraft) -> dict[str, Fleet]:
    """A station that is in orbit before anything is bought is part of the terrain, and stays with its side."""
    scenario = draft.scenario
    in_orbit = [entry for entry in scenario.ships if entry.orbit and class_of(scenario, entry).kind == "station"]
    return {side: [entry.class_name for entry in in_orbit if entry.side == side] for side in _buyers(draft)}


def _put(draft: LobbyDraft, side: str, purchase: Purchase, stations: Fleet) -> None:
    draft.scenario = set_fleet(draft.scenario, draft.battle, side, [*purchase.fleet, *stations], purchase.designs)


def shop(store: Store, asker: Asker, change: FleetChange | None = None) -> Shop:
    """Shows the asker's side's purchase, after any change. Whoever has seen one can play no other side."""
    with changing(store, asker, KIND) as (db, session):
        draft = draft_of(db, session)
        budget, rules = draft.plan.budget, rules_in(draft.scenario)
        if budget is None:
            raise Refusal("This battle's fleets are not bought with points. /battle status shows them.")
        side = require_seat(session, asker.user).side
        old = draft.plan.purchases.get(side, Purchase([]))
        new = _changed(db, asker, old, change) if change else old
        cost = fleet_price(new.fleet, rules, new.designs)
        if cost > budget:
            raise Refusal(f"That fleet costs {count(cost, 'point')}, which is {cost - budget:,} too many. Buy less.")
        if new.fleet or old.fleet:
            session.mark_seen(asker.user, side)
        if new != old:
            battles.put_plan(db, session.id, replace(draft.plan, purchases=draft.plan.purchases | {side: new}))
            session.active_at = asker.now
        if new.done and not old.done and {seat.user for seat in session.seats} != {asker.user}:
            announce(db, session, asker.now, f"{side} has chosen its fleet.")
        classes = standard_classes() | designs.classes(db, asker.guild, asker.user) | new.designs
    totals = {name: fleet_price([*new.fleet, name], rules, classes) for name in classes}
    offers = {name: (classes[name], total - cost) for name, total in totals.items() if total <= budget}
    return Shop(session.id, side, budget, new.fleet, cost, new.done, offers if len(new.fleet) < MOST_BOUGHT else {})


def _changed(db: Db, asker: Asker, old: Purchase, change: FleetChange) -> Purchase:
    added, saved = typed_fleet(db, asker, change.add, old.designs) if change.add.strip() else ([], {})
    fleet = added if change.afresh else [*old.fleet, *added]
    for name in set(change.remove) & set(fleet):
        fleet.remove(name)
    if len(fleet) > MOST_BOUGHT:
        raise Refusal(f"A side buys at most {MOST_BOUGHT} ships. Choose fewer and larger ones.")
    used = {name: design for name, design in (old.designs | saved).items() if name in fleet}
    return Purchase(fleet, used, change.done)


def reveal(db: Db, session: Session, now: datetime) -> None:
    """Puts what each side bought into the battle. The computer buys now, and knows nothing of the others' choice."""
    plan = readable_plan(db, session)
    if not plan or plan.budget is None:
        return
    if buying := [side for side in session.sides if session.team(side) and side not in plan.chosen]:
        raise Refusal(f"Not every fleet is chosen. A captain of {listing(buying)} must press Buy ships, and then Done.")
    draft = draft_of(db, session)
    before, rules = replace(draft.plan), rules_in(draft.scenario)
    draft.plan.bought = Buying(plan.budget, _stations(draft))
    for side, own in draft.plan.bought.stations.items():
        if side in session.computers:
            _put(draft, side, Purchase(draw_fleet(f"{draft.battle.secret}/{side}", rules, plan.budget)), own)
        elif session.team(side) and plan.purchases[side].fleet:
            _put(draft, side, plan.purchases[side], own)
    draft.plan.budget, draft.plan.purchases = None, {}
    rebuild(draft, before)
    if not hides_ships(draft.battle):
        ships = draft.scenario.ships
        fleets = (
            f"{side} has {fleet_in_words(each.class_name for each in ships if each.side == side)}."
            for side in _buyers(draft)
        )
        announce(db, session, now, f"The fleets are revealed. {' '.join(fleets)}")
