"""A side's private pages: its status and map, the menus that give fleet orders, and Ready."""

from collections.abc import Iterable
from itertools import islice

from discord import ButtonStyle, SelectOption

from cogs.sessions.asking import asker
from cogs.sessions.ready import Ready, ready_button, still_waiting
from cogs.sessions.roster import clock_line, roster
from cogs.shared import (
    Button,
    Interaction,
    Markup,
    Message,
    Select,
    Text,
    bold,
    channel_link,
    lines,
    reply,
    run,
    small,
    update,
)
from cogs.shared.controls import MOST_OPTIONS, fingerprint
from cogs.shared.messages import Item
from cogs.shared.pictures import with_map
from cogs.shared.report_format import fleets
from engine.campaign.fleets import deployment
from engine.campaign.fleets.forces import Designs, is_garrison, wants_orders
from engine.campaign.fleets.stances import stance_of
from engine.campaign.model.state import CampaignView, Fleet
from engine.campaign.orders import first_tries
from engine.campaign.orders.entries import ORDERS
from engine.campaign.reports import menus, summary, wording
from engine.campaign.reports.menus import MenuChoice
from engine.common.text import Section, within
from games.campaigns import dividing, looking, orders
from games.campaigns.looking import CampaignViewer
from games.records.sessions import Asker, Session
from games.sessions.access import require_captain
from games.store import Store
from games.workers import heavy
from images.star_map import draw_star_map

YARD = ":"  # starts the value of a yard among the fleets, whose names hold no colon
RETREAT, DRONES = ";retreat", ";drones"  # nor do they hold a semicolon
PANEL_ROOM, SECTION_ROOM, PANEL_NEWS, PANEL_WARNINGS, STATUS_NEWS = 1100, 600, 400, 400, 3000


def status(viewer: CampaignViewer) -> Message:
    session, view, world = viewer.session, viewer.view, viewer.view.world
    text = lines(
        bold(f"{world.title}: {wording.moment(world)}"),
        wording.verdict(world) or None,
        *wording.standings(world),
        roster(session),
        lines(*map(_battle_link, viewer.battles)) or clock_line(session),
        "",
        _news(view, STATUS_NEWS),
        fleets(wording.status(view, viewer.characters)) if view.own.name else None,
        small(" ".join(wording.aims(world))),
    )
    controls: list[Item] = []
    if view.own.name and session.children:
        controls = [Delegate(session.id, session.stop).offer()]
    elif view.own.name and session.status == "running":
        controls = buttons(session.id, session.stop, orders=not world.chapters)
    return with_map(Message(text, controls=controls), heavy, draw_star_map, view)


def _news(view: CampaignView, room: int) -> Markup | None:
    news = within(wording.news(view), room, "…and {} more: see /campaign log.")
    return lines(bold("News for your side"), *news, "") if news else None


def _battle_link(battle: Session) -> Markup:
    where: Text = f"it has no thread. The GM can open one, and use /gm move game:{battle.id} in it."
    if battle.channel and battle.hold != "parked":
        where = channel_link(battle.channel)
    return bold(battle.title) + f", {battle.moment}: " + where


def buttons(game: int, stop: int, *, orders: bool) -> list[Item]:
    found = [OpenFleetOrders(game).button("Fleet orders", ButtonStyle.primary)] if orders else []
    return [*found, Ready(game, stop).button("Ready", ButtonStyle.success)]


def panel(store: Store, who: Asker, chosen: str = "") -> Message:
    """`chosen` is a fleet's name, or a yard's after YARD, or one of the choices that open a war."""
    viewer, designs = looking.look_with_designs(store, who)
    session, view = viewer.session, viewer.view
    own = dividing.commanded(session, require_captain(session, who.user), view)
    if session.children or view.world.chapters:
        return status(viewer)
    credits = [f"You have {view.own.credits:,} Cr."] if view.world.settings.money else []
    sections = wording.briefing(view, own, viewer.characters)
    room = PANEL_ROOM if len(sections) == 1 else SECTION_ROOM
    sections = [Section(title, within(rows, room, "…and {} more: see My fleets.")) for title, rows in sections]
    text = lines(
        None if chosen else _news(view, PANEL_NEWS),
        fleets([Section(f"Fleet orders: {session.moment}", [*credits, *summary.to_do(view)]), *sections]),
        small("Each choice is saved at once. To queue several, type them: see /help, under Fleet orders."),
    )
    controls = [
        *_menus(viewer, own, designs, chosen),
        Status(session.id).button("My fleets"),
        ready_button(session, session.seat(who.user)),
    ]
    return _asking_first(viewer, text, controls)


