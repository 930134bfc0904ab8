"""What the whole channel sees of a campaign: its lobby, its bulletins and its closing history."""

from cogs.campaigns.panel import Delegate, Status, buttons
from cogs.sessions.asking import format_words
from cogs.sessions.lobby import lobby_message
from cogs.sessions.posts import stored
from cogs.sessions.roster import clock_line
from cogs.shared import (
    Message,
    Text,
    bold,
    code,
    lines,
    renders,
    small,
)
from cogs.shared.pictures import with_map
from cogs.shared.report_format import fleets
from engine.campaign.model.state import NOBODY, CampaignView
from engine.campaign.play import history
from engine.campaign.reports import wording
from engine.common.text import Section, listing, within
from games.campaigns.looking import CampaignViewer, finished
from games.campaigns.rounds import Bulletin, HistoryPost
from games.records.words import When, people
from games.store import Store
from games.workers import heavy
from images.star_map import draw_campaign_replay, draw_star_map

NEWS_ROOM, SECTION_ROOM = 3000, 1500


def lobby(viewer: CampaignViewer) -> Message:
    session, world = viewer.session, viewer.view.world
    rules = " + ".join((world.settings.rules, *world.settings.options))
    terms = [*wording.aims(world), f"Battles use the {rules} rules. " + clock_line(session)]
    return lobby_message(session, world.briefing, terms)


@renders(Bulletin)
def bulletin(store: Store, post: Bulletin) -> Message | None:
    if not stored(store, post.game):
        return None
    return with_map(_bulletin_text(post), heavy, draw_star_map, CampaignView(post.world, NOBODY))


@renders(HistoryPost)
def closing_history(store: Store, post: HistoryPost) -> Message | None:
    found = stored(store, post.game) and finished(store, post.game)
    if not found:
        return None
    campaign, news = found
    account = [
        Section(section.title, within(section.lines, SECTION_ROOM, "…and {} more."))
        for section in history.account(campaign, news)
    ]
    text = lines(bold(f"The history of {campaign.world.title}"), "", fleets(account))
    return with_map(Message(text), heavy, draw_campaign_replay, campaign.world, campaign.frames)


def _bulletin_text(post: Bulletin) -> Message:
    world = post.world
    heading = bold(f"{world.title}: {'the end' if world.outcome else wording.moment(world)}")
    news = within(wording.dated(world, world.news), NEWS_ROOM, "…and {} more: see /campaign log.")
    if world.fronts and not world.outcome:
        met = (f"{listing(sides)} meet at {system}." for system, sides in world.fronts.items())
        wait = small("Each battle has its own thread. The campaign goes on when all have ended.")
        controls = [Delegate(post.game, post.stop).offer(), Status(post.game).button("My fleets")]
        return Message(lines(heading, *news, *met, wait), controls=controls)
    text = lines(
        heading,
        *news,
        "" if world.news else None,
        *wording.standings(world),
        *_closing(post),
    )
    controls = [] if world.outcome else buttons(post.game, post.stop, orders=not world.chapters)
    return Message(text, controls=[*controls, Status(post.game).button("My fleets")], ping=post.ping)


def _closing(post: Bulletin) -> list[Text]:
    if post.secret:
        return [bold(wording.verdict(post.world)), small("The dice's secret was " + code(post.secret))]
    found: list[Text] = ["Waiting for " + format_words(people(post.waiting)) + "."] if post.waiting else []
    if post.due and post.waiting:
        found.append(format_words(["Deadline: ", When(post.due), ". A fleet with no orders holds."]))
    return found
