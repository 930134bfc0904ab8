"""The report of each stop with its buttons, and the post that ends a battle."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from discord import ButtonStyle
from discord.utils import utcnow

from cogs.panel.commands import OpenPanel
from cogs.sessions.asking import asker, format_words, require_voice
from cogs.sessions.kinds import kind_named
from cogs.sessions.ready import Ready
from cogs.sessions.roster import team_line
from cogs.shared import (
    Bot,
    Button,
    File,
    Interaction,
    Message,
    Text,
    bold,
    code,
    join,
    lines,
    renders,
    reply,
    run,
    small,
)
from cogs.shared.pictures import with_map
from cogs.shared.report_format import fleets, format_report, items, sections
from engine.advice.debrief import debriefs, losers
from engine.common.refusal import Refusal
from engine.common.text import Section
from engine.model.events import Event
from engine.model.view import View
from engine.reports import stops as words
from engine.reports.standing import FEW_SHIPS
from engine.reports.status import position
from engine.reports.summary import summary
from games.battles import exports, looking, stops
from games.battles.lobby import rematch
from games.battles.reports import chronicle
from games.battles.reports.chronicle import from_events, in_worker
from games.battles.reports.halves import from_half
from games.rates import Rate
from games.records.battles import KIND
from games.records.sessions import Asker
from games.records.words import When, people
from games.store import Store
from games.store.damage import DamagedRow
from games.workers import Overrun
from images.maps import draw_map
from images.replay import draw_replay

_costly: WeakKeyDictionary[Bot, Rate] = WeakKeyDictionary()


def count_costly(interaction: Interaction) -> None:
    """Limits the requests that read or make a whole battle."""
    rate = _costly.setdefault(interaction.client, Rate(40, 5, "new battles, uploads, logs, replays and exports"))
    rate.spend(interaction.user.id, utcnow())


@renders(stops.ReportPost)
def report(store: Store, post: stops.ReportPost) -> Message | None:
    if not (viewer := looking.public(store, post.game, post.stop)):
        return None
    viewer = replace(viewer, events_told=post.events_told)
    view, at = viewer.view, (post.game, post.stop)
    text = lines(
        format_report(in_worker(store, from_events, words.report, viewer)),
        *([] if view.result else _waiting(post, viewer)),
    )
    controls = [OpenPanel(*at).button("Orders", ButtonStyle.primary), Ready(*at).button("Ready", ButtonStyle.success)]
    controls = [] if view.result else controls
    controls.append(Details(*at).button("Details"))
    if looking.can_replay(store, viewer):
        controls.append(Replay(*at).button("Replay"))
    return with_map(Message(text, controls=controls, ping=post.ping), in_worker, store, from_events, draw_map, viewer)


@renders(stops.HalfPost)
def half_report(store: Store, post: stops.HalfPost) -> Message | None:
    """It asks for nothing, since the reply follows at once. That report's Details and Replay cover both halves."""
    try:
        told = in_worker(store, from_half, words.report, post)
    except Refusal:
        # The battle was deleted, or its last position is no longer kept.
        return None
    return with_map(Message(format_report(told._replace(question=""))), in_worker, store, from_half, draw_map, post)


def _waiting(post: stops.ReportPost, viewer: looking.Viewer) -> list[Text]:
    found: list[Text] = ["Waiting for " + format_words(people(post.waiting)) + "."] if post.waiting else []
    if post.due and post.waiting:
        found.append(small(format_words(["Deadline: ", When(post.due), "."])))
    if viewer.view.hides_ships:
        found.append(small("This shows only what every side can see. Details has your side's own map and report."))
    return found


class Details(Button, tag="details", frozen=True):
    """Every roll, and what only the asker's side knows. It works on a report of any age."""

    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, self._details, asker(interaction, self.game)))

    def _details(self, store: Store, who: Asker) -> Message:
        viewer = looking.look(store, who, self.stop)
        view = viewer.view
        notes, rolls = in_worker(store, from_events, chronicle.details, viewer)
        title = "Each side's notes" if viewer.published else "For your side only"
        found = [Section(title, notes), *rolls] if notes else rolls
        if view.side and view.hides_ships:
            text = lines(format_report(in_worker(store, from_events, words.report, viewer)), sections(found))
            return with_map(Message(text), in_worker, store, from_events, draw_map, viewer)
        return Message(sections(found) or lines("Nothing was rolled.", "", fleets(position(view))))


class Replay(Button, tag="replay", frozen=True):
    game: int
    stop: int
    whole: bool = False

    async def pressed(self, interaction: Interaction) -> None:
        count_costly(interaction)
        await reply(interaction, await run(interaction, self._replay, asker(interaction, self.game)))

    def _replay(self, store: Store, who: Asker) -> Message:
        viewer = looking.look(store, who, self.stop)
        return Message(
            files=[File(*in_worker(store, chronicle.replay, draw_replay, viewer, None if self.whole else 1))]
        )


