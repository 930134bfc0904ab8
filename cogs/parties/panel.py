"""The party's panel. It is private to whoever opens it, and what they do with it is told to the channel."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, cast

from discord import ButtonStyle, SelectOption

from cogs import check_calls
from cogs.battles.editor import lobby
from cogs.battles.reports import count_costly
from cogs.parties import actions, menus, screens
from cogs.parties.actions import Action
from cogs.parties.menus import Question
from cogs.sessions.asking import asker, format_words, require_voice
from cogs.shared import (
    Button,
    Form,
    Interaction,
    Message,
    Select,
    Text,
    bold,
    field,
    lines,
    mention,
    renders,
    reply,
    run,
    small,
    update,
)
from cogs.shared.messages import Item
from cogs.shared.pictures import with_map
from engine.common.user_input import read_number
from engine.party import crewing, journeys, offers, upkeep
from engine.party.wording import damage_words
from games.parties import access, changes, encounters, logs, members, ships
from games.parties.access import PartyView
from games.parties.changes import PartyChange
from games.parties.members import PartySettings
from games.records.sessions import Asker
from games.store import Store
from games.store.check_calls import CheckRequest
from games.workers import heavy
from images.party_map import draw_party_map

Page = Literal["home", "map", "log", "ledger", "ship", "repair", "trip", "refit", "undo", "recall", "settings"]
History = Literal["log", "ledger"]
Topic = Literal["jump", "station", "look", "referee", "captain"]
Switch = Literal["captain_readies", "wages", "closed"]

SHIP_LINES = 5


def page(store: Store, who: Asker, name: Page = "home", number: int = 0, key: str = "") -> Message:
    """`number` is a ship. `key` is a system or a design."""
    seen = access.look(store, who)
    party, back = seen.group.id, ShowPartyPage(seen.group.id).button("Back", row=4)
    match name:
        case "home":
            text = lines(screens.status(seen), screens.training(seen, who.user))
            return Message(text, controls=list(_home_controls(seen, who)))
        case "log" | "ledger":
            return _history(store, who, name)
        case "map":
            return with_map(
                Message(screens.standing(seen.books.party), controls=[back]), heavy, draw_party_map, seen.books.party
            )
        case "ship":
            return _ship(store, who, number)
        case "repair":
            return _repairs(seen)
        case "trip":
            go = PartyAction(party, "jump", key=key).button(f"Jump to {key}", ButtonStyle.success, row=4)
            trip = Message(lines(*offers.trip_words(seen.books, key)), controls=[go, back])
            stops = [leg.to for leg in journeys.legs_to(seen.books, key)]
            return with_map(trip, heavy, draw_party_map, seen.books.party, stops)
        case "refit":
            design, quote = ships.refit_quote(store, who, key, number)
            return Message(quote, controls=[PartyAction(party, "refit", number, design).button("Refit", row=4), back])
        case "undo":
            entry = changes.undo_target(store, who)
            undo = PartyAction(party, "undo", entry.id).button("Undo", ButtonStyle.danger, row=4)
            return Message(lines(bold("Undo this?"), *map(screens.line_words, entry.lines)), controls=[undo, back])
        case "recall":
            recall = PartyAction(party, "recall").button("Recall", ButtonStyle.danger, row=4)
            question = "Take the ships back as they were before their battle? It goes on, but nothing will come of it."
            return Message(f"{question} This cannot be undone.", controls=[recall, back])
        case "settings":
            return _settings(seen)


def _home_controls(seen: PartyView, who: Asker) -> Iterator[Item]:
    party, is_referee = seen.group.id, access.is_referee(seen.group, who)
    if is_referee or seen.member(who.user):
        if seen.books.party.present and not seen.fighting:
            yield from _upkeep_buttons(seen)
            yield from _menu(party, "jump", "Jump to…", menus.destinations(seen), 1)
        if owed := sum(crewing.wages_owed(seen.books).values()):
            yield PartyAction(party, "wages").button(f"Pay wages: {owed:,}", row=0)
        yield from _menu(party, "station", "Take a station…", menus.stations(seen, who.user), 2)
    yield from _menu(party, "look", "Look at…", menus.things_to_see(seen), 3)
    if is_referee:
        yield from _menu(party, "referee", "As referee…", menus.powers(seen), 4)
    elif (member := seen.member(who.user)) and member.characters:
        yield OpenPartyForm(party, "purse").button("Spend", row=4)
    else:
        yield JoinParty(party).button("Join", ButtonStyle.primary, row=4)


def _upkeep_buttons(seen: PartyView) -> Iterator[Item]:
    party, bills = seen.group.id, offers.bills(seen.books)
    if any(map(damage_words, seen.books.party.present.values())):
        yield ShowPartyPage(party, "repair").button("Repair…", ButtonStyle.primary, row=0)
    if bills.ammunition and not seen.books.party.deep:
        yield PartyAction(party, "rearm").button(f"Rearm: {bills.ammunition:,}", row=0)
    if bills.fuel and not seen.books.party.deep:
        yield PartyAction(party, "refuel").button(f"Refuel: {bills.fuel:,}", row=0)


def _menu(party: int, topic: Topic, placeholder: str, options: list[SelectOption], row: int) -> Iterator[Item]:
    if options:
        yield PartyMenu(party, topic).menu(placeholder, options, row=row)


def _repairs(seen: PartyView) -> Message:
    party, books = seen.group.id, seen.books
    by_crew = any(upkeep.crew_can_mend(books, ship) for ship in books.party.present.values())
    controls = [
        PartyAction(party, "yard").button("In the yard", ButtonStyle.primary, disabled=not books.yard),
        PartyAction(party, "crew").button("By the crew", ButtonStyle.primary, disabled=not by_crew),
        ShowPartyPage(party).button("Back"),
    ]
    return Message(
        lines(bold("Repairs"), *offers.repair_words(books), small(screens.standing(seen.books.party))),
        controls=controls,
    )


def _history(store: Store, who: Asker, name: History, ship: int = 0, skip: int = 0) -> Message:
    """With a ship, it is that ship's log. `skip` passes over so many of the latest lines."""
    seen, logged = logs.read(store, who, ship)
    party, logged = seen.group.id, [each for each in logged if name == "log" or each.line.credits]
    body = list((screens.log if name == "log" else screens.ledger)(logged[skip : skip + screens.PAGE]))
    controls = [ShowPartyPage(party).button("Back")]
    if len(logged) > skip + screens.PAGE:
        controls.append(ShowHistory(party, name, ship, skip + screens.PAGE).button("Earlier"))
    if skip:
        controls.append(ShowHistory(party, name, ship, max(0, skip - screens.PAGE)).button("Later"))
    whose = seen.books.party.ship_numbered(ship).name if ship else seen.books.party.name
    return Message(lines(bold(f"The {name} of {whose}"), *(body or ["Nothing yet."])), controls=controls)


