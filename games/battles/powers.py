"""What a GM can do to a battle. Each use is announced."""

from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from engine import referee
from engine.battle import Battle, Pace
from engine.classes import ShipClass, standard_classes
from engine.losses import lose
from engine.orders.names import find
from engine.play import Play
from engine.reading import fold
from engine.refusal import Refusal
from engine.reports.words import called
from engine.scenarios import setup
from engine.scenarios.format import ShipEntry
from engine.ships import Ship
from engine.shipyard.stock import mixed_warning
from games.battles import edits, looking
from games.battles.edits import Edit
from games.battles.looking import Sight
from games.battles.motions import readable, step
from games.battles.opening import post_opening
from games.battles.orders import amend
from games.battles.record import KIND, Ended
from games.battles.stops import current, post_report
from games.shipyard import designs
from games.sittings import access, clock, moving
from games.sittings.access import announce, as_gm, changing, require_gm, require_open
from games.sittings.records import Asker, Sitting
from games.store import Db, Store, battles, sittings

_UNSEEN = "a ship that not every side can see"


def editable(store: Store, asker: Asker) -> dict[str, str]:
    """Tags by label."""
    sight = looking.look(store, asker)
    require_gm(sight.sitting, asker)
    return {called(sight.view, tag): tag for tag, ship in sight.view.ships.items() if ship.fate == "present"}


def class_names(store: Store, asker: Asker) -> list[str]:
    with store.read() as db:
        require_gm(access.find(db, asker, KIND), asker)
        return list(standard_classes() | _classes(db, asker))


def _classes(db: Db, asker: Asker) -> dict[str, ShipClass]:
    plan = battles.plan(db, access.find(db, asker, KIND).id)
    return designs.classes(db, asker.guild, asker.user) | (plan.scenario.classes if plan else {})


def _ship(sight: Sight, battle: Battle, asker: Asker, typed: str) -> Ship:
    """A GM who plays can touch only what their side sees. A neutral one can also name a hidden ship by its tag."""
    by_tag = {fold(tag): tag for tag in battle.ships} if sight.sitting.neutral(asker.user) else {}
    tag = by_tag.get(fold(typed)) or find(sight.view, typed)
    if (tag not in sight.view.ships and fold(tag) not in by_tag) or battle.ships[tag].fate != "present":
        raise Refusal(f"{tag} is not a ship in play. /gm rewind undoes a loss, and /gm spawn adds a ship.")
    return battle.ships[tag]


def _alter(store: Store, asker: Asker, verb: str, change: Callable[[Db, Sight, Battle], tuple[Ship, str]]) -> str:
    """Returns the whole story. The channel hears all of it, unless that would show up a neutral GM's hidden ship."""
    story = []

    def altered(db: Db, sight: Sight, battle: Battle) -> str:
        ship, how = change(db, sight, battle)
        referee.rescan(battle)
        if sight.sitting.status == "lobby":
            # Setting up afresh would lose this change.
            battles.drop_plan(db, sight.sitting.id)
        story.append(f"{verb} {called(referee.view(battle, ship.side), ship.tag)}{how}")
        hidden = ship.tag not in referee.view(battle, None).ships and sight.sitting.neutral(asker.user)
        return f"{verb} {_UNSEEN}" if hidden else story[0]

    amend(store, asker, altered, by_gm=True)
    return f"You {story[0]}."


def edit(store: Store, asker: Asker, typed: str, wanted: Edit) -> str:
    def change(db: Db, sight: Sight, battle: Battle) -> tuple[Ship, str]:
        ship = _ship(sight, battle, asker, typed)
        changes = [*edits.steer(sight.view, ship, wanted), *edits.refit(sight.view, ship, wanted)]
        if not changes:
            raise Refusal("Give something to change, such as hull, at or ammo.")
        for aboard in battle.ships.values():
            if aboard.docked_at == ship.tag:
                aboard.at = ship.at
        return ship, f": {'; '.join(changes)}"

    return _alter(store, asker, "edited", change)


