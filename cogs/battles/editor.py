"""The lobby's message with its menus, and what each of them does."""

from dataclasses import replace
from typing import Literal

from discord import ButtonStyle

from cogs.battles import lobby_menus
from cogs.battles.lobby import lobby_summary
from cogs.battles.lobby_menus import PACES, USUAL, Menu, Page, Topic
from cogs.battles.shop import OpenShop
from cogs.sessions.asking import asker
from cogs.shared import Button, File, Form, Interaction, Message, Select, field, reply, run, update
from cogs.shared.controls import fingerprint
from cogs.shared.messages import Item
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.scenarios.fleets import FEATURES, write_fleet
from engine.scenarios.layout import Layout
from engine.scenarios.skirmish import fleet_price
from games.battles import gm
from games.battles.lobby import drafts, lobby_edits
from games.battles.lobby.drafts import Lobby
from games.records.battles import KIND
from games.records.sessions import Asker, Session
from games.sessions import access, clock, refereeing, seats
from games.store import Store

Question = Literal["fleet", "ship", "side", "story", "points"]


def lobby(store: Store, who: Asker, page: Page | None = None, key: str = "") -> Message:
    """With a page, its menus stand in place of the seats' buttons. `key` is the fingerprint of the side it is for."""
    seen = drafts.look(store, who)
    message, game = lobby_summary(seen), seen.session.id
    if not seen.plan:
        return message
    if not page:
        buying = [OpenShop(game).button("Buy ships", ButtonStyle.primary, row=2)] if seen.budget else []
        opener = _menu(game, "", lobby_menus.opener(seen.view, seen.session), 4)
        return replace(message, controls=[*message.controls, *buying, opener])
    menus, buttons = _page(seen, seen.plan.layout, page, key)
    rows = [_menu(game, key, menu, row) for row, menu in enumerate(menus) if menu.options]
    return replace(message, controls=[*rows, *buttons, ShowLobbyPage(game).button("Done", ButtonStyle.success, row=4)])


def _menu(game: int, key: str, menu: Menu, row: int) -> Item:
    return LobbyMenu(game, menu.topic, key).menu(menu.placeholder, menu.options, most=menu.most, row=row)


def _page(seen: Lobby, layout: Layout | None, page: Page, key: str) -> tuple[list[Menu], list[Item]]:
    session, view, game = seen.session, seen.view, seen.session.id
    match page:
        case "ships":
            side = _side(session, key)
            other = view.sides[(view.sides.index(side) + 1) % len(view.sides)]
            return lobby_menus.ship_menus(view, side), [
                OpenLobbyForm(game, "fleet", key).button("Type the fleet", row=4),
                ShowLobbyPage(game, "ships", fingerprint(other)).button(other, row=4),
                ShowLobbyPage(game, "field").button("Terrain", row=4),
            ]
        case "side":
            return lobby_menus.side_menus(view, _side(session, key)), [
                OpenLobbyForm(game, "side", key).button("Rename", row=4),
                RemoveSide(game, key).button("Remove", ButtonStyle.danger, row=4),
                ShowLobbyPage(game, "ships", key).button("Its ships", row=4),
            ]
        case "field":
            return lobby_menus.field_menus(view, layout), [ShowLobbyPage(game, "rules").button("Rules", row=4)]
        case "rules":
            return lobby_menus.rules_menus(view, session), []


def _side(session: Session, key: str) -> str:
    for side in session.sides:
        if fingerprint(side) == key:
            return side
    raise Refusal("That side has been renamed or removed. /battle status shows the lobby as it is now.")


def _open(store: Store, who: Asker, page: Page | None, key: str = "") -> Message:
    """Anyone may bring the seats back, so that a GM who has gone away blocks nobody."""
    if page:
        access.require_gm(access.look_up(store, who, KIND), who)
    return lobby(store, who, page, key)


class ShowLobbyPage(Button, tag="lobby.page", frozen=True):
    game: int
    page: Page | None = None
    key: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await run(interaction, _open, asker(interaction, self.game), self.page, self.key))


class RemoveSide(Button, tag="lobby.remove-side", frozen=True):
    game: int
    key: str

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await run(interaction, self._remove, asker(interaction, self.game)))

    def _remove(self, store: Store, who: Asker) -> Message:
        lobby_edits.remove_side(store, who, _side(access.look_up(store, who, KIND), self.key))
        return lobby(store, who)


