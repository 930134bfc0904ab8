"""A party as a file, and back again."""

from typing import Annotated

from msgspec import Meta

from engine.common.user_input import fold
from engine.model.upgrades import FORMAT
from engine.party import files
from engine.party.state import LogLine, Party
from games.parties.access import PartyView, find, require_part, require_referee, view_of
from games.parties.members import add_party
from games.records import export_file
from games.records.sessions import Asker
from games.store import Store, parties, party_log
from games.workers import heavy

# The longest trip, with a full fleet that is overhauled and fuelled at every stop, makes fewer lines than this.
EntryLines = Annotated[list[LogLine], Meta(max_length=500)]


class PartyExport(export_file.Envelope, forbid_unknown_fields=True):
    party: Party
    log: Annotated[list[EntryLines], Meta(max_length=party_log.MOST_ENTRIES)]  # the oldest entry comes first


def export(store: Store, asker: Asker) -> tuple[str, bytes]:
    """Returns a file's name and content."""
    with store.read() as db:
        group = find(db, asker)
        require_part(db, group, asker)
        party = files.for_export(parties.books(db, group.id), parties.crew(db, group.id))
        log = [entry.lines for entry in reversed(party_log.entries(db, group.id)) if entry.lines]
    return export_file.write(PartyExport("knighthawks-party", FORMAT, party, log), fold(party.name))


def disband(store: Store, asker: Asker) -> tuple[str, bytes] | None:
    """Returns a last export, unless the books are damaged. A battle that its ships are in goes on without it."""
    with store.write() as db:
        group = find(db, asker)
        require_referee(group, asker)
        file = export(store, asker) if parties.readable_books(db, group.id) else None
        parties.delete(db, group.id)
    return file


def read(name: str, raw: bytes) -> PartyExport:
    made = export_file.read(name, raw, export_file.LARGEST_UPLOAD, "knighthawks-party", PartyExport)
    made.party = files.checked(made.party)
    return made


def bring_in(store: Store, asker: Asker, name: str, raw: bytes) -> PartyView:
    """The asker becomes its referee. Nothing from before the export can be undone."""
    made = heavy(read, name, raw)
    with store.write() as db:
        group = add_party(db, asker, made.party)
        party_log.add_past(db, group.id, made.log)
        return view_of(db, group)
