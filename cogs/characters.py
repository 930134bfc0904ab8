"""/character: making, keeping and training characters."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from cogs.sessions.asking import asker
from cogs.shared import (
    Button,
    File,
    Interaction,
    Markup,
    Message,
    autocomplete,
    block,
    bold,
    choices,
    lines,
    mention,
    read_upload,
    reply,
    run,
    small,
    update,
)
from cogs.shared.permissions import invite_link, is_guest
from engine.characters import character_sheet, files
from engine.characters.character import MOST_XP, Character
from engine.characters.tables import AREAS, TABLES
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from games import characters, crews
from games.characters import CharacterSheet, Owner
from games.checks import referees
from games.store.characters import Stored

_RACES = [Choice(name=race, value=race) for race in TABLES.races]
_AREAS = [Choice(name=area, value=area) for area in AREAS]
_ABILITIES = [Choice(name=name, value=code) for code, name in TABLES.abilities.items()]
_WHICH = "Which character, if not the active one"
_NEW = {
    "name": "The character's name",
    "race": "One of the four races, or a non-player Sathar",
    "area": "The primary skill area",
}
_NPC = "A referee's non-player character: kept private, with any skills, and not made active"


@autocomplete
async def own_characters(interaction: Interaction, typed: str) -> list[Choice[str]]:
    owned = await run(interaction, characters.roster, interaction.user.id)
    return choices([stored.name for stored in owned], typed)


@autocomplete
async def _skills(interaction: Interaction, typed: str) -> list[Choice[str]]:
    own = await run(interaction, characters.sheet, _owner(interaction), interaction.namespace.name or None)
    skills = (skill for skill in TABLES.skills if fold(typed) in fold(skill))
    offers = {skill: character_sheet.next_level(own.character, skill, book=own.book) for skill in skills}
    for code, name in TABLES.abilities.items():
        if fold(typed) in fold(code + name):
            offers[code] = f"{name} {own.character.abilities[code]}, at {TABLES.xp_per_point} XP a point"
    return choices(offers, typed)


@autocomplete
async def _ships(interaction: Interaction, typed: str) -> list[Choice[str]]:
    crew_lists = await run(interaction, crews.crew_lists, asker(interaction))
    return choices({each.tag: each.name for each in crew_lists}, typed)


@autocomplete
async def _stations(interaction: Interaction, typed: str) -> list[Choice[str]]:
    crew_lists = await run(interaction, crews.crew_lists, asker(interaction), interaction.namespace.ship or None)
    return choices([station for each in crew_lists for station in each.stations], typed)


@app_commands.allowed_installs(guilds=True, users=True)
@app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
class Characters(commands.GroupCog, name="character", description="Your characters, their skills and their stations"):
    @app_commands.command(description="Roll up a new character")
    @app_commands.describe(
        **_NEW,
        skills="Two starting skills, one from the primary area, like: technician, beam weapons",
        boost="For a Human: the ability that gains 5; otherwise the highest does",
        shift="Up to 10 points to take from the other of each pair, like: INT 10, DEX 5",
        npc=_NPC,
    )
    @app_commands.choices(race=_RACES, area=_AREAS, boost=_ABILITIES)
    async def roll(
        self,
        interaction: Interaction,
        name: str,
        race: str,
        area: str,
        skills: str = "",
        boost: str | None = None,
        shift: str = "",
        npc: bool = False,
    ) -> None:
        made = await run(
            interaction, characters.roll_up, _owner(interaction), name, race, area, skills, boost, shift, npc
        )
        await reply(interaction, _sheet(made), private=made.character.npc)

    @app_commands.command(description="Enter a character that you already have")
    @app_commands.describe(
        **_NEW,
        scores="Eight scores in the order STR STA DEX RS INT LOG PER LDR, or by name: STR 45, STA 50, ...",
        skills="Like: technician 4, computer 2, piloting 3",
        xp="Unspent XP",
        credits="Money in hand",
        npc=_NPC,
    )
    @app_commands.choices(race=_RACES, area=_AREAS)
    async def enter(
        self,
        interaction: Interaction,
        name: str,
        race: str,
        area: str,
        scores: str,
        skills: str = "",
        xp: int = 0,
        credits: int = 0,
        npc: bool = False,
    ) -> None:
        made = await run(
            interaction, characters.enter, _owner(interaction), name, race, area, scores, skills, xp, credits, npc
        )
        await reply(interaction, _sheet(made))

    @app_commands.command(description="Correct a character's scores, skills or name, at no cost")
    @app_commands.describe(
        scores="Like: LOG 60, INT 40", skills="Like: computer 2, medical 0", rename="A new name", name=_WHICH
    )
    @app_commands.autocomplete(name=own_characters)
    async def edit(
        self,
        interaction: Interaction,
        scores: str = "",
        skills: str = "",
        rename: str | None = None,
        name: str | None = None,
    ) -> None:
        edited = await run(interaction, characters.edit, _owner(interaction), name, rename, scores, skills)
        await reply(interaction, _sheet(edited))

    @app_commands.command(name="sheet", description="Show a character's sheet")
    @app_commands.describe(
        name=_WHICH, public="Show it to the channel", player="For the referee: a member of the party"
    )
    @app_commands.autocomplete(name=own_characters)
    async def show(
        self,
        interaction: Interaction,
        name: str | None = None,
        public: bool = False,
        player: discord.User | None = None,
    ) -> None:
        if player is None or player.id == interaction.user.id:
            found = [await run(interaction, characters.sheet, _owner(interaction), name)]
        elif public:
            raise Refusal("Only its player can show a sheet to the channel. Leave out public.")
        else:
            found = await run(interaction, referees.sheets, asker(interaction), player.id, name)
        await reply(interaction, lines(*map(_sheet, found)), private=not public)

    @app_commands.command(name="list", description="List your characters")
    async def roster(self, interaction: Interaction) -> None:
        owned = await run(interaction, characters.roster, interaction.user.id)
        owned.sort(key=lambda stored: stored.npc)
        await reply(interaction, lines(*map(_entry, owned)) or "You have no characters. Make one with /character roll.")

    @app_commands.command(description="Choose your active character")
    @app_commands.describe(name="The character that /check will use")
    @app_commands.autocomplete(name=own_characters)
    async def use(self, interaction: Interaction, name: str) -> None:
        character = await run(interaction, characters.use, interaction.user.id, name)
        await reply(interaction, bold(character.name) + " is now your active character.")

    @app_commands.command(description="Spend XP on a skill or an ability")
    @app_commands.describe(
        skill="The skill to learn or raise, or an ability",
        level="The level or score to reach, if not the next",
        name=_WHICH,
    )
    @app_commands.autocomplete(skill=_skills, name=own_characters)
    async def train(
        self, interaction: Interaction, skill: str, level: int | None = None, name: str | None = None
    ) -> None:
        await reply(
            interaction, _sheet(await run(interaction, characters.train, _owner(interaction), name, skill, level))
        )

    @app_commands.command(description="Add XP to your character, or award it to a player")
    @app_commands.describe(
        amount="XP to add; below zero takes back a mistake", player="A player, who accepts with a button", name=_WHICH
    )
    @app_commands.autocomplete(name=own_characters)
    async def xp(
        self,
        interaction: Interaction,
        amount: app_commands.Range[int, -MOST_XP, MOST_XP],
        player: discord.User | None = None,
        name: str | None = None,
    ) -> None:
        if player is None or player.id == interaction.user.id:
            await reply(
                interaction, await run(interaction, characters.award, interaction.user.id, name, amount), private=False
            )
            return
        if name is not None:
            raise Refusal("An award goes to the player's active character. Leave out the name.")
        accept = AcceptXp(player.id, amount, interaction.id).button("Accept", discord.ButtonStyle.success)
        text = mention(interaction.user.id) + f" awards {amount:,} XP to the active character of " + mention(player.id)
        await reply(interaction, Message(text + ".", controls=[accept], ping=[player.id]), private=False)

    @app_commands.command(description="Take a wound, or heal")
    @app_commands.describe(change="Like -12 for a wound, or 10 for healing, which stops at full Stamina", name=_WHICH)
    @app_commands.autocomplete(name=own_characters)
    async def stamina(self, interaction: Interaction, change: int, name: str | None = None) -> None:
        done = await run(interaction, characters.change_stamina, _owner(interaction), name, change)
        await reply(interaction, done.news, private=done.character.npc)

    @app_commands.command(description="Add to a character's credits, or pay from them")
    @app_commands.describe(change="Like 500 for pay, or -120 for a purchase", name=_WHICH)
    @app_commands.autocomplete(name=own_characters)
    async def credits(self, interaction: Interaction, change: int, name: str | None = None) -> None:
        done = await run(interaction, characters.change_credits, _owner(interaction), name, change)
        await reply(interaction, done.news, private=done.character.npc)

    @app_commands.command(description="Put a character at a station in this channel's battle, or see your crews")
    @app_commands.describe(
        ship="Which of your ships, if you have several",
        station="Pilot, astrogator, engineer, or a weapon's gunner",
        name=_WHICH,
        leave="Leave the station empty instead",
    )
    @app_commands.autocomplete(ship=_ships, station=_stations, name=own_characters)
    async def crew(
        self,
        interaction: Interaction,
        ship: str | None = None,
        station: str | None = None,
        name: str | None = None,
        leave: bool = False,
    ) -> None:
        if is_guest(interaction):
            link = invite_link(interaction.client)
            raise Refusal(f"Crews serve in battles, and a battle needs the bot to be added to the server: {link}")
        if station is None:
            if leave or name is not None:
                raise Refusal("Say which station: pilot, astrogator, engineer, or a gunner such as LB gunner.")
        elif leave:
            await run(interaction, crews.relieve, asker(interaction), ship, station)
        else:
            await run(interaction, crews.assign, asker(interaction), ship, station, name)
        await reply(interaction, lines(*map(_crew, await run(interaction, crews.crew_lists, asker(interaction), ship))))

    @app_commands.command(description="Download a character as a file")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=own_characters)
    async def export(self, interaction: Interaction, name: str | None = None) -> None:
        character = (await run(interaction, characters.look_up, interaction.user.id, name)).character
        await reply(interaction, Message("Bring this file back with /character import.", [_file(character)]))

    @app_commands.command(name="import", description="Add a character from a file")
    @app_commands.describe(file="A file from /character export", overwrite="Replace your character of the same name")
    async def bring_in(self, interaction: Interaction, file: discord.Attachment, overwrite: bool = False) -> None:
        raw = await read_upload(file)
        await reply(
            interaction, _sheet(await run(interaction, characters.bring_in, _owner(interaction), raw, overwrite))
        )

    @app_commands.command(description="Delete a character")
    @app_commands.describe(name="The character to delete")
    @app_commands.autocomplete(name=own_characters)
    async def delete(self, interaction: Interaction, name: str) -> None:
        stored = await run(interaction, characters.look_up, interaction.user.id, name)
        confirm = DeleteCharacter(stored.id).button("Delete", discord.ButtonStyle.danger)
        await reply(interaction, Message("Delete " + bold(stored.name) + "?", controls=[confirm]))

    @app_commands.command(description="Show or set this server's prerequisites and XP costs for spacer skills")
    @app_commands.describe(use="For server managers: the house rules, or the book's")
    async def rules(self, interaction: Interaction, use: Literal["house", "book"] | None = None) -> None:
        wanted = None if use is None else use == "book"
        manager = interaction.permissions.manage_guild
        book = await run(interaction, characters.skill_rules, interaction.guild_id, manager, wanted)
        title = bold(f"Spacer skills here follow {_rules(book)}.")
        await reply(interaction, lines(title, *character_sheet.spacer_rules(book=book)), private=use is None)


class AcceptXp(Button, tag="xp", frozen=True):
    player: int
    amount: int
    offer: int

    async def pressed(self, interaction: Interaction) -> None:
        if interaction.user.id != self.player:
            raise Refusal("That award is for another player.")
        await update(interaction, await run(interaction, characters.award, self.player, None, self.amount, self.offer))


class DeleteCharacter(Button, tag="delete character", frozen=True):
    character: int

    async def pressed(self, interaction: Interaction) -> None:
        gone = await run(interaction, characters.delete, interaction.user.id, self.character)
        if gone.damaged:
            await update(interaction, f"Deleted {gone.name}.")
        else:
            text = f"Deleted {gone.name}. To undo that, import this file."
            await update(interaction, Message(text, [_file(gone.character)]))


def _entry(stored: Stored) -> Markup:
    about = (
        "cannot be read; remove it with /character delete"
        if stored.damaged
        else character_sheet.heading(stored.character)
    )
    return bold(stored.name) + (" (active)" if stored.active else "") + f" · {about}"


def _owner(interaction: Interaction) -> Owner:
    return Owner(interaction.user.id, interaction.guild_id)


def _rules(book: bool) -> str:
    return "the book" if book else "the house rules"


def _file(character: Character) -> File:
    return File(f"{fold(character.name)}.toml", files.write(character))


def _sheet(shown: CharacterSheet) -> Markup:
    character = shown.character
    return lines(
        shown.news or None,
        bold(character.name),
        character_sheet.heading(character),
        block(character_sheet.abilities(character)),
        character_sheet.condition(character),
        *(character_sheet.skills(character, book=shown.book) or ["No skills yet."]),
        None if character.npc else small(f"Costs follow {_rules(shown.book)}. Spend XP with /character train."),
    )


def _crew(crew: crews.CrewList) -> Markup:
    empty = small(f"Empty: {', '.join(crew.empty)}") if crew.empty else None
    return lines(bold(crew.title), *crew.filled, empty)
