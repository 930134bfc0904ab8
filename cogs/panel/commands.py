"""/orders and /ready, and their buttons."""

from functools import partial

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from cogs.panel.screens import PanelState, serve
from cogs.sessions.asking import asker
from cogs.sessions.ready import answer_or_catch_up, ready_button, still_waiting
from cogs.sessions.roster import clock_line
from cogs.shared import Button, Interaction, Message, Text, bold, lines, reply, run, small
from cogs.shared.messages import Item
from cogs.shared.report_format import format_report
from engine.reports.stops import private_notes, report
from games.battles import looking, orders
from games.battles.advice import dangers, known_contact
from games.battles.chronicle import from_events, in_worker
from games.battles.looking import Viewer
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions import access
from games.sessions.readiness import Locked
from games.store import Store


class OrderCommands(commands.Cog):
    @app_commands.command(description="Send secret orders, or with no text open the order panel")
    @app_commands.describe(text="A sheet, such as U1: intercept S1 at 6; fire at S1")
    async def orders(self, interaction: Interaction, text: str | None = None) -> None:
        if text and text.strip():
            await reply(interaction, await run(interaction, _give, asker(interaction), text))
        else:
            await reply(interaction, await run(interaction, _panel, asker(interaction)))

    @app_commands.command(description="Lock your orders in. Play goes on when every captain has")
    @app_commands.describe(until_contact="Stay ready, turn after turn, until an enemy is near. Everyone sees that")
    async def ready(self, interaction: Interaction, until_contact: bool = False) -> None:
        await answer_or_catch_up(interaction, asker(interaction), partial(lock_in, until_contact=until_contact), KIND)


def _panel(store: Store, who: Asker, note: str = "") -> Message:
    return serve(store, who, PanelState(), note=note)


def current_panel(store: Store, who: Asker, note: str) -> Message | None:
    """There is none for someone with no orders to give."""
    viewer = looking.look(store, who)
    return _panel(store, who, note) if viewer.ships and viewer.session.status == "running" else None


class ReadyUntilContact(Button, tag="ready.until-contact", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game, self.stop)
        await answer_or_catch_up(interaction, who, partial(lock_in, until_contact=True))


def until_contact_button(viewer: Viewer, row: int | None = None) -> list[Item]:
    """There is none where it would add nothing to Ready."""
    if not viewer.seat or viewer.seat.until_contact or known_contact(viewer):
        return []
    return [ReadyUntilContact(viewer.session.id, viewer.stop).button("Ready until contact", row=row)]


class OpenPanel(Button, tag="orders", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await answer_or_catch_up(interaction, asker(interaction, self.game, self.stop), self._open)

    def _open(self, store: Store, who: Asker) -> Message:
        # The panel would draw itself for an out-of-date control even where there are no more orders to give.
        access.look_up(store, who, KIND)
        return _panel(store, who)


def _give(store: Store, who: Asker, text: str) -> Message:
    echo, viewer, first, just_locked = orders.give(store, who, text)
    session, locked = viewer.session, bool(viewer.seat and viewer.seat.locked_in)
    saved = lines(
        bold(f"Orders saved: {session.moment}"), *echo, *(bold("Warning: ") + danger for danger in dangers(viewer))
    )
    if just_locked:
        said, controls = _locked_in(store, who, just_locked)
        return Message(lines(saved, said), controls=controls)
    said = lines(
        saved,
        *(_notes(store, viewer) if first else []),
        small("You are still ready." if locked else "Send more to add or change, and press Ready when you are done."),
    )
    review = OpenPanel(session.id, session.stop).button("Review")
    return Message(said, controls=[ready_button(session, viewer.seat), *until_contact_button(viewer), review])


def lock_in(store: Store, who: Asker, until_contact: bool = False) -> Message:
    said, controls = _locked_in(store, who, orders.ready(store, who, until_contact))
    return Message(said, controls=controls)


def _locked_in(store: Store, who: Asker, locked: Locked) -> tuple[Text, list[Item]]:
    session, seat = locked.session, locked.session.seat(who.user)
    viewer = looking.look(store, replace(who, game=session.id, stop=None))
    until_contact = bool(seat and seat.until_contact)
    ready = "Ready until contact" if until_contact else "Ready"
    caveats = ["Your side is in contact, so you will be asked again at the next stop."] if locked.in_contact else []
    if until_contact and viewer.view.hides_ships and viewer.view.planets:
        caveats.append("A planet in a hidden ship's way is no contact, so check your courses.")
    if locked.how == "played":
        return lines(f"{ready}, and that was everyone.", *caveats, *_aftermath(store, viewer)), []
    if locked.how == "early" and until_contact:
        said: Text = f"{ready}."
    elif locked.how == "early":
        said = "Locked in. Your sheet is played when your side's move comes up."
    else:
        said = still_waiting(session, ready)
    text = lines(
        said,
        *caveats,
        clock_line(session) if session.hold or session.due else None,
        *(_notes(store, viewer) if locked.first else []),
        small("You can change your orders until the last captain is ready."),
    )
    return text, [ready_button(session, seat), *until_contact_button(viewer)]


def _aftermath(store: Store, viewer: Viewer) -> list[Text]:
    if viewer.session.status == "over":
        return []
    if viewer.view.hides_ships and (public := looking.public(store, viewer.session.id, viewer.stop)):
        own, common = (in_worker(store, from_events, report, each) for each in (viewer, public))
        if own != common:
            return [format_report(own._replace(title="As your side saw it")), *_notes(store, viewer)]
    return _notes(store, viewer)


def _notes(store: Store, viewer: Viewer) -> list[Text]:
    notes = private_notes(viewer.view, looking.secret_events(store, viewer))
    return [bold("For your side only, from the last report"), *notes] if notes else []
