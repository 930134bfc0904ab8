"""The lobby with its buttons, and the work of the seat commands that every kind of game has."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from typing import Concatenate, ParamSpec

from discord import ButtonStyle

from cogs.sessions.asking import asker
from cogs.sessions.kinds import GameKind, kind_of
from cogs.sessions.roster import roster
from cogs.shared import Button, Interaction, Message, Text, bold, lines, mention, reply, run, small, update
from engine.common.refusal import Refusal
from engine.computer.levels import MANNERS
from games.records.sessions import Asker, Session
from games.sessions import refereeing, seats
from games.store import Db, Store

P = ParamSpec("P")


def lobby_message(session: Session, briefing: str, terms: Iterable[Text], in_sight: Container[str] = ()) -> Message:
    text = lines(
        bold(session.title),
        briefing or None,
        "",
        *terms,
        referee_line(session),
        "",
        roster(session, in_sight),
        None if session.vacant else "Every side has a captain. Press Start when you are all set.",
        small("GM: " + mention(session.gm) + ". Several people can join one side.") if session.gm else None,
    )
    sides = [(index, side) for index, side in enumerate(session.sides) if side not in session.out]
    controls = [
        *(Join(session.id, index).button(f"Join {side}", ButtonStyle.primary) for index, side in sides),
        AddComputer(session.id).button("Add computer", row=2, disabled=not session.vacant),
        Leave(session.id).button("Leave", row=2),
        Start(session.id).button("Start", ButtonStyle.success, row=2),
    ]
    return Message(text, controls=controls)


def referee_line(session: Session) -> Text | None:
    return bold("Refereed.") + f" {refereeing.TERMS}" if session.refereed else None


class LobbyButton(Button, frozen=True):
    game: int

    def act(self, db: Db, session: Session, who: Asker) -> None:
        """Changes the seats. A button that only shows something leaves them alone."""

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await run(interaction, self._change_and_show, asker(interaction, self.game)))

    def _change_and_show(self, store: Store, who: Asker) -> Message:
        seats.change(store, who, None, self._in_lobby)
        return kind_of(store, who).lobby(store, who)

    def _in_lobby(self, db: Db, session: Session, who: Asker) -> None:
        if session.status != "lobby":
            kind = session.kind
            raise Refusal(
                f"This {kind} has started. /{kind} status shows its seats, and /{kind} join or leave changes yours."
            )
        self.act(db, session, who)


class Join(LobbyButton, tag="lobby.join", frozen=True):
    side: int

    def act(self, db: Db, session: Session, who: Asker) -> None:
        if self.side >= len(session.sides):
            raise Refusal(f"That side has been removed. /{session.kind} status shows the lobby as it is now.")
        seats.join(db, session, who, session.sides[self.side])


class AddComputer(LobbyButton, tag="lobby.computer", frozen=True):
    """It asks which level, in place of the lobby's controls."""

    def _change_and_show(self, store: Store, who: Asker) -> Message:
        lobby = super()._change_and_show(store, who)
        levels = (bold(level.title()) + f": {manner}." for level, manner in MANNERS.items())
        controls = [SeatComputer(self.game, level).button(level.title(), ButtonStyle.primary) for level in MANNERS]
        text = lines(lobby.text, "", "Which computer captain?", *levels)
        return replace(lobby, text=text, controls=[*controls, BackToLobby(self.game).button("Back")])


class SeatComputer(LobbyButton, tag="lobby.level", frozen=True):
    level: str

    def act(self, db: Db, session: Session, who: Asker) -> None:
        seats.seat_computer(db, session, who, None, seats.level_named(self.level))


class BackToLobby(LobbyButton, tag="lobby.back", frozen=True):
    pass


class Leave(LobbyButton, tag="lobby.leave", frozen=True):
    def act(self, db: Db, session: Session, who: Asker) -> None:
        seats.leave(db, session, who)


class Start(Button, tag="lobby.start", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        session = await run(interaction, self._start, asker(interaction, self.game))
        await update(interaction, bold(session.title) + " has started.")

    def _start(self, store: Store, who: Asker) -> Session:
        return kind_of(store, who).start(store, who)


async def change_seats(
    interaction: Interaction,
    kind: GameKind,
    action: Callable[Concatenate[Db, Session, Asker, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    """In the lobby, everyone gets a fresh copy of it. Later, the change has been announced already."""
    who = asker(interaction)
    session = await run(interaction, seats.change, who, kind.name, action, *args, **kwargs)
    if session.status == "lobby":
        await reply(interaction, await run(interaction, kind.lobby, who), private=False)
    else:
        await reply(interaction, roster(session))


async def hand_over(
    interaction: Interaction,
    kind: GameKind,
    to: int,
    action: Callable[Concatenate[Db, Session, Asker, int, P], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> None:
    await run(interaction, seats.change, asker(interaction), kind.name, action, to, *args, **kwargs)
    await reply(interaction, "Handed over to " + mention(to) + ".")


async def start_game(interaction: Interaction, kind: GameKind) -> None:
    await run(interaction, kind.start, asker(interaction))
    await reply(interaction, f"The {kind.name} has started.")
