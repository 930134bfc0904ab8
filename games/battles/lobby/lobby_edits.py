"""What the GM can change in a battle's lobby: its ships, sides, terrain, start and rules."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.text import listing, possessive
from engine.common.user_input import fold, plain, read_number, tidy_name
from engine.model.ship_classes import ShipClass
from engine.referee import rules_of
from engine.rulesets.limits import MOST_SIDES
from engine.rulesets.registry import rules_for
from engine.scenarios import additions, changes
from engine.scenarios.fleets import Feature, Fleet, fleet_in_words
from engine.scenarios.integrity import LONGEST_BRIEFING, LONGEST_TITLE
from engine.scenarios.layout import Layout
from engine.scenarios.match_words import match_words
from engine.scenarios.matches import briefing_for, title_for, with_terrain
from engine.scenarios.skirmish import draw_skirmish
from games.battles.exports import stem
from games.battles.lobby import budgets
from games.battles.lobby.drafts import LobbyDraft, draft_of, redrafting, typed_fleet, typed_fleet_or_party
from games.battles.looking import hides_ships
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions.access import find, require_gm, require_part
from games.sessions.dice import new_secret
from games.sessions.secrecy import chose_the_file, sees_everything
from games.store import Store

FIRST_SHIP = "frigate"
TERRAIN_NAMES: dict[Feature, str] = {"planet": "a planet", "station": "a station in orbit", "asteroids": "asteroids"}


@contextmanager
def _editing(store: Store, asker: Asker) -> Iterator[LobbyDraft]:
    with redrafting(store, asker) as draft:
        require_gm(draft.session, asker)
        yield draft


def _fleet_for(draft: LobbyDraft, asker: Asker, typed: str) -> tuple[Fleet, dict[str, ShipClass]]:
    """Even a refusal would name a hidden ship's class, so those are not offered."""
    read = typed_fleet if draft.plan.budget else typed_fleet_or_party
    return read(draft.db, asker, typed, () if hides_ships(draft.battle) else draft.scenario.classes)


def _ship_news(draft: LobbyDraft, side: str, news: str) -> None:
    draft.news = f"changed {possessive(side)} ships" if hides_ships(draft.battle) else news


def add_ships(store: Store, asker: Asker, side: str, typed: str) -> None:
    with _editing(store, asker) as draft:
        side, (fleet, saved) = draft.session.side_named(side), _fleet_for(draft, asker, typed)
        draft.scenario = additions.add_ships(draft.scenario, side, fleet, saved)
        _ship_news(draft, side, f"added {fleet_in_words(fleet)} to {side}")


def set_fleet(store: Store, asker: Asker, side: str, typed: str) -> None:
    with _editing(store, asker) as draft:
        side, (fleet, saved) = draft.session.side_named(side), _fleet_for(draft, asker, typed)
        draft.scenario = changes.set_fleet(draft.scenario, draft.battle, side, fleet, saved)
        _ship_news(draft, side, f"made {possessive(side)} fleet {fleet_in_words(fleet)}")


def _require_in_sight(draft: LobbyDraft, tags: Collection[str]) -> None:
    if hides_ships(draft.battle):
        raise Refusal("Ships are hidden under sensors. Give the side a whole new fleet, or turn sensors off first.")
    if gone := [tag for tag in tags if tag not in draft.battle.ships]:
        raise Refusal(f"{gone[0]} is no longer in this battle. /battle status shows the lobby as it is now.")


def remove_ships(store: Store, asker: Asker, tags: Collection[str]) -> None:
    with _editing(store, asker) as draft:
        _require_in_sight(draft, tags)
        left = {entry.side for entry in draft.scenario.ships if entry.tag not in tags}
        if emptied := [side for side in draft.session.sides if side not in left]:
            raise Refusal(f"That would leave {emptied[0]} with no ship. Add its new ships first.")
        draft.scenario = changes.remove_ships(draft.scenario, draft.battle, tags)
        draft.news = "removed " + listing(f"{tag} ({draft.battle.ships[tag].class_name})" for tag in tags)


