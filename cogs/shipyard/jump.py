"""/jump: a trip between the stars, with no campaign."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from cogs.characters import own_characters
from cogs.sessions.asking import asker
from cogs.shared import PUBLIC, Interaction, Text, autocomplete, bold, choices, lines, reply, run
from cogs.shipyard.commands import usable_designs
from engine.common.refusal import Refusal
from engine.travel.jumps import ADF_IN_G, Jump
from engine.travel.stars import frontier_file
from games.shipyard import jumping


@autocomplete
async def _systems(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices({each.name: ", ".join(each.planets) for each in frontier_file().systems}, typed)


class Jumps(commands.Cog):
    @app_commands.command(description="Work out a trip between the stars: its time, risk and fuel", extras=PUBLIC)
    @app_commands.rename(origin="from")
    @app_commands.describe(
        origin="A system of the Frontier",
        to="Another system",
        light_years="In place of two systems: the length of one jump",
        roll="Roll the jump",
        hours="For a risk jump: hours of plotting for each light-year, in place of 10",
        route="A new route goes straight there; a probed one has had a probe's answer",
        g="The acceleration; 1 by default",
        adf="In place of g: the acceleration in ADF, each 5.67 g",
        level="The astrogator's level; by default your active character's, or else 4",
        logic="The astrogator's Logic",
        character="In place of level and logic: one of your characters",
        design="In place of hull size, engines and drive: a saved design",
        hull_size="5 by default",
        engines="By default, all that the hull takes",
        drive="By default, both are shown",
        surveyed="False if nobody has mapped the hazards at the far end",
        difficulty="Levels of difficulty that the GM adds: 10% each",
        private="Only you see it",
    )
    @app_commands.autocomplete(origin=_systems, to=_systems, character=own_characters, design=usable_designs)
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def jump(
        self,
        interaction: Interaction,
        origin: str | None = None,
        to: str | None = None,
        light_years: Range[int, 1, 1000] | None = None,
        roll: bool = False,
        hours: Range[int, 2, 9] | None = None,
        route: Literal["charted", "probed", "new"] = "charted",
        g: float | None = None,
        adf: Range[int, 1, 5] | None = None,
        level: Range[int, 1, 6] | None = None,
        logic: Range[int, 1, 100] | None = None,
        character: str | None = None,
        design: str | None = None,
        hull_size: Range[int, 1, 20] | None = None,
        engines: Range[int, 1, 8] | None = None,
        drive: Literal["atomic", "ion"] | None = None,
        surveyed: bool = True,
        difficulty: Range[int, 0, 10] = 0,
        private: bool = False,
    ) -> None:
        if adf and g is not None:
            raise Refusal("Give the acceleration once, as g or as ADF.")
        if g is None:
            g = adf * ADF_IN_G if adf else 1
        request = jumping.JumpRequest(
            origin=origin,
            to=to,
            light_years=light_years,
            jump=Jump(1, route, hours, surveyed, difficulty, g),
            level=level,
            logic=logic,
            character=character,
            design=design,
            hull_size=hull_size,
            engines=engines,
            drive=drive,
            roll=roll,
        )
        trip = await run(interaction, jumping.work_out, asker(interaction), request)
        parts: list[Text] = [lines("", bold(heading), *rows) for heading, rows in trip.parts.items()]
        await reply(interaction, lines(bold(trip.title), *parts), private=private)