class LobbyMenu(Select, tag="lobby.change", frozen=True):
    game: int
    topic: Topic
    key: str = ""

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        who = asker(interaction, self.game)
        match self.topic, values[0]:
            case "open", "save":
                name, content = await run(interaction, lobby_edits.scenario_file, who)
                await reply(
                    interaction, Message("Attach this to /battle new as its file.", files=[File(name, content)])
                )
            case "open", "story":
                await OpenLobbyForm(self.game, "story").pressed(interaction)
            case "open", "points":
                await OpenLobbyForm(self.game, "points").pressed(interaction)
            case "name", tag:
                await OpenLobbyForm(self.game, "ship", self.key, tag).pressed(interaction)
            case _:
                await update(interaction, await run(interaction, self._change, who, values))

    def _change(self, store: Store, who: Asker, values: list[str]) -> Message:
        session, value = access.look_up(store, who, KIND), values[0]
        match self.topic:
            case "open" if value == "new side":
                return lobby(store, who, "ships", fingerprint(lobby_edits.add_side(store, who)))
            case "open" if value in ("+referee", "-referee"):
                seats.change(store, who, KIND, refereeing.set_refereed, value.startswith("+"))
                return lobby(store, who)
            case "open" if value == "skirmish":
                lobby_edits.draw_again(store, who)
                return lobby(store, who)
            case "open":
                page, _, key = value.partition(":")
                return _open(store, who, pick(page, lobby_menus.PAGES, "page"), key)
            case "only" | "add":
                change = lobby_edits.set_fleet if self.topic == "only" else lobby_edits.add_ships
                change(store, who, _side(session, self.key), write_fleet(values))
            case "remove":
                lobby_edits.remove_ships(store, who, values)
            case "stance":
                ally = None if value in ("alone", "neutral") else _side(session, value)
                lobby_edits.set_stance(store, who, _side(session, self.key), ally, value == "neutral")
                return lobby(store, who, "side", self.key)
            case "terrain" | "defender" | "range" | "speed":
                _change_field(store, who, session, self.topic, value)
                return lobby(store, who, "field")
            case _:
                _change_rules(store, who, self.topic, value)
                return lobby(store, who, "rules")
        return lobby(store, who, "ships", self.key)


def _change_field(store: Store, who: Asker, session: Session, topic: Topic, value: str) -> None:
    match topic:
        case "terrain":
            change = lobby_edits.add_terrain if value.startswith("+") else lobby_edits.remove_terrain
            change(store, who, pick(value, {str(name): name for name in FEATURES}, "terrain"))
        case "defender":
            lobby_edits.set_defender(store, who, None if value == USUAL else _side(session, value))
        case "range":
            lobby_edits.set_range(store, who, None if value == USUAL else int(value))
        case "speed":
            lobby_edits.set_speed(store, who, None if value == USUAL else int(value))


def _change_rules(store: Store, who: Asker, topic: Topic, value: str) -> None:
    # The pace and deadline can be set at any time, but this menu may have outlived its lobby.
    drafts.look(store, who)
    match topic:
        case "rules":
            lobby_edits.set_rules(store, who, value)
        case "option":
            lobby_edits.set_option(store, who, value[1:], on=value.startswith("+"))
        case "pace":
            gm.set_pace(store, who, pick(value, {str(pace): pace for pace in PACES}, "pace"))
        case "deadline":
            clock.set_limit(store, who, KIND, value)


class OpenLobbyForm(Button, tag="lobby.ask", frozen=True):
    """Opens the form for whatever must be typed."""

    game: int
    question: Question
    key: str = ""
    ship: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.game)
        seen = await run(interaction, drafts.look, who)
        access.require_gm(seen.session, who)
        view, form = seen.view, LobbyForm(self.game, self.question, self.key, self.ship)
        match self.question:
            case "fleet":
                side = _side(seen.session, self.key)
                now = [] if view.hides_ships else [each.class_name for each in view.ships.values() if each.side == side]
                hint = "destroyer, 2 scouts"
                box = field("text", "Stock classes and saved designs", default=write_fleet(now), hint=hint, long=True)
                await form.show(interaction, f"Ships of {side}", box)
            case "ship":
                await form.show(interaction, f"Rename {self.ship}", field("text", "New name"))
            case "side":
                await form.show(interaction, f"Rename {_side(seen.session, self.key)}", field("text", "New name"))
            case "story":
                hint = "Leave it empty, and I write one that fits"
                title = field("title", "Title", default=view.title, hint=hint, required=False)
                briefing = field("text", "Briefing", default=view.briefing, hint=hint, long=True, required=False)
                await form.show(interaction, "Title and briefing", title, briefing)
            case "points":
                label, points = "Points for each side, or empty for none", str(seen.budget or "")
                hint = f"A frigate costs {fleet_price(['frigate'], view.rules):,}"
                await form.show(interaction, "Points", field("text", label, default=points, hint=hint, required=False))


class LobbyForm(Form, tag="lobby.answer", frozen=True):
    game: int
    question: Question
    key: str
    ship: str

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        await update(interaction, await run(interaction, self._change, asker(interaction, self.game), values))

    def _change(self, store: Store, who: Asker, values: dict[str, str]) -> Message:
        session, text = access.look_up(store, who, KIND), values["text"]
        match self.question:
            case "fleet":
                lobby_edits.set_fleet(store, who, _side(session, self.key), text)
            case "ship":
                lobby_edits.rename_ship(store, who, self.ship, text)
            case "side":
                name = lobby_edits.rename_side(store, who, _side(session, self.key), text)
                return lobby(store, who, "side", fingerprint(name))
            case "story":
                lobby_edits.set_story(store, who, values["title"], text)
                return lobby(store, who)
            case "points":
                lobby_edits.set_points(store, who, text)
                return lobby(store, who)
        return lobby(store, who, "ships", self.key)