def rename_ship(store: Store, asker: Asker, tag: str, typed: str) -> None:
    with _editing(store, asker) as draft:
        _require_in_sight(draft, [tag])
        draft.scenario = changes.rename_ship(draft.scenario, tag, typed)
        draft.news = f"named {tag} {tidy_name(typed, 'ship')}"


def add_side(store: Store, asker: Asker) -> str:
    with _editing(store, asker) as draft:
        if len(draft.session.sides) >= MOST_SIDES:
            raise Refusal(f"A battle has at most {MOST_SIDES} sides. Remove one first.")
        taken = set(map(fold, draft.session.sides))
        side = next(name for name in match_words().sides if fold(name) not in taken)
        draft.scenario = additions.add_ships(draft.scenario, side, [FIRST_SHIP])
        draft.news = f"added a side, {side}"
    return side


def remove_side(store: Store, asker: Asker, side: str) -> None:
    with _editing(store, asker) as draft:
        side = draft.session.side_named(side)
        if not draft.session.relations.at_war(other for other in draft.session.sides if other != side):
            raise Refusal(f"Without {side}, no two sides would be enemies. Add another side first.")
        tags = [entry.tag for entry in draft.scenario.ships if entry.side == side]
        draft.scenario = changes.remove_ships(draft.scenario, draft.battle, tags)
        draft.news = f"removed the side {side}"


def rename_side(store: Store, asker: Asker, side: str, typed: str) -> str:
    name = tidy_name(typed, "side")
    with _editing(store, asker) as draft:
        session, plan = draft.session, draft.plan
        side = session.side_named(side)
        draft.scenario, draft.news = changes.rename_side(draft.scenario, side, name), f"renamed {side} as {name}"
        if plan.layout and plan.layout.defender == side:
            plan.layout = replace(plan.layout, defender=name)
        for seat in session.team(side):
            seat.side = name
        session.seen = {user: name if seen == side else seen for user, seen in session.seen.items()}
        plan.purchases = {name if owner == side else owner: bought for owner, bought in plan.purchases.items()}
        if side in session.computers:
            session.computers[name] = session.computers.pop(side)
    return name


def set_stance(store: Store, asker: Asker, side: str, ally: str | None, neutral: bool) -> None:
    with _editing(store, asker) as draft:
        side, ally = draft.session.side_named(side), ally and draft.session.side_named(ally)
        draft.scenario = changes.set_stance(draft.scenario, side, ally=ally, neutral=neutral)
        stance = f"an ally of {ally}" if ally else "the enemy of every other side"
        draft.news = f"made {side} {'neutral' if neutral else stance}"


def add_terrain(store: Store, asker: Asker, feature: Feature) -> None:
    with _editing(store, asker) as draft:
        draft.scenario = with_terrain(draft.scenario, draft.plan.layout, [feature])
        draft.news = f"added {TERRAIN_NAMES[feature]}"


def remove_terrain(store: Store, asker: Asker, feature: Feature) -> None:
    with _editing(store, asker) as draft:
        if feature == "station":
            stations = [tag for tag, ship in draft.battle.ships.items() if ship.orbit and ship.design.kind == "station"]
            draft.scenario = changes.remove_ships(draft.scenario, draft.battle, stations)
        else:
            draft.scenario = changes.remove_bodies(draft.scenario, gravity=feature == "planet")
        draft.news = f"removed the {feature}"


def set_defender(store: Store, asker: Asker, side: str | None) -> None:
    with _editing(store, asker) as draft:
        side = side and draft.session.side_named(side)
        draft.plan.layout = replace(draft.plan.layout or Layout(), defender=side)
        draft.news = f"lined the fleets up with {side or 'nobody'} defending"


def set_range(store: Store, asker: Asker, base_hexes: int | None) -> None:
    with _editing(store, asker) as draft:
        draft.plan.layout = replace(draft.plan.layout or Layout(), range=base_hexes)
        draft.news = f"lined the fleets up at {_figure(draft, 'range', base_hexes)}"


