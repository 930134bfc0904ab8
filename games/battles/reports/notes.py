"""A side's private notes, which each captain is shown once."""

from contextlib import suppress

from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.model.events import seen_by
from engine.reports.stops import private_notes, split_notes
from games.battles.looking import Viewer
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions.access import changing
from games.store import Store, battles


def take_unread(store: Store, asker: Asker, viewer: Viewer, *, beside_report: bool = False) -> list[str]:
    """The stop before counts too, since a captain whose Ready played it on was shown nothing there.

    Beside the side's own report of this stop, the hidden events that it tells are left to it."""
    seat, game = viewer.seat, viewer.session.id
    if not seat or seat.notes_read >= viewer.stop:
        return []
    with store.read() as db:
        latest = viewer.session.present_stops if viewer.stop == viewer.session.stop else [viewer.stop]
        stops = [stop for stop in (battles.previous(db, game, latest[0]), *latest) if stop > seat.notes_read]
        found = {stop: battles.secret_events(db, game, stop) for stop in stops}
    if beside_report:
        found[viewer.stop] = split_notes(found[viewer.stop])[0]
    events = [event for each in found.values() for event in each]
    notes = private_notes(viewer.view, seen_by(events, viewer.view.side))
    if notes:
        # If play has moved on meanwhile, they are better shown again than withheld.
        with suppress(Refusal), changing(store, replace(asker, game=game, stop=viewer.stop), KIND) as (_, session):
            if reader := session.seat(asker.user):
                reader.notes_read = viewer.stop
    return notes
