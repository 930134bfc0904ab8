"""Puts a saved design into a battle's lobby, in place of one of the scenario's ships."""

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.user_input import fold, pick
from engine.model.ships import Ship, commission
from engine.scenarios.changes import refit
from games.battles.lobby.drafts import redrafting
from games.battles.looking import Viewer, gm_view, look
from games.records.sessions import Asker
from games.sessions.access import is_gm
from games.sessions.secrecy import chose_the_file
from games.shipyard import designs
from games.store import Store


def field(store: Store, asker: Asker, name: str, ship: str | None) -> tuple[Viewer, Ship]:
    """With no ship named, it replaces the first of the asker's side. Returns the lobby and the new ship."""
    with redrafting(store, asker) as draft:
        db, session, scenario = draft.db, draft.session, draft.scenario
        found, seat = designs.find(db, asker, name).survey, session.seat(asker.user)
        found.require_sound()
        entries = [entry for entry in scenario.ships if is_gm(session, asker) or (seat and entry.side == seat.side)]
        if ship is not None:
            in_sight = gm_view(session, draft.battle, asker).ships
            labels = {label: entry for entry in entries for label in (entry.tag, entry.name) if label}
            # A refusal lists what is known, so a hidden ship is known only to one who has its name from the file.
            own_file = chose_the_file(session, asker.user)
            known = {
                label: entry
                for label, entry in labels.items()
                if entry.tag in in_sight or (own_file and fold(label) == fold(ship))
            }
            if entries and not known:
                raise Refusal("Ships are hidden until the start. Name none, and your side's first is replaced.")
            old = pick(ship, known, "ship that you may replace called")
        elif seat:
            old = next(entry for entry in entries if entry.side == seat.side)
        else:
            raise Refusal("Name the ship to replace, or join a side first.")
        # Two captains may each have a design of this name.
        taken = {entry.class_name for entry in scenario.ships if entry is not old}
        clash = found.design.name in taken and scenario.classes.get(found.design.name) != found.ship
        class_name = f"{found.design.name} {old.tag}" if clash else found.design.name
        scenario = replace(scenario, classes=scenario.classes | {class_name: found.ship})
        ships = tuple(refit(scenario, old, class_name) if entry is old else entry for entry in scenario.ships)
        draft.scenario = replace(scenario, ships=ships)
    return look(store, asker), commission(old.tag, old.name or old.tag, old.side, class_name, found.ship)
