"""What /map, /ship and /odds are asked for: a moment, a place and a ship, from what was typed."""

from engine.advice.menus import target_of
from engine.common.refusal import Refusal
from engine.common.user_input import fold, plain
from engine.model.events import Event
from engine.model.ships import Craft
from engine.model.view import View
from engine.orders.names import find
from engine.reports.status import nearest_enemy
from engine.space.geometry import Point
from games.battles import looking
from games.battles.looking import Viewer
from games.battles.ship_edits import PLACE, read_place
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions import access
from games.store import Store, battles


def moment_of(store: Store, asker: Asker, turn: int | None, *, public: bool) -> tuple[Viewer, list[Event]]:
    """Returns the present stop, or the first after a turn, with what led there. Turn 0 is the opening position."""
    user = None if public else asker.user
    with store.read() as db:
        session = access.find(db, asker, KIND)
        viewer = looking.viewer_of(db, session, user)
        if turn is not None and turn > viewer.view.turn:
            raise Refusal(f"Turn {turn} has not been played. The battle has reached turn {viewer.view.turn}.")
        if turn is None or not viewer.stop:
            return viewer, [event for _, seen in looking.history(db, viewer, 1) for event in seen]
        kept, stops = battles.snapshots(db, session.id), looking.timeline(db, session)
        after = next((each.number for each in stops if each.turn > turn and each.number in kept), viewer.stop)
        viewer = looking.viewer_of(db, session, user, after)
        played = looking.history(db, viewer, sum(each.turn >= turn and each.number <= after for each in stops))
    return viewer, [event for _, seen in played for event in seen if event.turn >= turn]


def focus_of(view: View, typed: str) -> str | Point:
    """Returns a place, a planet or a ship."""
    if PLACE.fullmatch(plain(typed).strip()):
        if not view.ruler:
            raise Refusal("Ranges are guessed in this battle, so it has no coordinates. Name a ship.")
        return view.ruler.point(*read_place(typed))
    planet = next((planet for planet in view.planets if fold(planet.name) == fold(typed)), None)
    return planet.at if planet else find(view, typed)


def ship_of(viewer: Viewer, typed: str | None) -> str:
    """The default is the asker's first armed ship."""
    if typed and typed.strip():
        return find(viewer.view, typed)
    if not viewer.ships:
        raise Refusal("You command no ship here, so name one in the ship option.")
    return min(viewer.ships, key=lambda tag: not viewer.view.ships[tag].weapons)


def target_for(view: View, tag: str, typed: str | None) -> str:
    """The default is the target of one's own ship, and the nearest enemy of any other."""
    if typed and typed.strip():
        return find(view, typed)
    craft = view.craft(tag)
    found = craft and (target_of(view, craft) if craft.side == view.side else _nearest(view, craft))
    if craft and not found:
        raise Refusal(f"No enemy of {tag} is in sight.")
    return found or tag


def _nearest(view: View, craft: Craft) -> str | None:
    enemy = nearest_enemy(view, craft)
    return enemy.tag if enemy else None
