"""What a GM can do to a battle. Each use is announced."""

from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from engine import referee
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.battle import Battle, Pace
from engine.model.condition import RECOVERABLE
from engine.model.ship_classes import ShipClass, standard_classes
from engine.model.ships import Ship
from engine.orders.names import find
from engine.reports.phrases import called
from engine.scenarios import setup
from engine.scenarios.format import ShipEntry
from engine.shipyard.stock import mixed_warning
from games.battles import party_ships, ship_edits
from games.battles.ending import end_early
from games.battles.lobby import drafts, lobby_edits
from games.battles.looking import Viewer, gm_view, hides_ships, viewer_from
from games.battles.opening import post_opening
from games.battles.orders import amend, keep
from games.battles.ship_edits import ShipEdit
from games.battles.stops import current, post_report, readable
from games.records.battles import KIND, Ended, Paced
from games.records.sessions import Asker, Session
from games.sessions import access, clock, moving
from games.sessions.access import announce, as_gm, changing, require_gm, require_open
from games.sessions.secrecy import admit_gm, clearance
from games.shipyard import designs
from games.store import Db, Store, sessions


def editable(store: Store, asker: Asker) -> dict[str, str]:
    """Returns the tag of each ship that the GM may edit, by its label in the suggestions."""
    view = gm_view(*_in_hand(store, asker), asker)
    return {
        called(view, tag) if ship.fate == "present" else f"{called(view, tag)} ({ship.fate})": tag
        for tag, ship in view.ships.items()
        if ship.fate in ("present", *RECOVERABLE)
    }


def _in_hand(store: Store, asker: Asker) -> tuple[Session, Battle]:
    with store.read() as db:
        session = access.find(db, asker, KIND)
        require_gm(session, asker)
        require_open(session)
        return session, current(db, session)


def class_names(store: Store, asker: Asker) -> list[str]:
    with store.read() as db:
        require_gm(access.find(db, asker, KIND), asker)
        return list(party_ships.classes(db, asker) | standard_classes() | _classes(db, asker))


def _classes(db: Db, asker: Asker, *wanted: str) -> dict[str, ShipClass]:
    plan = drafts.readable_plan(db, access.find(db, asker, KIND))
    return designs.classes(db, asker.guild, asker.user, wanted) | (plan.scenario.classes if plan else {})


def _named(store: Store, asker: Asker, typed: str) -> tuple[Session, Ship]:
    """A GM who plays can touch only what their side sees. A neutral one who names a hidden ship's tag is let into
    every side's secrets first, since even a refusal would tell them about it."""
    session, battle = _in_hand(store, asker)
    view = gm_view(session, battle, asker)
    if session.neutral(asker.user) and any(fold(tag) == fold(typed) for tag in battle.ships.keys() - view.ships):
        with changing(store, asker, KIND) as (db, session):
            admit_gm(db, session, asker, "touch a hidden ship")
        view = gm_view(session, battle, asker)
    tag = find(view, typed)
    if tag not in view.ships:
        raise Refusal(f"{tag} is not a ship in sight.")
    return session, view.ships[tag]


def _alter(store: Store, asker: Asker, verb: str, change: Callable[[Db, Viewer, Battle], tuple[Ship, str]]) -> str:
    """Returns the whole story. The channel hears all of it, unless that would show up a neutral GM's hidden ship."""
    story, changed = [], []

    def altered(db: Db, viewer: Viewer, battle: Battle) -> str:
        hidden = battle.ships.keys() - referee.view(battle, None).ships
        ship, how = change(db, viewer, battle)
        changed.append(ship)
        story.append(f"{verb} {called(referee.view(battle, ship.side), ship.tag)}{how}")
        hidden |= battle.ships.keys() - referee.view(battle, None).ships
        if ship.tag not in hidden or not viewer.session.neutral(asker.user):
            return story[0]
        admit_gm(db, viewer.session, asker, "touch a hidden ship")
        return f"{verb} a ship that not every side can see"

    if not drafts.is_editable(store, asker):
        amend(store, asker, altered, by_gm=True)
        return f"You {story[0]}."
    with drafts.redrafting(store, asker) as draft:
        db, session = draft.db, draft.session
        require_gm(session, asker)
        battle = current(db, session)
        note = altered(db, viewer_from(session, battle, asker.user, session.stop), battle)
        drafts.write_in(draft, battle, changed[0])
        announce(db, session, asker.now, *as_gm(session, asker), f" {note}.")
    return f"You {story[0]}."


def edit(store: Store, asker: Asker, typed: str, wanted: ShipEdit) -> str:
    session, named = _named(store, asker, typed)

    def change(db: Db, viewer: Viewer, battle: Battle) -> tuple[Ship, str]:
        ship = battle.ships[named.tag]
        return ship, f": {'; '.join(ship_edits.change(viewer.view, battle, ship, wanted))}"

    return _alter(store, replace(asker, game=session.id, stop=session.stop), "edited", change)


