"""/check: an ability or subskill check, with its working."""

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from cogs.characters import own_characters
from cogs.shared import PUBLIC, Interaction, Markup, autocomplete, bold, choices, lines, reply, run, small
from engine.characters.skill_checks import Task
from engine.characters.tables import TABLES
from engine.common.refusal import Refusal
from engine.common.text import capitalised
from engine.model.certification import every_level, levels_above_own
from games import checks
from games.checks import Checked


@autocomplete
async def _subjects(interaction: Interaction, typed: str) -> list[Choice[str]]:
    subskills = {name: " or ".join(rule.skills) for name, rule in TABLES.subskills.items()}
    return choices(TABLES.abilities | subskills, typed)


class Checks(commands.Cog):
    @app_commands.command(
        description="Check an ability or subskill, from your character or typed figures", extras=PUBLIC
    )
    @app_commands.describe(
        skill="An ability such as LOG, or a subskill such as risk jump",
        level="The skill level, in place of a character's",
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
        player="For GMs with Manage Messages: check this player's active character",
        private="Roll in secret",
    )
    @app_commands.autocomplete(skill=_subjects, character=own_characters)
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def check(
        self,
        interaction: Interaction,
        skill: str,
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
    ) -> None:
        user = player.id if player else interaction.user.id
        if user != interaction.user.id:
            if not (interaction.permissions.manage_messages or interaction.permissions.manage_guild):
                raise Refusal("Checking another player's character needs Manage Messages. Type their figures instead.")
            if character is not None:
                raise Refusal("Another player is checked with their active character. Leave out the character.")
        charged = every_level if harsh_crews else levels_above_own
        task = Task(difficulty, modifier, hull_size, system_ship, hours, light_years, first_try, base, charged)
        checked = await run(interaction, checks.check, user, skill, task, character, level, score)
        await reply(interaction, _text(checked), private=private)


def _text(checked: Checked) -> Markup:
    check = checked.check
    title = f"{checked.who}, {check.name}" if checked.who else capitalised(check.name)
    if check.chance is None:
        note = "This subskill is a bonus, not a roll. Give base to roll the chance that it changes."
        return lines(bold(f"{title}: bonus {checked.result}"), check.working, small(note))
    rolled = None if checked.roll is None else f"Rolled {checked.roll} on d100, needing {check.chance} or less"
    return lines(bold(f"{title}: {checked.result}"), rolled, check.working)
