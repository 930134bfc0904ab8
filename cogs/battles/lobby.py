"""What a battle's lobby says, and the post that opens play."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from cogs.sessions.lobby import lobby_message, referee_line
from cogs.sessions.posts import stored
from cogs.sessions.roster import clock_line, roster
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
from engine.common.text import count, listing
from engine.model.view import View
from engine.scenarios.balance import balance_of
from engine.scenarios.prospects import fleet_of, fleet_prices, forecast_in_words, team_chances
from games.battles import looking, opening
from games.battles.lobby.drafts import Lobby
from games.store import Store
from games.workers import heavy
from images.maps import draw_map


def lobby_summary(seen: Lobby) -> Message:
    """Returns the words, the opening map and the buttons for the seats."""
    session, view = seen.session, seen.view
    forces = _budget(seen, seen.budget) if seen.budget else chain(_fleets(view), _outlook(seen))
    terms: list[Text] = [*forces, *seen.party_terms, "", *opening.terms(view), clock_line(session)]
    message = lobby_message(session, seen.briefing, terms, view.ships)
    return with_map(message, heavy, draw_map, view) if view.ships else message


def _fleets(view: View) -> Iterator[Text]:
    prices = fleet_prices(view)
    for side in view.sides:
        if classes := _classes(view, side):
            more = " in sight." if view.hides_ships else f". {count(prices[side], 'point')}."
            yield bold(side) + f": {classes}{more}"


def _classes(view: View, side: str) -> str:
    classes = Counter(ship.class_name for ship in fleet_of(view, side))
    return listing([f"{name} ×{many}" if many > 1 else name for name, many in classes.items()], 5) if classes else ""


def _outlook(seen: Lobby) -> Iterator[Text]:
    """A scenario's own results say more than a forecast from its prices."""
    if seen.plan and (balance := balance_of(seen.plan.scenario, seen.view)):
        won = ", ".join(f"{team} won {many}" for team, many in balance.wins.items())
        drawn = f", with {count(balance.draws, 'draw')}" if balance.draws else ""
        yield f"Balance: in {balance.battles} battles between computer {balance.level}s, {won}{drawn}."
    elif chances := team_chances(seen.view):
        yield forecast_in_words(chances)


def _budget(seen: Lobby, budget: int) -> Iterator[Text]:
    yield f"Each side has {count(budget, 'point')} to spend in secret. Join one, then press Buy ships."
    for side in seen.view.sides:
        if side in seen.session.computers:
            yield bold(side) + " buys at the start."
        elif side in seen.chosen:
            yield bold(side) + " has chosen its fleet."
        elif side not in seen.session.out:
            ready_made = "" if seen.view.hides_ships else f" Its ready-made fleet is {_classes(seen.view, side)}."
            yield bold(side) + f" has yet to choose.{ready_made}"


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
