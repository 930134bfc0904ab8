"""/roll and /saved: dice for anyone, anywhere, with no set-up."""

from dataclasses import replace

import discord
import msgspec
from discord import app_commands
from discord.ext import commands
from discord.utils import utcnow

from cogs import secret_rolls
from cogs.shared import (
    PUBLIC,
    Button,
    File,
    Interaction,
    Markup,
    Message,
    Select,
    block,
    bold,
    code,
    join,
    lines,
    mention,
    reply,
    run,
    small,
    update,
)
from cogs.shared.controls import LONGEST_ID
from cogs.shared.text import LONGEST_MESSAGE, shorten, width
from engine.characters.character import Character
from engine.common.refusal import Refusal
from engine.rolls.notation import parse
from engine.rolls.outcomes import RollResult
from games import characters, rolls
from games.rates import Rate

SHORT_LABEL = 40


class Rolls(commands.Cog):
    def __init__(self) -> None:
        self.odds_rate = Rate(30, 5, "requests for odds")

    @app_commands.command(description="Roll dice: a d100 unless you say otherwise", extras=PUBLIC)
    @app_commands.describe(
        dice="Like 2d10+5, 4d6k3, d100 vs 45, vs DEX or 6 4d6. Add a label after it; join rolls with ;",
        private="Show the result only to you",
        odds="Show the exact odds instead of rolling",
        save="Also save the roll under this name. Then type the name as the dice, or use /saved",
        **secret_rolls.OPTIONS,
    )
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def roll(
        self,
        interaction: Interaction,
        dice: str = "",
        private: bool = False,
        odds: bool = False,
        save: str | None = None,
        referee: bool = False,
        to: discord.User | None = None,
    ) -> None:
        audience = await secret_rolls.audience(interaction, private, referee, to)
        typed = await _written_out(interaction, dice)
        if odds:
            self.odds_rate.spend(interaction.user.id, utcnow())
            message = await _odds(interaction, typed)
        else:
            message = await _rolled(interaction, typed, audience.private)
        if save is not None:
            name = await run(interaction, rolls.save, interaction.user.id, save, typed)
            message = replace(message, text=lines(message.text, small(f"Saved. Roll it with /roll {name}, or /saved.")))
        await secret_rolls.show(interaction, message, audience)

    @app_commands.command(description="Roll or delete your saved rolls from a menu")
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def saved(self, interaction: Interaction) -> None:
        await reply(interaction, _saved(await run(interaction, rolls.saved_rolls, interaction.user.id)))


class RollAgain(Button, tag="roll", frozen=True):
    """Holds the dice as typed or, if they are too long for that, the number that they are stored under."""

    dice: str | int
    private: bool

    async def pressed(self, interaction: Interaction) -> None:
        typed = self.dice if isinstance(self.dice, str) else await run(interaction, rolls.recall, self.dice)
        heading = mention(interaction.user.id) + " rolled again"
        await reply(interaction, await _rolled(interaction, typed, self.private, heading, self), private=self.private)


class RollSaved(Select, tag="roll.saved", frozen=True):
    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        saved = await run(interaction, rolls.saved_rolls, interaction.user.id)
        if values[0] not in saved:
            raise Refusal("That saved roll is gone. /saved shows the rest.")
        typed = await _written_out(interaction, values[0])
        message = await _rolled(interaction, typed, False, mention(interaction.user.id) + " rolled")
        # The menu is drawn again, or else the same roll could not be picked twice running.
        await update(interaction, _saved(saved))
        await reply(interaction, message, private=False)


class DeleteSaved(Select, tag="roll.unsave", frozen=True):
    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        await update(interaction, _saved(await run(interaction, rolls.delete_saved, interaction.user.id, values)))


async def _written_out(interaction: Interaction, dice: str) -> str:
    """No saved roll's name is notation, so only what is not notation needs the database."""
    try:
        parse(dice)
    except Refusal:
        return await run(interaction, rolls.written_out, interaction.user.id, dice)
    return dice


async def _character(interaction: Interaction, typed: str) -> Character | None:
    if not any(each.has_scores for each in parse(typed)):
        return None
    return await run(interaction, characters.active, interaction.user.id)


async def _odds(interaction: Interaction, typed: str) -> Message:
    character = await _character(interaction, typed)
    charts = await run(interaction, lambda _: rolls.odds(typed, character.scores if character else None))
    return Message(lines(*(lines(bold(chart.title), chart.summary, block(chart.table)) for chart in charts)))


async def _rolled(
    interaction: Interaction, typed: str, private: bool, heading: Markup | None = None, again: RollAgain | None = None
) -> Message:
    character = await _character(interaction, typed)
    # A roll is bounded to milliseconds, and most take less time than handing them to a thread would.
    outcomes = rolls.roll(typed, scores=character.scores if character else None)
    if character:
        heading = heading + f", as {character.name}" if heading else bold(character.name)
    again = again or RollAgain(typed, private)
    if len(msgspec.json.encode(again)) > LONGEST_ID:
        again = RollAgain(await run(interaction, rolls.remember, interaction.user.id, typed), private)
    return _message(outcomes, again, heading)


def _saved(saved: dict[str, str]) -> Message:
    if not saved:
        return Message("You have no saved rolls. Save one like this: /roll dice:d100 vs 45 save:laser")

    def options() -> list[discord.SelectOption]:
        return [discord.SelectOption(label=name, description=typed) for name, typed in saved.items()]

    menus = [RollSaved().menu("Roll…", options()), DeleteSaved().menu("Delete…", options(), most=len(saved))]
    listed = (bold(name) + " " + code(" ".join(typed.split())) for name, typed in saved.items())
    return Message(lines(*listed), controls=menus)


def _message(outcomes: list[RollResult], again: RollAgain, heading: Markup | None) -> Message:
    controls = [again.button("Roll again")]
    text = lines(heading, *map(_line, outcomes))
    if width(text.markdown) <= LONGEST_MESSAGE:
        return Message(text, controls=controls)
    totals = lines(heading, *map(_total, outcomes), "Every die is in the attached file.")
    working = "".join(f"{outcome.text}\n" for outcome in outcomes)
    return Message(totals, [File("dice.txt", working.encode())], controls)


def _line(outcome: RollResult) -> Markup:
    label = f"{outcome.label}: " if outcome.label else ""
    verdict = f", {outcome.verdict}" if outcome.verdict else ""
    return join("", (f"{label}{outcome.working} = ", bold(str(outcome.total)), verdict))


def _total(outcome: RollResult) -> Markup:
    verdict = {None: "", True: ", success", False: ", failure"}[outcome.passed]
    return f"{shorten(outcome.label or outcome.working, SHORT_LABEL)} = " + bold(str(outcome.total)) + verdict
