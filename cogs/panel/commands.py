"""/orders and /ready, and their buttons."""

from functools import partial

from discord import ButtonStyle, app_commands
from discord.ext import commands
from msgspec.structs import replace

from cogs.panel.screens import ORDERS, STATION, PanelState, serve
from cogs.sessions.asking import asker
from cogs.sessions.ready import answer_or_catch_up, ready_button, still_waiting
from cogs.sessions.roster import clock_line
from cogs.shared import Button, Interaction, Markup, Message, Text, block, bold, lines, reply, run, small, update
from cogs.shared.messages import Item
from cogs.shared.report_format import format_report
from cogs.shared.text import FENCE
from engine.advice.plain.giving import RefusalWithOffer
from engine.common.refusal import Refusal
from engine.common.text import within
from engine.reports.stops import report
from games.battles import looking, orders, stations
from games.battles.advice import Risks, dangers, known_contact, new_risks
from games.battles.looking import Viewer
from games.battles.reports.chronicle import from_events, in_worker
from games.battles.reports.notes import take_unread
from games.records.battles import KIND
from games.records.sessions import Asker
from games.sessions import access
from games.sessions.readiness import Locked
from games.store import Store

LONGEST_OFFER = 1200  # The button reads the sheet back from its message.


class OrderCommands(commands.Cog):
    @app_commands.command(description="Send secret orders, or with no text open the order panel")
    @app_commands.describe(text="A sheet, such as U1: intercept S1 at 6; fire at S1")
    async def orders(self, interaction: Interaction, text: str | None = None) -> None:
        if text and text.strip():
            await reply(interaction, await run(interaction, _give_or_offer, asker(interaction), text))
        else:
            await reply(interaction, await run(interaction, _panel, asker(interaction)))

    @app_commands.command(description="Lock your orders in. Play goes on when every captain has")
    @app_commands.describe(until_contact="Stay ready, turn after turn, until an enemy is near. Everyone sees that")
    async def ready(self, interaction: Interaction, until_contact: bool = False) -> None:
        await answer_or_catch_up(interaction, asker(interaction), partial(lock_in, until_contact=until_contact), KIND)


def _panel(store: Store, who: Asker, note: str = "") -> Message:
    viewer = looking.look(store, who)
    at_station = viewer.view.asking != "set-up" and stations.on_shared_ships(store, viewer)
    return serve(store, who, PanelState(home=STATION if at_station else ORDERS), note=note)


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


