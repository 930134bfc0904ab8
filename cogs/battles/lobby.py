"""The lobby with its buttons, and the post that opens play."""

from collections import Counter
from collections.abc import Iterator

from discord import ButtonStyle

from cogs.shared import Button, Interaction, Markup, Message, bold, code, lines, mention, renders, run, small, update
from cogs.sittings.asking import asker
from cogs.sittings.posts import stored
from cogs.sittings.roster import clock_line, roster
from engine.refusal import Refusal
from engine.reports.words import listing
from engine.view import View
from games.battles import looking, opening, seating
from games.battles.looking import Sight
from games.battles.record import KIND
from games.sittings import seats
from games.sittings.records import Asker, Sitting
from games.store import Db, Store


def lobby(sight: Sight) -> Message:
    sitting = sight.sitting
    text = lines(
        bold(sitting.title),
        sight.view.briefing or None,
        "",
        *_fleets(sight.view),
        "",
        *opening.terms(sight.view),
        clock_line(sitting),
        "",
        roster(sitting, sight.view.ships),
        small("GM: " + mention(sitting.gm) + ". Several people can join one side.") if sitting.gm else None,
    )
    sides = [(index, side) for index, side in enumerate(sitting.sides) if side not in sitting.out]
    controls = [
        *(Join(sitting.id, index).button(f"Join {side}", ButtonStyle.primary) for index, side in sides),
        Computer(sitting.id).button("Add computer", row=2, disabled=not sitting.vacant),
        Leave(sitting.id).button("Leave", row=2),
        Start(sitting.id).button("Start", ButtonStyle.success, row=2),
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

    def act(self, db: Db, sitting: Sitting, who: Asker) -> None:
        raise NotImplementedError

    def _in_lobby(self, db: Db, sitting: Sitting, who: Asker) -> None:
        if sitting.status != "lobby":
            raise Refusal(
                "This battle has started. /battle status shows its seats, and /battle join or leave changes yours."
            )
        self.act(db, sitting, who)

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game)
        await run(interaction, seats.change, who, KIND, self._in_lobby)
        await update(interaction, lobby(await run(interaction, looking.look, who)))


class Join(LobbyButton, tag="lobby.join", frozen=True):
    side: int

    def act(self, db: Db, sitting: Sitting, who: Asker) -> None:
        seating.join(db, sitting, who, sitting.sides[self.side], None)


class Computer(LobbyButton, tag="lobby.computer", frozen=True):
    def act(self, db: Db, sitting: Sitting, who: Asker) -> None:
        seats.seat_computer(db, sitting, who, None, seats.DEFAULT_LEVEL)


class Leave(LobbyButton, tag="lobby.leave", frozen=True):
    def act(self, db: Db, sitting: Sitting, who: Asker) -> None:
        seats.leave(db, sitting, who)


class Start(Button, tag="lobby.start", frozen=True):
    game: int

    async def pressed(self, interaction: Interaction) -> None:
        sitting = await run(interaction, opening.start, asker(interaction, self.game))
        await update(interaction, bold(sitting.title) + " has started.")


@renders(opening.Opening)
def opened(store: Store, post: opening.Opening) -> Message | None:
    if not (sight := looking.public(store, post.game)):
        return None
    text = lines(
        bold(f"{sight.sitting.title} begins"),
        sight.view.briefing or None,
        "",
        *opening.terms(sight.view),
        roster(sight.sitting, sight.view.ships, readiness=False),
        "",
        "Press Orders or type /orders, then press Ready. Standing orders cover whatever you leave out.",
        small("The dice are fixed by a secret that is revealed at the end. Its hash: " + code(post.commitment)),
    )
    return Message(text)


@renders(opening.Thread)
def thread(store: Store, post: opening.Thread) -> Message | None:
    if not (sitting := stored(store, post.game)):
        return None
    return Message(lines(bold(post.title) + " is fought in this message's thread.", roster(sitting)))