def _asking_first(viewer: CampaignViewer, text: Markup, controls: list[Item]) -> Message:
    """Adds the odds of any order that could lose a fleet, and the button that confirms them."""
    if waiting := first_tries.unconfirmed(viewer.view, viewer.characters):
        confirm = ConfirmFirstTries(viewer.session.id, viewer.session.stop, fingerprint(*waiting))
        warning = bold("This could lose the fleet. Without Confirm, it holds instead.")
        text = lines(text, warning, *within(waiting, PANEL_WARNINGS, "…and {} more: see /campaign status."))
        controls = [*controls, confirm.button("Confirm", ButtonStyle.danger)]
    return Message(text, controls=controls)


def _subjects(view: CampaignView, own: list[Fleet]) -> list[MenuChoice]:
    """In a large war, fleets that can move come first, and stations, which need no orders, are left to typed sheets."""
    world = view.world
    if wording.is_large(view):
        own = sorted((fleet for fleet in own if not all(each.is_station for each in fleet.ships)), key=is_garrison)
    others = [MenuChoice("Retreat condition", "Your secret", RETREAT)] if menus.retreat_options(view) else []
    if menus.drone_options(view):
        others.append(MenuChoice("Shatter drones", "Which ships they are", DRONES))
    others += [MenuChoice(f"Yard at {at}", menus.yard_load(view, at), YARD + at) for at in world.yards(view.own.name)]
    named = [MenuChoice(fleet.name, wording.whereabouts(world, fleet), fleet.name) for fleet in own]
    return [*named[: MOST_OPTIONS - min(len(others), 5)], *others]


def _first_subject(view: CampaignView, own: list[Fleet]) -> str:
    if view.world.round == 1 and view.own.retreat:
        return RETREAT
    waiting = wants_orders if view.world.round else deployment.is_free
    return next((fleet.name for fleet in own if waiting(fleet)), "")


def _menus(viewer: CampaignViewer, own: list[Fleet], designs: Designs, chosen: str) -> list[Item]:
    view, at = viewer.view, (viewer.session.id, viewer.session.stop)
    if not (subjects := _subjects(view, own)):
        return []
    chosen = chosen or _first_subject(view, own)
    subject = next((each for each in subjects if each.sheet == chosen), subjects[0])
    found = [
        Subject(*at).menu(
            "A fleet or a yard" if view.world.settings.money else "A fleet", _options(subjects, subject.sheet)
        )
    ]
    if subject.sheet == RETREAT:
        conditions = _options(menus.retreat_options(view), f"condition {view.own.retreat}")
        return [*found, Give(*at).menu("Retreat on", conditions)]
    if subject.sheet == DRONES:
        hulls = _options(menus.drone_options(view))
        return [*found, Drones(*at).menu("Make them drones", hulls, most=deployment.drones_allowed(view))]
    if subject.sheet.startswith(YARD):
        offers = _options(menus.build_options(view, subject.sheet[1:], designs))
        if offers:
            found.append(Give(*at).menu(f"Build at {subject.sheet[1:]}", offers))
        return found
    fleet = next(fleet for fleet in view.own.fleets if fleet.name == subject.sheet)
    if offers := _options(menus.fleet_options(view, fleet, viewer.characters)):
        found.append(Give(*at).menu(f"Orders for {fleet.name}", offers))
    found.append(Stand(*at).menu(f"Stance: {stance_of(fleet)}", _options(menus.stance_options(view, fleet))))
    if ships := _options(menus.split_options(view, fleet, MOST_OPTIONS)):
        found.append(Split(*at).menu(ORDERS["split"].label, ships, most=max(1, len(ships) - 1)))
    return found


