"""/orders and /ready, and their buttons."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import ButtonStyle, app_commands
from discord.ext import commands
from msgspec.structs import replace

from cogs.sessions.asking import asker, say
from cogs.sessions.roster import clock_line
from cogs.shared import Button, Interaction, Message, Text, bold, lines, reply, run, small
from cogs.shared.messages import Item
from cogs.shared.report_format import told
from engine.reports.stops import private_notes, report
from games.battles import looking, orders
from games.battles.advice import dangers, known_contact
from games.battles.chronicle import in_worker, tell
from games.battles.looking import Sight
from games.sessions.notices import people
from games.sessions.records import Asker, Stale
from games.store import Store


class OrderCommands(commands.Cog):
    @app_commands.command(description="Send secret orders, or with no text open the order panel")
    @app_commands.describe(text="A sheet, such as U1: intercept S1 at 6; fire at S1")
    async def orders(self, interaction: Interaction, text: str | None = None) -> None:
        if text and text.strip():
            await reply(interaction, await run(interaction, _give, asker(interaction), text))
        else:
            await _open_panel(interaction)

    @app_commands.command(description="Lock your orders in. Play goes on when every captain has")
    @app_commands.describe(until_contact="Stay ready, turn after turn, until an enemy is near. Everyone sees that")
    async def ready(self, interaction: Interaction, until_contact: bool = False) -> None:
        await lock_in(interaction, until_contact=until_contact)


async def _open_panel(interaction: Interaction, game: int | None = None, note: str = "") -> None:
    # The panel has this module's buttons on it, so it cannot be imported first.
    from cogs.panel import open_panel

    await open_panel(interaction, game, note)


@asynccontextmanager
async def offering_the_panel(interaction: Interaction, game: int | None) -> AsyncIterator[None]:
    """Answers a captain's out-of-date control with the current order panel."""
    try:
        yield
    except Stale as stale:
        sight = await run(interaction, looking.look, asker(interaction, game))
        if not sight.ships or sight.session.status != "running":
            raise
        await _open_panel(interaction, game, str(stale))


async def lock_in(
    interaction: Interaction, game: int | None = None, stop: int | None = None, until_contact: bool = False
) -> None:
    async with offering_the_panel(interaction, game):
        await reply(interaction, await run(interaction, _ready, asker(interaction, game, stop), until_contact))


class Ready(Button, tag="ready", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await lock_in(interaction, self.game, self.stop)


class ReadyUntilContact(Button, tag="ready.until-contact", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await lock_in(interaction, self.game, self.stop, until_contact=True)


def until_contact_button(sight: Sight, row: int | None = None) -> list[Item]:
    """There is none where it would add nothing to Ready."""
    if not sight.seat or sight.seat.until_contact or known_contact(sight):
        return []
    return [ReadyUntilContact(sight.session.id, sight.stop).button("Ready until contact", row=row)]


class Unready(Button, tag="unready", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        async with offering_the_panel(interaction, self.game):
            await run(interaction, orders.unready, asker(interaction, self.game, self.stop))
            again = Ready(self.game, self.stop).button("Ready", ButtonStyle.success)
            await reply(interaction, Message("You are no longer ready. Your orders are kept.", controls=[again]))


class OpenPanel(Button, tag="orders", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        async with offering_the_panel(interaction, self.game):
            await run(interaction, looking.look, asker(interaction, self.game, self.stop))
            await _open_panel(interaction, self.game)


def _give(store: Store, who: Asker, text: str) -> Message:
    echo, sight, first, just_locked = orders.give(store, who, text)
    session, locked = sight.session, bool(sight.seat and sight.seat.locked_in)
    saved = lines(
        bold(f"Orders saved: {session.moment}"), *echo, *(bold("Warning: ") + danger for danger in dangers(sight))
    )
    if just_locked:
        said, controls = _locked_in(store, who, just_locked)
        return Message(lines(saved, said), controls=controls)
    said = lines(
        saved,
        *(_notes(store, sight) if first else []),
        small("You are still ready." if locked else "Send more to add or change, and press Ready when you are done."),
    )
    at = session.id, session.stop
    lock = Unready(*at).button("Not ready") if locked else Ready(*at).button("Ready", ButtonStyle.success)
    return Message(said, controls=[lock, *until_contact_button(sight), OpenPanel(*at).button("Review")])


def _ready(store: Store, who: Asker, until_contact: bool) -> Message:
    said, controls = _locked_in(store, who, orders.ready(store, who, until_contact))
    return Message(said, controls=controls)


def _locked_in(store: Store, who: Asker, locked: orders.Locked) -> tuple[Text, list[Item]]:
    session, seat = locked.session, locked.session.seat(who.user)
    sight = looking.look(store, replace(who, game=session.id, stop=None))
    until_contact = bool(seat and seat.until_contact)
    ready = "Ready until contact" if until_contact else "Ready"
    caveats = ["Your side is in contact, so you will be asked again at the next stop."] if locked.in_contact else []
    if until_contact and sight.view.rules.sensors and sight.view.planets:
        caveats.append("A planet in a hidden ship's way is no contact, so check your courses.")
    if locked.how == "played":
        return lines(f"{ready}, and that was everyone.", *caveats, *_aftermath(store, sight)), []
    if locked.how == "early" and until_contact:
        said: Text = f"{ready}."
    elif locked.how == "early":
        said = "Locked in. Your sheet is played when your side's move comes up."
    elif session.waiting_for:
        said = f"{ready}. Waiting for " + say(people(seat.user for seat in session.waiting_for)) + "."
    else:
        said = f"{ready}." if session.hold else f"{ready}. Waiting for a captain for {', '.join(session.vacant)}."
    text = lines(
        said,
        *caveats,
        clock_line(session) if session.hold or session.due else None,
        *(_notes(store, sight) if locked.first else []),
        small("You can change your orders until the last captain is ready."),
    )
    return text, [Unready(session.id, session.stop).button("Not ready"), *until_contact_button(sight)]


def _aftermath(store: Store, sight: Sight) -> list[Text]:
    if sight.session.status == "over":
        return []
    if sight.view.rules.sensors and (public := looking.public(store, sight.session.id, sight.stop)):
        own, common = (in_worker(store, tell, report, each) for each in (sight, public))
        if own != common:
            return [told(own._replace(title="As your side saw it")), *_notes(store, sight)]
    return _notes(store, sight)


def _notes(store: Store, sight: Sight) -> list[Text]:
    notes = private_notes(sight.view, looking.secret_events(store, sight))
    return [bold("For your side only, from the last report"), *notes] if notes else []
