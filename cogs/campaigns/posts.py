"""What the whole channel sees of a campaign: its lobby, and a bulletin for each round."""

from typing import Literal

from discord import ButtonStyle

from cogs.campaigns.panel import Delegate, Status, buttons
from cogs.sessions.asking import asker, say
from cogs.sessions.posts import stored
from cogs.sessions.roster import clock_line, roster
from cogs.shared import (
    Button,
    Interaction,
    Message,
    Text,
    bold,
    code,
    lines,
    mention,
    renders,
    run,
    small,
    update,
)
from cogs.shared.pictures import with_map
from engine.campaign import wording
from engine.campaign.state import NOBODY, CampaignView
from engine.common.refusal import Refusal
from engine.common.text import listing, within
from games.campaigns import looking, opening
from games.campaigns.looking import KIND, CampaignSight
from games.campaigns.rounds import Bulletin
from games.sessions import seats
from games.sessions.notices import When, people
from games.sessions.records import Asker, Session
from games.store import Db, Store
from games.workers import heavy
from images.star_map import draw_star_map

NEWS_ROOM = 3000


def lobby(sight: CampaignSight) -> Message:
    session, world = sight.session, sight.view.world
    rules = " + ".join((world.settings.rules, *world.settings.options))
    text = lines(
        bold(session.title),
        world.briefing or None,
        "",
        *wording.aims(world),
        f"Battles use the {rules} rules. " + clock_line(session),
        "",
        roster(session),
        small("GM: " + mention(session.gm) + ". Several people can join one side.") if session.gm else None,
    )
    controls = [
        *(
            Lobby(session.id, "join", place).button(f"Join {side}", ButtonStyle.primary)
            for place, side in enumerate(session.sides)
        ),
        Lobby(session.id, "computer").button("Add computer", row=2, disabled=not session.vacant),
        Lobby(session.id, "leave").button("Leave", row=2),
        Lobby(session.id, "start").button("Start", ButtonStyle.success, row=2),
    ]
    return Message(text, controls=controls)


class Lobby(Button, tag="campaign.lobby", frozen=True):
    game: int
    action: Literal["join", "computer", "leave", "start"]
    side: int = 0

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game)
        if self.action == "start":
            await update(interaction, bold((await run(interaction, opening.start, who)).title) + " has started.")
        else:
            await run(interaction, seats.change, who, KIND, self._act)
            await update(interaction, lobby(await run(interaction, looking.look, who)))

    def _act(self, db: Db, session: Session, who: Asker) -> None:
        if session.status != "lobby":
            raise Refusal("This campaign has started. /campaign join or leave changes your seat.")
        if self.action == "join":
            seats.join(db, session, who, session.sides[self.side])
        elif self.action == "computer":
            seats.seat_computer(db, session, who, None, seats.DEFAULT_LEVEL)
        else:
            seats.leave(db, session, who)


@renders(Bulletin)
def bulletin(store: Store, post: Bulletin) -> Message | None:
    if not stored(store, post.game):
        return None
    return with_map(_bulletin_text(post), heavy, draw_star_map, CampaignView(post.world, NOBODY))


def _bulletin_text(post: Bulletin) -> Message:
    world = post.world
    heading = bold(f"{world.title}: {'the end' if world.outcome else wording.moment(world)}")
    if world.fronts and not world.outcome:
        met = (f"{listing(sides)} meet at {system}." for system, sides in world.fronts.items())
        wait = small("Each battle has its own thread. The campaign goes on when all have ended.")
        controls = [Delegate(post.game, post.stop).offer(), Status(post.game).button("My fleets")]
        return Message(lines(heading, *met, wait), controls=controls)
    text = lines(
        heading,
        *within([item.text for item in world.news], NEWS_ROOM, "…and {} more: see /campaign log."),
        "" if world.news else None,
        *wording.standings(world),
        *_closing(post),
    )
    controls = [] if world.outcome else buttons(post.game, post.stop, orders=not world.chapters)
    return Message(text, controls=[*controls, Status(post.game).button("My fleets")], ping=post.ping)


def _closing(post: Bulletin) -> list[Text]:
    if post.secret:
        return [bold(wording.verdict(post.world)), small("The dice's secret was " + code(post.secret))]
    found: list[Text] = ["Waiting for " + say(people(post.waiting)) + "."] if post.waiting else []
    if post.due and post.waiting:
        found.append(say(["Deadline: ", When(post.due), ". A fleet with no orders holds."]))
    return found
