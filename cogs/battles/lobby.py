"""The lobby with its buttons, and the post that opens play."""

from collections import Counter
from collections.abc import Iterator

from discord import ButtonStyle

from cogs.sessions.asking import asker
from cogs.sessions.posts import stored
from cogs.sessions.roster import clock_line, roster
from cogs.shared import Button, Interaction, Markup, Message, bold, code, lines, mention, renders, run, small, update
from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.model.view import View
from games.battles import looking, opening, seating
from games.battles.looking import Sight
from games.battles.record import KIND
from games.sessions import seats
from games.sessions.records import Asker, Session
from games.store import Db, Store


def lobby(sight: Sight) -> Message:
    session = sight.session
    text = lines(
        bold(session.title),
        sight.view.briefing or None,
        "",
        *_fleets(sight.view),
        "",
        *opening.terms(sight.view),
        clock_line(session),
        "",
        roster(session, sight.view.ships),
        small("GM: " + mention(session.gm) + ". Several people can join one side.") if session.gm else None,
    )
    sides = [(index, side) for index, side in enumerate(session.sides) if side not in session.out]
    controls = [
        *(Join(session.id, index).button(f"Join {side}", ButtonStyle.primary) for index, side in sides),
        Computer(session.id).button("Add computer", row=2, disabled=not session.vacant),
        Leave(session.id).button("Leave", row=2),
        Start(session.id).button("Start", ButtonStyle.success, row=2),
    ]
    return Message(text, controls=controls)


def _fleets(view: View) -> Iterator[Markup]:
    for side in view.sides:
        ships = (ship for ship in view.ships.values() if ship.side == side and ship.fate in ("present", "due"))
        classes = Counter(ship.class_name for ship in ships)
        if classes:
            yield bold(side) + f": {listing((name + f' ×{many}' * (many > 1) for name, many in classes.items()), 5)}."


class LobbyButton(Button, frozen=True):
    game: int

    def act(self, db: Db, session: Session, who: Asker) -> None:
        raise NotImplementedError

    def _in_lobby(self, db: Db, session: Session, who: Asker) -> None:
        if session.status != "lobby":
            raise Refusal(
                "This battle has started. /battle status shows its seats, and /battle join or leave changes yours."
            )
        self.act(db, session, who)

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game)
        await run(interaction, seats.change, who, KIND, self._in_lobby)
        await update(interaction, lobby(await run(interaction, looking.look, who)))


class Join(LobbyButton, tag="lobby.join", frozen=True):
    side: int

    def act(self, db: Db, session: Session, who: Asker) -> None:
        seating.join(db, session, who, session.sides[self.side], None)


class Computer(LobbyButton, tag="lobby.computer", frozen=True):
    def act(self, db: Db, session: Session, who: Asker) -> None:
        seats.seat_computer(db, session, who, None, seats.DEFAULT_LEVEL)


class Leave(LobbyButton, tag="lobby.leave", frozen=True):
    def act(self, db: Db, session: Session, who: Asker) -> None:
        seats.leave(db, session, who)


class Start(Button, tag="lobby.start", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        session = await run(interaction, opening.start, asker(interaction, self.game))
        await update(interaction, bold(session.title) + " has started.")


@renders(opening.Opening)
def opened(store: Store, post: opening.Opening) -> Message | None:
    if not (sight := looking.public(store, post.game)):
        return None
    text = lines(
        bold(f"{sight.session.title} begins"),
        sight.view.briefing or None,
        "",
        *opening.terms(sight.view),
        roster(sight.session, sight.view.ships, readiness=False),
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