def removable(store: Store, asker: Asker, typed: str) -> tuple[Sitting, str]:
    with store.read() as db:
        sitting = access.find(db, asker, KIND)
        require_gm(sitting, asker)
        access.require_running(sitting)
        battle = current(db, sitting)
    return sitting, _ship(looking.sight_from(sitting, battle, asker.user, sitting.stop), battle, asker, typed).tag


def remove(store: Store, asker: Asker, tag: str) -> str:
    def change(db: Db, sight: Sight, battle: Battle) -> tuple[Ship, str]:
        ship = _ship(sight, battle, asker, tag)
        lose(Play(battle, referee.rules_of(battle)), ship, "disengaged", "removed")
        return ship, " from play"

    return _alter(store, asker, "removed", change)


def spawn(
    store: Store, asker: Asker, class_name: str, side: str, tag: str | None, name: str | None, where: Edit
) -> str:
    def change(db: Db, sight: Sight, battle: Battle) -> tuple[Ship, str]:
        owner = sight.sitting.side_named(side)
        if owner in battle.conceded:
            raise Refusal(f"{owner} has conceded. /gm rewind undoes that.")
        place = edits.read_place(where.at or "")
        entry = ShipEntry(tag=tag or _free_tag(battle, owner), name=name, class_name=class_name, side=owner, at=place)
        ship = setup.spawn(battle, entry, _classes(db, asker))
        how = "; ".join(edits.steer(sight.view, ship, where))
        stock = {each.design.custom for each in battle.ships.values() if each is not ship}
        warning = None if ship.design.custom in stock else mixed_warning(each.design for each in battle.ships.values())
        return ship, f" for {owner} ({ship.class_name}): {how}" + (f". {warning.rstrip('.')}" if warning else "")

    return _alter(store, asker, "added", change)


def _free_tag(battle: Battle, side: str) -> str:
    letter = next(ship.tag for ship in battle.ships.values() if ship.side == side).rstrip("0123456789")[:2]
    letter = "X" if fold(letter) in ("", "m") else letter
    taken = {fold(tag) for tag in battle.ships}
    return next(f"{letter}{number}" for number in count(1) if fold(f"{letter}{number}") not in taken)


def set_pace(store: Store, asker: Asker, pace: Pace) -> None:
    def change(db: Db, sight: Sight, battle: Battle) -> str:
        battle.pace = pace
        return f"set the pace to {pace}"

    amend(store, asker, change, by_gm=True)


def check_end(store: Store, asker: Asker) -> Sitting:
    sitting = access.look_up(store, asker, KIND)
    require_gm(sitting, asker)
    require_open(sitting)
    return sitting


def end(store: Store, asker: Asker) -> None:
    """Calls the battle off, with no winner. One that never started leaves no trace."""
    with access.held(store, asker, KIND) as sitting, store.write() as db:
        require_gm(sitting, asker)
        require_open(sitting)
        announce(db, sitting, asker.now, *as_gm(sitting, asker), f" called off {sitting.title}.")
        if sitting.status == "lobby" and not sitting.parent:
            sittings.delete(db, sitting.id)
            return
        if sitting.parent or readable(db, sitting, sitting.stop):
            step(db, sitting, Ended("called off"), asker.now)
        else:
            # Even a battle that is damaged beyond repair must give up its channel.
            clock.finish(sitting, "Called off")
        sittings.save(db, sitting)


def move(store: Store, asker: Asker, game: str | None, to: int | None) -> None:
    """Sends this channel's game elsewhere, or fetches one here: the one named, or the asker's only parked one."""
    if game or not to:
        asker = replace(asker, game=moving.chosen(store, asker, game))
    with changing(store, asker, None) as (db, sitting):
        never_posted = sitting.channel is None
        moving.move(db, sitting, asker, to or asker.channel)
        if sitting.kind == KIND and sitting.status == "running":
            if never_posted:
                post_opening(db, sitting, current(db, sitting))
            post_report(db, sitting, [])