@renders(stops.Finale)
def finale(store: Store, post: stops.Finale) -> Message | None:
    if not (viewer := looking.public(store, post.game, post.stop)):
        return None
    try:
        story: Text = _story(in_worker(store, from_events, summary, viewer, None), viewer)
    except DamagedRow as damage:
        story = str(damage)
    except Overrun as overrun:
        story = f"The battle is over. There is no summary: making it {overrun.why}."
    text = lines(
        story,
        small("The dice secret was " + code(post.secret) + ". " + code("knighthawks verify") + " checks the export."),
    )
    if not viewer.published:
        text = lines(text, small("Unseen ships, the orders and the whole export stay secret until the campaign ends."))
    controls = (
        [Debrief(post.game, viewer.stop).button("What cost most", ButtonStyle.primary)] if losers(viewer.view) else []
    )
    if len(viewer.view.ships) > FEW_SHIPS:
        controls.append(ShipRecords(post.game, viewer.stop).button("Each ship"))
    controls += [
        Reveal(post.game).button("Everyone's orders"),
        Replay(post.game, viewer.stop, whole=True).button("Replay it all"),
        DownloadExport(post.game).button("Export"),
    ]
    if rematch.is_offered(store, viewer.session):
        controls += [
            Rematch(post.game, swap=False).button("Rematch", ButtonStyle.success, row=1),
            Rematch(post.game, swap=True).button("Swap sides", row=1),
        ]
    return Message(text, controls=controls)


def _story(found: list[Section], viewer: looking.Viewer) -> Text:
    """A fleet's records would fill several screens, so they wait behind a button."""
    head, *sides = found
    session, few = viewer.session, len(viewer.view.ships) <= FEW_SHIPS
    told: list[Text] = [fleets([head])]
    for side, section in zip(viewer.view.sides, sides, strict=True):
        has_players = side in session.computers or session.team(side)
        players = "Played by " + team_line(session, side) + "." if has_players else None
        told.append(lines(bold(section.title), players, items(section.lines) if few else None))
    return join("\n\n", told)


class Rematch(Button, tag="rematch", frozen=True):
    game: int
    swap: bool

    async def pressed(self, interaction: Interaction) -> None:
        await require_voice(interaction)
        count_costly(interaction)
        who = await run(interaction, rematch.rematch, asker(interaction, self.game), self.swap)
        await reply(interaction, await run(interaction, kind_named(KIND).lobby, who), private=False)


class ShipRecords(Button, tag="records", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        count_costly(interaction)
        found = await run(interaction, _of_whole_battle, asker(interaction, self.game), self.stop, summary)
        await reply(interaction, fleets(found[1:]))


class Debrief(Button, tag="debrief", frozen=True):
    game: int
    stop: int

    async def pressed(self, interaction: Interaction) -> None:
        count_costly(interaction)
        found = await run(interaction, _of_whole_battle, asker(interaction, self.game), self.stop, debriefs)
        await reply(interaction, fleets(found) or "Nobody lost this battle.")


def _of_whole_battle(
    store: Store, who: Asker, stop: int, make: Callable[[View, list[Event]], list[Section]]
) -> list[Section]:
    return in_worker(store, from_events, make, looking.look(store, who, stop), None)


class Reveal(Button, tag="reveal", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game)
        count_costly(interaction)
        given = await run(interaction, exports.sheets, who)
        found = [Section(moment, [f"{sheet.side}> {sheet.text}" for sheet in sheets]) for moment, sheets in given]
        await reply(interaction, sections(found) or "Nobody sent an order: standing orders fought the whole battle.")


class DownloadExport(Button, tag="export", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        await send_export(interaction, asker(interaction, self.game), None)


async def send_export(interaction: Interaction, who: Asker, whole: bool | None) -> None:
    count_costly(interaction)
    await reply_with_export(interaction, "battle", *await run(interaction, exports.export, who, whole))


async def reply_with_export(interaction: Interaction, kind: str, name: str, content: bytes, is_whole: bool) -> None:
    if len(content) > interaction.filesize_limit:
        raise Refusal(
            f"The export is {len(content) / 2**20:.0f} MB even compressed, which is more than Discord takes here."
        )
    text = (
        f"The whole {kind}, with every side's orders and the dice secret. "
        + code(f"knighthawks verify {name}")
        + " checks it."
        if is_whole
        else f"The {kind} so far, with only what you may see. Once nothing is secret, the export holds everything."
    )
    await reply(interaction, Message(text, [File(name, content)]))