def removable(store: Store, asker: Asker, typed: str) -> tuple[Session, str]:
    session, ship = _named(store, asker, typed)
    if ship.fate != "present":
        raise Refusal(f"{ship.tag} is not in play.")
    return session, ship.tag


def remove(store: Store, asker: Asker, typed: str) -> str:
    session, tag = removable(store, asker, typed)
    if session.status == "lobby":
        lobby_edits.remove_ships(store, asker, [tag])
        return f"You removed {tag}."

    def change(db: Db, viewer: Viewer, battle: Battle) -> tuple[Ship, str]:
        referee.remove_ship(battle, tag)
        return battle.ships[tag], " from play"

    return _alter(store, replace(asker, game=session.id, stop=session.stop), "removed", change)


def spawn(
    store: Store, asker: Asker, class_name: str, side: str, tag: str | None, name: str | None, where: ShipEdit
) -> str:
    _guard_hidden_tags(store, asker, side, tag)

    def change(db: Db, viewer: Viewer, battle: Battle) -> tuple[Ship, str]:
        owner = viewer.session.side_named(side)
        if owner in battle.conceded:
            raise Refusal(f"{owner} has conceded. /gm rewind undoes that.")
        place = ship_edits.read_place(where.at or "")
        entry = ShipEntry(tag=tag or _free_tag(battle, owner), name=name, class_name=class_name, side=owner, at=place)
        if not (own := party_ships.arriving(db, viewer.session, asker, class_name)):
            ship = setup.spawn(battle, entry, _classes(db, asker, class_name))
        elif viewer.session.status == "lobby":
            raise Refusal("Until the battle starts, add a party's ship with Type the fleet, in the lobby's menu.")
        elif name:
            raise Refusal("A party's ship keeps its own name, so leave out name.")
        else:
            ship = party_ships.spawn(db, viewer.session, battle, entry, own)
        how = "; ".join(ship_edits.launch(viewer.view, battle, ship, where))
        others = [each.design for each in gm_view(viewer.session, battle, asker).ships.values() if each is not ship]
        stock = {design.custom for design in others}
        warning = None if ship.design.custom in stock else mixed_warning([ship.design, *others])
        remarks = [how, "It is the party's own, so damage and losses will last" if own else None, warning]
        return ship, f" for {owner} ({ship.class_name}): " + ". ".join(each.rstrip(".") for each in remarks if each)

    return _alter(store, asker, "added", change)


def _guard_hidden_tags(store: Store, asker: Asker, side: str, tag: str | None) -> None:
    """Whether a tag is free, and which comes next for a side, would tell a GM about hidden ships."""
    session, battle = _in_hand(store, asker)
    owner, own_side = session.side_named(side), clearance(session, asker.user).side
    if hides_ships(battle) and (tag or owner != own_side) and not session.plays_alone(asker.user):
        with changing(store, asker, KIND) as (db, session):
            admit_gm(db, session, asker, "choose a new ship's tag or add to another side, while ships are hidden")


def _free_tag(battle: Battle, side: str) -> str:
    letter = next(ship.tag for ship in battle.ships.values() if ship.side == side).rstrip("0123456789")[:2]
    letter = "X" if fold(letter) in ("", "m") else letter
    taken = {fold(tag) for tag in battle.ships}
    return next(f"{letter}{number}" for number in count(1) if fold(f"{letter}{number}") not in taken)


def set_pace(store: Store, asker: Asker, pace: Pace) -> None:
    with changing(store, asker, KIND) as (db, session):
        require_gm(session, asker)
        require_open(session)
        battle = current(db, session)
        referee.set_pace(battle, pace)
        keep(db, session, battle, Paced(pace))
        announce(db, session, asker.now, *as_gm(session, asker), f" set the pace to {pace}.")


def check_end(store: Store, asker: Asker) -> Session:
    session = access.look_up(store, asker, KIND)
    require_gm(session, asker)
    require_open(session)
    return session


def end(store: Store, asker: Asker) -> None:
    """Calls the battle off, with no winner. One that never started leaves no trace."""
    with access.held(store, asker, KIND, urgent=True) as session, store.write() as db:
        require_gm(session, asker)
        require_open(session)
        announce(db, session, asker.now, *as_gm(session, asker), f" called off {session.title}.")
        if session.status == "lobby" and not session.parent:
            sessions.delete(db, session.id)
            return
        if session.parent or readable(db, session, session.stop):
            end_early(db, session, Ended("called off"), asker.now)
        else:
            # Even a battle that is damaged beyond repair must give up its channel.
            clock.finish(session, "Called off")
        sessions.save(db, session)


def move(store: Store, asker: Asker, game: str | None, to: int | None) -> None:
    """Sends this channel's game elsewhere, or fetches one here: the one named, or the asker's only parked one."""
    if game or not to:
        asker = replace(asker, game=moving.chosen(store, asker, game))
    with changing(store, asker, None) as (db, session):
        never_posted = session.channel is None
        moving.move(db, session, asker, to or asker.channel)
        if session.kind == KIND and session.status == "running":
            if never_posted:
                post_opening(db, session, current(db, session))
            post_report(db, session, [])
