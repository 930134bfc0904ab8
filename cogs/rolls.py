"""/roll: dice for anyone, anywhere, with no set-up."""

import msgspec
from discord import app_commands
from discord.ext import commands
from discord.utils import utcnow

from cogs.shared import (
    PUBLIC,
    Button,
    File,
    Interaction,
    Markup,
    Message,
    block,
    bold,
    join,
    lines,
    mention,
    reply,
    run,
)
from cogs.shared.controls import LONGEST_ID
from cogs.shared.text import LONGEST_MESSAGE, shorten, width
from engine.rolls.outcomes import RollResult
from games import rolls
from games.rates import Rate

SHORT_LABEL = 40


class Rolls(commands.Cog):
    def __init__(self) -> None:
        self.odds_rate = Rate(30, 5, "requests for odds")

    @app_commands.command(description="Roll dice: a d100 unless you say otherwise", extras=PUBLIC)
    @app_commands.describe(
        dice="Like 2d10+5, 4d6k3, d100 vs 45, d20 adv or 6 4d6. Add a label after it; join rolls with ;",
        private="Show the result only to you",
        odds="Show the exact odds instead of rolling",
    )
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def roll(self, interaction: Interaction, dice: str = "", private: bool = False, odds: bool = False) -> None:
        if odds:
            self.odds_rate.spend(interaction.user.id, utcnow())
            charts = await run(interaction, lambda _: rolls.odds(dice))
            shown = (lines(bold(chart.title), chart.summary, block(chart.table)) for chart in charts)
            await reply(interaction, lines(*shown), private=private)
            return
        # A roll is bounded to milliseconds, and most take less time than handing them to a thread would.
        outcomes = rolls.roll(dice)
        again = RollAgain(dice, private)
        if len(msgspec.json.encode(again)) > LONGEST_ID:
            again = RollAgain(await run(interaction, rolls.remember, interaction.user.id, dice), private)
        await reply(interaction, _message(outcomes, again), private=private)


class RollAgain(Button, tag="roll", frozen=True):
    """Holds the dice as typed or, if they are too long for that, the number that they are stored under."""

    dice: str | int
    private: bool

    async def pressed(self, interaction: Interaction) -> None:
        typed = self.dice if isinstance(self.dice, str) else await run(interaction, rolls.recall, self.dice)
        heading = mention(interaction.user.id) + " rolled again"
        await reply(interaction, _message(rolls.roll(typed), self, heading), private=self.private)


def _message(outcomes: list[RollResult], again: RollAgain, heading: Markup | None = None) -> Message:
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