def set_speed(store: Store, asker: Asker, base_hexes: int | None) -> None:
    with _editing(store, asker) as draft:
        draft.plan.layout = replace(draft.plan.layout or Layout(), speed=base_hexes)
        draft.news = f"lined the fleets up at {_figure(draft, 'speed', base_hexes)}"


def _figure(draft: LobbyDraft, what: str, base_hexes: int | None) -> str:
    scale = rules_for(draft.battle.rules).geometry.scale
    return f"the usual {what}" if base_hexes is None else f"{what} {base_hexes * scale}"


def set_rules(store: Store, asker: Asker, name: str) -> None:
    with _editing(store, asker) as draft:
        rules = rules_for(name, draft.scenario.options)
        draft.scenario, draft.news = replace(draft.scenario, rules=rules.name), f"set the rules to {rules.name}"
        _reprice(draft)


def set_option(store: Store, asker: Asker, option: str, on: bool) -> None:
    with _editing(store, asker) as draft:
        others = [each for each in draft.scenario.options if each != option]
        rules = rules_for(draft.scenario.rules, [*others, option] if on else others)
        draft.scenario = replace(draft.scenario, options=rules.options)
        draft.news = f"turned {option} {'on' if on else 'off'}"
        _reprice(draft)


def _reprice(draft: LobbyDraft) -> None:
    """Prices follow the rules. To keep only the purchases that still fit would tell the GM about them."""
    if draft.plan.budget is not None:
        budgets.set_budget(draft, draft.plan.budget, new_secret())
        draft.news += ", so every side must buy its fleet again"


def set_points(store: Store, asker: Asker, typed: str) -> None:
    """With nothing typed, the fleets are no longer bought."""
    points = read_number(typed, "budget") if typed.strip() else None
    with _editing(store, asker) as draft:
        budgets.set_budget(draft, points, new_secret())
        draft.news = f"gave each side {points:,} points to spend afresh" if points else "took the points away"


def draw_again(store: Store, asker: Asker) -> None:
    """Gives the first two sides the fleets of a fresh skirmish."""
    with _editing(store, asker) as draft:
        budgets.set_budget(draft, None, "")
        sides = [side for side in draft.session.sides if side not in draft.session.out]
        for side, fleet in zip(sides, draw_skirmish(new_secret(), rules_of(draft.battle)).fleets, strict=False):
            draft.scenario = changes.set_fleet(draft.scenario, draft.battle, side, fleet)
        draft.news = "drew new fleets"


def set_story(store: Store, asker: Asker, title: str, briefing: str) -> None:
    """Either is written to fit the battle if it is left empty."""
    title, briefing = (" ".join(plain(typed).split()) for typed in (title, briefing))
    if len(title) > LONGEST_TITLE or len(briefing) > LONGEST_BRIEFING:
        raise Refusal(f"A title holds {LONGEST_TITLE} characters, and a briefing {LONGEST_BRIEFING:,}. Shorten it.")
    with _editing(store, asker) as draft:
        scenario = draft.scenario
        briefing = briefing or briefing_for(scenario, draft.plan.layout)
        draft.scenario = replace(scenario, name=title or title_for(scenario), briefing=briefing)
        draft.news = "rewrote the title and briefing"


def scenario_file(store: Store, asker: Asker) -> tuple[str, bytes]:
    """A file holds every ship, so where they are hidden it is only for someone who knows them already."""
    with store.read() as db:
        session = find(db, asker, KIND)
        require_part(session, asker)
        draft = draft_of(db, session)
    own_work = chose_the_file(session, asker.user) and not draft.plan.shared
    if hides_ships(draft.battle) and not (own_work or sees_everything(session, asker, hides_ships=True)):
        raise Refusal("The file would show ships that sensors hide. The GM can turn that option off, and then save it.")
    return f"{stem(session)}.toml", msgspec.toml.encode(draft.scenario)