def _ship(store: Store, who: Asker, number: int) -> Message:
    seen, logged = logs.read(store, who, number)
    party, ship = seen.group.id, seen.books.party.ship_numbered(number)
    text, picture = screens.record_sheet(seen, number, logged[:SHIP_LINES])
    controls = [ShowPartyPage(party).button("Back")]
    if len(logged) > SHIP_LINES:
        controls.append(ShowHistory(party, "log", number, 0).button("Whole log"))
    if seen.books.yard and not ship.lost:
        controls.append(OpenPartyForm(party, "refit", number).button("Refit…"))
    if access.is_referee(seen.group, who):
        controls.append(OpenPartyForm(party, "edit", number).button("Change…"))
    return Message(text, [picture], controls)


def _settings(seen: PartyView) -> Message:
    group, party = seen.group, seen.group.id
    switches: dict[Switch, tuple[bool, str]] = {
        "captain_readies": (group.captain_readies, "Captain's Ready for all"),
        "wages": (seen.books.party.pays_wages, "Wages"),
        "closed": (group.closed, "Closed to new members"),
    }
    buttons = [
        ToggleSetting(party, switch, not on).button(f"{label}: {'yes' if on else 'no'}", row=1)
        for switch, (on, label) in switches.items()
    ]
    controls = [
        *_menu(party, "captain", "The captain…", menus.captains(seen), 0),
        *buttons,
        ShowPartyPage(party).button("Back", row=2),
    ]
    text = lines(bold("Settings"), small("/party settings also renames the party, moves it or hands it over."))
    return Message(text, controls=controls)


def news(change: PartyChange, user: int) -> Message:
    party = change.books.party
    text = lines(
        *(change.remarks if change.only_remarks else [*map(screens.line_words, change.books.lines), *change.remarks]),
        small(f"{screens.standing(party)} · " + mention(user)),
    )
    return Message(text, controls=[OpenParty(change.group.id).button("Party")])


def welcome(seen: PartyView, *first: Text) -> Message:
    party = seen.group.id
    controls = [JoinParty(party).button("Join", ButtonStyle.primary), OpenParty(party).button("Party")]
    return Message(lines(*first, screens.status(seen)), controls=controls)


@renders(encounters.PartyNews)
def result(store: Store, post: encounters.PartyNews) -> Message:
    text = lines(bold(f"In the log of {post.name}"), *map(screens.line_words, post.lines), *post.remarks)
    return Message(text, controls=[OpenParty(post.party).button("Party")])