def _options(offered: Iterable[MenuChoice], chosen: str | None = None) -> list[SelectOption]:
    return [
        SelectOption(label=label, description=about or None, value=sheet, default=sheet == chosen)
        for label, about, sheet in islice(offered, MOST_OPTIONS)
    ]


def give(store: Store, who: Asker, text: str) -> Message:
    receipt, viewer = orders.give(store, who, text)
    session = viewer.session
    said = lines(bold(f"Fleet orders saved: {session.moment}"), *receipt.echo, small("Press Ready when you are done."))
    controls = [ready_button(session, session.seat(who.user)), OpenFleetOrders(session.id).button("Review")]
    return _asking_first(viewer, said, controls)


def ready(store: Store, who: Asker) -> Message:
    locked = orders.ready(store, who)
    session = locked.session
    if locked.how == "played":
        view = looking.look(store, Asker(who.user, who.channel, who.guild, who.now, game=session.id)).view
        world, controls = view.world, [Status(session.id).button("My fleets")]
        if not (world.fronts or world.outcome or world.chapters):
            controls.insert(0, OpenFleetOrders(session.id).button("Fleet orders", ButtonStyle.primary))
        return Message(lines("Ready, and that was everyone.", *wording.news(view)), controls=controls)
    return Message(
        lines(still_waiting(session), clock_line(session)), controls=[ready_button(session, session.seat(who.user))]
    )


class Status(Button, tag="campaign.status", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, self._status, asker(interaction, self.game)))

    def _status(self, store: Store, who: Asker) -> Message:
        return status(looking.look(store, who))


class OpenFleetOrders(Button, tag="campaign.orders", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, panel, asker(interaction, self.game)))


class ConfirmFirstTries(Button, tag="campaign.first-tries", frozen=True):
    game: int
    stop: int
    shown: str

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game, self.stop)
        await run(interaction, orders.confirm_first_tries, who, lambda waiting: fingerprint(*waiting) == self.shown)
        await update(interaction, await run(interaction, panel, who))


class Delegate(Button, tag="campaign.delegate", frozen=True):
    game: int
    stop: int

    def offer(self) -> Item:
        return self.button("Leave it to the computer")

    async def pressed(self, interaction: Interaction) -> None:
        left = await run(interaction, orders.leave_battles, asker(interaction, self.game, self.stop))
        answer: list[Text] = []
        if left.to_computer:
            back = "/battle join in its thread takes one back. /campaign battles leaves every battle to the computer."
            answer += [f"The computer fights for you: {'; '.join(left.to_computer)}.", small(back)]
        if left.to_team:
            back = "The computer takes over if they press this too. They can seat you again with /battle handover."
            answer += [f"Your team fights on with your ships: {'; '.join(left.to_team)}.", small(back)]
        await reply(interaction, lines(*answer))


class Subject(Select, tag="campaign.subject", frozen=True):
    game: int
    stop: int

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        await update(interaction, await run(interaction, panel, asker(interaction, self.game), values[0]))


class Give(Select, tag="campaign.give", frozen=True):
    game: int
    stop: int

    def sheet(self, values: list[str]) -> str:
        return values[0]

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        who, sheet = asker(interaction, self.game, self.stop), self.sheet(values)
        receipt, _ = await run(interaction, orders.give, who, sheet)
        chosen = ""
        if subject := receipt.next_subject:
            chosen = YARD + subject.name if subject.is_yard else subject.name
        await update(interaction, await run(interaction, panel, who, chosen))


class Stand(Give, tag="campaign.stance", frozen=True):
    """It differs from `Give` only in its tag, since no two menus of a message may share one."""


class Split(Give, tag="campaign.split", frozen=True):
    def sheet(self, values: list[str]) -> str:
        return menus.split_sheet(values)


class Drones(Give, tag="campaign.drones", frozen=True):
    def sheet(self, values: list[str]) -> str:
        return f"drones {', '.join(values)}"