class UseOffer(Button, tag="orders.offer", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        # A second tap can arrive after the first has replaced the offer.
        if not interaction.message or interaction.message.content.count(FENCE) < 2:
            raise Refusal("That offer has been used already. /orders shows what is saved.")
        sheet = interaction.message.content.split(FENCE)[-2]
        await update(interaction, await run(interaction, _give, asker(interaction, self.game, self.stop), sheet))


def _give_or_offer(store: Store, who: Asker, text: str) -> Message:
    try:
        return _give(store, who, text)
    except RefusalWithOffer as refusal:
        if not 0 < len(refusal.sheet) <= LONGEST_OFFER:
            raise
        session = looking.look(store, who).session
        said = lines(str(refusal), "Nothing was changed. The nearest that would work:", block(refusal.sheet))
        return Message(said, controls=[UseOffer(session.id, session.stop).button("Use this", ButtonStyle.primary)])


def _give(store: Store, who: Asker, text: str) -> Message:
    echo, viewer, just_locked, risks = orders.give(store, who, text)
    session, locked = viewer.session, bool(viewer.seat and viewer.seat.locked_in)
    whose = f" for {viewer.seat.side}" if viewer.seat and viewer.seat.referee else ""
    saved = lines(bold(f"Orders saved{whose}: {session.moment}"), *echo)
    if risks:
        asked = _ask_about(risks, viewer, until_contact=True)
        return Message(lines(saved, asked.text), controls=asked.controls)
    saved = lines(saved, *(bold("Warning:") + f" {danger}" for danger in dangers(viewer)))
    if just_locked:
        answer = _locked_in(store, who, just_locked)
        return Message(lines(saved, answer.text), controls=answer.controls)
    said = lines(
        saved,
        *_notes(store, who, viewer),
        small("You are still ready." if locked else "Send more to add or change, and press Ready when you are done."),
    )
    review = OpenPanel(session.id, session.stop).button("Review")
    return Message(said, controls=[ready_button(session, viewer.seat), *until_contact_button(viewer), review])


def lock_in(store: Store, who: Asker, until_contact: bool = False, accepted: str = "") -> Message:
    viewer = looking.look(store, who)
    sides = [viewer]
    if viewer.seat and viewer.seat.referee:
        sides = looking.look_as_each(
            store, who, partial(orders.seats_to_lock, user=who.user, until_contact=until_contact)
        )
    risks = new_risks(*sides)
    if risks and risks.digest != accepted:
        return _ask_about(risks, viewer, until_contact)
    # The risks were judged at this stop, so the Ready must not land in a later one.
    who = replace(who, game=viewer.session.id, stop=viewer.stop)
    return _locked_in(store, who, orders.ready(store, who, until_contact, accepted))


def _ask_about(risks: Risks, viewer: Viewer, until_contact: bool) -> Message:
    at = viewer.session.id, viewer.stop
    go_on = ReadyAnyway(*at, until_contact, risks.digest).button("Ready anyway", ButtonStyle.danger)
    text = lines(bold("Not ready yet: these orders could lose a ship"), warnings(risks.warnings, 1200))
    return Message(text, controls=[OpenPanel(*at).button("Change orders", ButtonStyle.primary), go_on])


def warnings(found: list[str], room: int) -> Markup | None:
    return lines(*(f"⚠ {line}" for line in within(found, room, "{} more warnings."))) if found else None


class ReadyAnyway(Button, tag="ready.anyway", frozen=True):
    game: int
    stop: int
    until_contact: bool
    accepted: str

    async def pressed(self, interaction: Interaction) -> None:
        go_on = partial(lock_in, until_contact=self.until_contact, accepted=self.accepted)
        await answer_or_catch_up(interaction, asker(interaction, self.game, self.stop), go_on, in_place=True)


def _locked_in(store: Store, who: Asker, locked: Locked) -> Message:
    session, seat = locked.session, locked.session.seat(who.user)
    viewer = looking.look(store, replace(who, game=session.id, stop=None))
    until_contact = bool(seat and seat.until_contact)
    ready = "Ready until contact" if until_contact else "Ready"
    caveats = ["Your side is in contact, so you will be asked again at the next stop."] if locked.in_contact else []
    if until_contact and viewer.view.hides_ships and viewer.view.planets:
        caveats.append("A planet in a hidden ship's way is no contact, so check your courses.")
    if locked.how == "played":
        news = [*caveats, *_aftermath(store, who, viewer)]
        if len(session.seats) > 1:
            return Message(lines(f"{ready}, and that was everyone.", *news))
        # A lone player waited for nobody, and the report says the rest.
        return Message(lines(*news)) if news else Message("Played. The report follows.", skippable=True)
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
        *_notes(store, who, viewer),
        small("You can change your orders until the last captain is ready."),
    )
    return Message(text, controls=[ready_button(session, seat), *until_contact_button(viewer)])


def _aftermath(store: Store, who: Asker, viewer: Viewer) -> list[Text]:
    if viewer.session.status == "over":
        return []
    if viewer.view.hides_ships and (public := looking.public(store, viewer.session.id, viewer.stop)):
        own, common = (in_worker(store, from_events, report, each) for each in (viewer, public))
        if own != common:
            notes = _notes(store, who, viewer, beside_report=True)
            return [format_report(own._replace(title="As your side saw it")), *notes]
    return _notes(store, who, viewer)


def _notes(store: Store, who: Asker, viewer: Viewer, *, beside_report: bool = False) -> list[Text]:
    notes = take_unread(store, who, viewer, beside_report=beside_report)
    return [bold("For your side only"), *notes] if notes else []
