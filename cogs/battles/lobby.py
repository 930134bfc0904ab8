"""What a battle's lobby says, and the post that opens play."""

from collections import Counter
from collections.abc import Iterator

from cogs.sessions.lobby import lobby_message, referee_line
from cogs.sessions.posts import stored
from cogs.sessions.roster import clock_line, roster
from cogs.shared import (
    Markup,
    Message,
    Text,
    bold,
    code,
    lines,
    renders,
    small,
)
from cogs.shared.pictures import with_map
from engine.common.text import listing
from engine.model.view import View
from games.battles import looking, opening
from games.battles.drafts import Lobby
from games.store import Store
from games.workers import heavy
from images.maps import draw_map


def lobby_summary(seen: Lobby) -> Message:
    """The words, the opening map and the buttons for the seats."""
    session, view = seen.session, seen.view
    terms: list[Text] = [*_fleets(view), "", *opening.terms(view), clock_line(session)]
    message = lobby_message(session, view.briefing, terms, view.ships)
    return with_map(message, heavy, draw_map, view) if view.ships else message


def _fleets(view: View) -> Iterator[Markup]:
    for side in view.sides:
        ships = (ship for ship in view.ships.values() if ship.side == side and ship.fate in ("present", "due"))
        classes = Counter(ship.class_name for ship in ships)
        if classes:
            names = (f"{name} ×{many}" if many > 1 else name for name, many in classes.items())
            yield bold(side) + f": {listing(names, 5)}."


@renders(opening.Opening)
def opened(store: Store, post: opening.Opening) -> Message | None:
    if not (viewer := looking.public(store, post.game)):
        return None
    text = lines(
        bold(f"{viewer.session.title} begins"),
        viewer.view.briefing or None,
        "",
        *opening.terms(viewer.view),
        referee_line(viewer.session),
        roster(viewer.session, viewer.view.ships, readiness=False),
        "",
        "Press Orders or type /orders, then press Ready. Standing orders cover whatever you leave out.",
        small("The dice are fixed by a secret that is revealed at the end. Its hash: " + code(post.commitment)),
    )
    return Message(text)


@renders(opening.Thread)
def thread(store: Store, post: opening.Thread) -> Message | None:
    if not (session := stored(store, post.game)):
        return None
    return Message(lines(bold(post.title) + " is fought in this message's thread.", roster(session)))
