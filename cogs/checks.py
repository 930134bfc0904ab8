"""/check: a check or initiative with its working, for one character or a whole party."""

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from cogs import check_calls, secret_rolls
from cogs.characters import own_characters
from cogs.sessions.asking import asker
from cogs.shared import (
    PUBLIC,
    Interaction,
    Markup,
    Message,
    autocomplete,
    bold,
    choices,
    lines,
    run,
    small,
)
from engine.characters.situations import situations_of
from engine.characters.tables import INITIATIVE, TABLES, check_named
from engine.common.refusal import Refusal
from engine.common.text import capitalised
from engine.common.user_input import fold
from games import characters
from games.checks import referees, rolling
from games.checks.rolling import NO_FIGURES, TypedFigures
from games.store.check_calls import CheckRequest, CheckResult


@autocomplete
async def _subjects(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """What the active character is trained in comes first, and then the attacks, which need no training."""
    character = await run(interaction, characters.active, interaction.user.id)

    def rank(name: str) -> tuple[bool, bool]:
        rule = TABLES.subskills[name]
        return not (character and character.level(*rule.skills)), not rule.attack

    subskills = {name: " or ".join(TABLES.subskills[name].skills) for name in sorted(TABLES.subskills, key=rank)}
    return choices({INITIATIVE: ""} | TABLES.abilities | subskills, typed)


@autocomplete
async def _situations(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Each suggestion is the list so far, and one more."""
    rule = TABLES.subskills.get(check_named(interaction.namespace.skill or "beam attack"))
    known = situations_of(rule) if rule else {}
    *chosen, last = (piece.strip() for piece in typed.split(","))
    taken = {known[name].group or name for name in chosen if name in known}
    offers = {
        ", ".join([*chosen, name]): "one band nearer" if situation.nearer else f"{situation.figure:+}"
        for name, situation in known.items()
        if fold(last) in fold(name) and (situation.group or name) not in taken
    }
    return choices(offers, "")


class Checks(commands.Cog):
    @app_commands.command(
        description="Roll an ability, subskill, attack or initiative, from your character or typed figures",
        extras=PUBLIC,
    )
    @app_commands.describe(
        skill="Like LOG, risk jump, first aid, beam attack, melee or initiative",
        situation="The usual modifiers, like: long range, soft cover, careful aim",
        party="For the referee: ask everyone for this check, with a button",
        level="The skill level, in place of a character's; or a robot's level",
        score="The ability score, in place of a character's",
        difficulty="Levels of difficulty, or the level of the lock, robot or computer: 10 less for each",
        modifier="Any other bonus or penalty",
        hull_size="For pilots and engineers the ship's hull size; for gunners the weapon's minimum hull size",
        system_ship="The hull is a system ship, which is easier than any starship",
        hours="For a risk jump: hours of plotting for each light-year, 2 to 9",
        light_years="For a new route: its length",
        first_try="For a new route: no probe has gone ahead",
        base="For a subskill that is a bonus: the chance that it changes, which is then rolled",
        harsh_crews="A bonus loses 10 for every certification level, not only for those above the skill's",
        character="Which character, if not the active one",
        player="For the referee, or a GM with Manage Messages: check this player's character",
        private="Roll in secret",
        **secret_rolls.OPTIONS,
    )
    @app_commands.autocomplete(skill=_subjects, situation=_situations, character=own_characters)
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def check(
        self,
        interaction: Interaction,
        skill: str,
        situation: str = "",
        level: int | None = None,
        score: int | None = None,
        difficulty: int = 0,
        modifier: int = 0,
        hull_size: int | None = None,
        system_ship: bool = False,
        hours: int | None = None,
        light_years: int | None = None,
        first_try: bool = False,
        base: int | None = None,
        harsh_crews: bool = False,
        character: str | None = None,
        player: discord.Member | None = None,
        private: bool = False,
        referee: bool = False,
        to: discord.User | None = None,
        party: bool = False,
    ) -> None:
        request = CheckRequest(
            skill=skill,
            situation=situation,
            difficulty=difficulty,
            modifier=modifier,
            hull_size=hull_size,
            system_ship=system_ship,
            hours=hours,
            light_years=light_years,
            first_try=first_try,
            base=base,
            harsh_crews=harsh_crews,
        )
        figures = TypedFigures(level, score)
        if party:
            if figures != NO_FIGURES or character or player or referee or to:
                raise Refusal(
                    "Everyone rolls their own figures. Leave out level, score, character, player, referee and to."
                )
            await check_calls.ask_party(interaction, asker(interaction), request, private)
            return
        audience = await secret_rolls.audience(interaction, private, referee, to)
        if player and player.id != interaction.user.id:
            moderator = interaction.permissions.manage_messages or interaction.permissions.manage_guild
            results = await run(
                interaction,
                referees.check_player,
                asker(interaction),
                moderator,
                player.id,
                request,
                character,
                figures,
            )
        else:
            results = [await run(interaction, rolling.check, interaction.user.id, request, character, figures)]
        await secret_rolls.show(interaction, Message(lines(*map(_text, results))), audience)


def _text(checked: CheckResult) -> Markup:
    title = f"{checked.who}, {checked.name}" if checked.who else capitalised(checked.name)
    note = small(checked.note) if checked.note else None
    return lines(bold(f"{title}: {checked.result}"), checked.rolled or None, checked.working, note)