async def join(interaction: Interaction, who: Asker, character: str | None) -> None:
    seen, name = await run(interaction, members.join, who, character)
    if interaction.message and not interaction.message.flags.ephemeral:
        await update(interaction, welcome(seen))
    joined = (
        f" brings {name} to {seen.books.party.name}."
        if name
        else " has joined. Make a character with /character roll, and join again."
    )
    await reply(interaction, mention(who.user) + joined, private=False)
    await reply(interaction, await run(interaction, page, who))


async def open_encounter(interaction: Interaction, who: Asker, wanted: encounters.Encounter) -> None:
    await require_voice(interaction)
    count_costly(interaction)
    await run(interaction, encounters.open_lobby, who, wanted)
    await reply(interaction, await run(interaction, lobby, asker(interaction)), private=False)


async def _announce(interaction: Interaction, who: Asker, change: PartyChange) -> None:
    await update(interaction, await run(interaction, page, who))
    await reply(interaction, news(change, who.user), private=False)


async def _configure(interaction: Interaction, who: Asker, wanted: PartySettings) -> None:
    said = await run(interaction, members.configure, who, wanted)
    await update(interaction, await run(interaction, page, who, "settings"))
    await reply(interaction, lines(*map(format_words, said)), private=False)


class OpenParty(Button, tag="party.open", frozen=True):
    party: int

    async def pressed(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, page, asker(interaction, self.party)))


class JoinParty(Button, tag="party.join", frozen=True):
    party: int

    async def pressed(self, interaction: Interaction) -> None:
        await join(interaction, asker(interaction, self.party), None)


class ShowPartyPage(Button, tag="party.page", frozen=True):
    party: int
    page: Page = "home"

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await run(interaction, page, asker(interaction, self.party), self.page))


class ShowHistory(Button, tag="party.turn", frozen=True):
    party: int
    history: History
    ship: int
    skip: int

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.party)
        await update(interaction, await run(interaction, _history, who, self.history, self.ship, self.skip))


class ToggleSetting(Button, tag="party.toggle", frozen=True):
    party: int
    switch: Switch
    on: bool

    async def pressed(self, interaction: Interaction) -> None:
        wanted = {
            "captain_readies": PartySettings(captain_readies=self.on),
            "wages": PartySettings(wages=self.on),
            "closed": PartySettings(closed=self.on),
        }
        await _configure(interaction, asker(interaction, self.party), wanted[self.switch])


class PartyAction(Button, tag="party.do", frozen=True):
    party: int
    action: Action
    number: int = 0
    key: str = ""

    async def pressed(self, interaction: Interaction) -> None:
        who = asker(interaction, self.party)
        change = await run(interaction, actions.carry_out, who, self.action, self.number, self.key)
        await _announce(interaction, who, change)


class PartyMenu(Select, tag="party.pick", frozen=True):
    party: int
    topic: Topic

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        who, value = asker(interaction, self.party), values[0]
        if self.topic == "captain":
            await _configure(interaction, who, PartySettings(captain=int(value)))
        elif self.topic == "station":
            ship, character, station = value.split("/")
            await _announce(
                interaction, who, await run(interaction, ships.station, who, station, int(ship), int(character))
            )
        elif self.topic == "jump":
            await update(interaction, await run(interaction, page, who, "trip", key=value))
        elif value in menus.FORMS:
            await OpenPartyForm(self.party, value).pressed(interaction)
        elif value.isdecimal():
            await update(interaction, await run(interaction, page, who, "ship", int(value)))
        else:
            await update(interaction, await run(interaction, page, who, cast(Page, value)))


class OpenPartyForm(Button, tag="party.ask", frozen=True):
    party: int
    question: Question
    ship: int = 0

    async def pressed(self, interaction: Interaction) -> None:
        title, boxes = menus.FORMS[self.question]
        fields = (field(box.name, box.label, hint=box.hint, required=box.required) for box in boxes)
        await PartyForm(self.party, self.question, self.ship).show(interaction, title, *fields)


class PartyForm(Form, tag="party.answer", frozen=True):
    party: int
    question: Question
    ship: int = 0

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        who = asker(interaction, self.party)
        typed = defaultdict(str, {name: text.strip() for name, text in values.items()})
        if self.question == "encounter":
            wanted = encounters.Encounter(typed["enemy"], typed["side"], typed["terrain"], typed["rules"])
            await open_encounter(interaction, who, wanted)
        elif self.question == "check":
            request = CheckRequest(skill=typed["skill"], modifier=read_number(typed["modifier"] or "0", "modifier"))
            await check_calls.ask_party(interaction, who, request, private=False)
        elif self.question == "refit":
            await update(interaction, await run(interaction, page, who, "refit", self.ship, typed["design"]))
        else:
            change = await run(interaction, actions.carry_out_form, who, self.question, self.ship, typed)
            await _announce(interaction, who, change)
