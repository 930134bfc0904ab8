"""/shipyard: designing ships, keeping them and sending them into battle."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from cogs.sessions.asking import asker
from cogs.shared import (
    PUBLIC,
    File,
    Interaction,
    Message,
    Text,
    autocomplete,
    bold,
    choices,
    lines,
    mention,
    read_upload,
    reply,
    run,
    small,
)
from cogs.shipyard.bench import PasteBlock, file_of, panel, save_block, sheet_of, show_saved
from engine.common.refusal import Refusal
from engine.model.ship_classes import standard_classes
from engine.reports import design_sheet
from engine.shipyard.design import DesignChange
from engine.shipyard.stock import mixed_warning
from engine.shipyard.survey import Survey
from games.battles.lobby import fielding
from games.battles.looking import look
from games.shipyard import designs
from games.store.designs import Saved


@autocomplete
async def usable_designs(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, designs.names, asker(interaction), own=False), typed)


@autocomplete
async def _own_designs(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, designs.names, asker(interaction), own=True), typed)


@autocomplete
async def _models(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices([*await run(interaction, designs.names, asker(interaction), own=False), *standard_classes()], typed)


@autocomplete
async def _lobby_ships(interaction: Interaction, typed: str) -> list[Choice[str]]:
    ships = (await run(interaction, look, asker(interaction))).view.ships.values()
    return choices({ship.tag: f"{ship.name}, {ship.side} {ship.class_name}" for ship in ships}, typed)


class Shipyard(commands.GroupCog, name="shipyard", description="Design ships, and send them into battle"):
    @app_commands.command(description="Start a design or change one, by menus or with these options")
    @app_commands.describe(
        name="A new name, or one of your designs",
        hull_size="1 is a fighter, 5 a frigate and 20 a battleship",
        drive="Ion halves the ADF; chemical quarters it and cannot jump",
        engines="Each one left off costs a point of ADF or MR",
        armour="More hull points, for some of the volume",
        add="Systems to fit, like: 2 laser batteries, 4 torpedoes, reflective hull",
        remove="Systems to take out",
        like="For a new design: a stock class or saved design to start from",
    )
    @app_commands.autocomplete(name=_own_designs, like=_models)
    async def design(
        self,
        interaction: Interaction,
        name: str,
        hull_size: Range[int, 1, 20] | None = None,
        drive: Literal["atomic", "ion", "chemical"] | None = None,
        engines: Range[int, 1, 8] | None = None,
        armour: Literal["none", "light", "heavy"] | None = None,
        add: str = "",
        remove: str = "",
        like: str | None = None,
    ) -> None:
        given = {"hull_size": hull_size, "drive": drive, "engines": engines, "armour": armour}
        change = DesignChange({key: value for key, value in given.items() if value is not None}, add=add, remove=remove)
        await reply(interaction, panel(await run(interaction, designs.design, asker(interaction), name, like, change)))

    @app_commands.command(description="Save a design from a file")
    @app_commands.describe(file="A design in TOML, as the File button gives it")
    async def upload(self, interaction: Interaction, file: discord.Attachment) -> None:
        bench = await run(interaction, designs.upload, asker(interaction), await read_upload(file))
        await show_saved(interaction, bench)

    @app_commands.command(description="Save a ship as a book or fan page prints it, outside the yard's rules")
    @app_commands.describe(
        text="Its stat block, or a class and what differs, like: frigate HP 45. Leave it out for a form",
        name="What to call the class. By default, the block's heading",
    )
    async def paste(self, interaction: Interaction, text: str | None = None, name: str | None = None) -> None:
        if text:
            await save_block(interaction, text, name)
        else:
            await PasteBlock().ask(interaction, name or "")

    @app_commands.command(description="Show a design's sheet, with its file")
    @app_commands.describe(name="One of your designs, or one shared with this server")
    @app_commands.autocomplete(name=usable_designs)
    async def show(self, interaction: Interaction, name: str) -> None:
        bench = await run(interaction, designs.look_up, asker(interaction), name)
        await reply(interaction, Message(sheet_of(bench), [file_of(bench.survey.design)]))

    @app_commands.command(name="list", description="List your designs, and those shared with this server")
    async def list_(self, interaction: Interaction) -> None:
        rows: list[Text] = [
            bold(saved.name)
            + (" by " + mention(saved.user) if saved.user != interaction.user.id else "")
            + f": {_standing(saved, found)}"
            for saved, found in await run(interaction, designs.listing, asker(interaction))
        ]
        await reply(interaction, lines(*rows) or "There is no saved design yet. Make one with /shipyard design.")

    @app_commands.command(description="Post a design, and let everyone on this server use it", extras=PUBLIC)
    @app_commands.describe(name="One of your designs", withdraw="Make it private again")
    @app_commands.autocomplete(name=_own_designs)
    async def share(self, interaction: Interaction, name: str, withdraw: bool = False) -> None:
        bench = await run(interaction, designs.share, asker(interaction), name, withdraw)
        if withdraw:
            await reply(interaction, f"{bench.survey.design.name} is private again. Ships already built keep flying.")
        else:
            note = small("Anyone here can now name it as a class in a battle or campaign.")
            if bench.survey.broken and not bench.survey.design.as_written:
                note = small("Anyone here can now see it. It must be mended before it can fly in a battle or campaign.")
            await reply(interaction, lines(sheet_of(bench), note), private=False)

    @app_commands.command(description="Delete one of your designs")
    @app_commands.describe(name="Which design")
    @app_commands.autocomplete(name=_own_designs)
    async def delete(self, interaction: Interaction, name: str) -> None:
        gone = await run(interaction, designs.delete, asker(interaction), name)
        if gone.damaged:
            await reply(interaction, f"{gone.name} is deleted.")
        else:
            text = f"{gone.name} is deleted. This file can bring it back."
            await reply(interaction, Message(text, [file_of(gone.design)]))

    @app_commands.command(description="Put a design into this channel's battle, before it starts", extras=PUBLIC)
    @app_commands.describe(name="The design", replacing="The ship whose place it takes; otherwise your side's first")
    @app_commands.autocomplete(name=usable_designs, replacing=_lobby_ships)
    async def field(self, interaction: Interaction, name: str, replacing: str | None = None) -> None:
        viewer, ship = await run(interaction, fielding.field, asker(interaction), name, replacing)
        warning = mixed_warning([ship.design, *(other.design for other in viewer.view.ships.values())])
        systems = ", ".join(ship.design.weapons + ship.design.defences) or "no weapons or defences"
        text = lines(
            bold(f"{ship.tag} is now of the {ship.class_name} class"),
            f"{design_sheet.ratings_line(ship.design)}; {systems}",
            warning and f"⚠ {warning}",
        )
        if ship.tag not in viewer.view.ships:
            text = lines(bold(f"A hidden ship of {ship.side} has been replaced by a saved design"))
        await reply(interaction, text, private=False)

    @app_commands.command(description="Get the prices and figures as a file, or replace them for this server")
    @app_commands.describe(file="An edited copy; needs Manage Server", reset="Go back to the standard figures")
    async def figures(
        self, interaction: Interaction, file: discord.Attachment | None = None, reset: bool = False
    ) -> None:
        if file and reset:
            raise Refusal("Give either a file or reset, not both.")
        if file or reset:
            await run(
                interaction, designs.replace_figures, asker(interaction), await read_upload(file) if file else None
            )
            words = f" set this server's shipyard to {'new' if file else 'the standard'} figures."
            note = small("Battles and campaigns that are already open keep their own.")
            await reply(interaction, lines(mention(interaction.user.id) + words, note), private=False)
        else:
            raw = await run(interaction, designs.read_figures, asker(interaction))
            words = "The stand-ins are marked. Edit the file and send it back with /shipyard figures."
            await reply(interaction, Message(words, [File("shipyard.toml", raw)]))


def _standing(saved: Saved, found: Survey | None) -> str:
    if saved.damaged:
        return "cannot be read; remove it with /shipyard delete"
    size = f"size {saved.design.hull_size}"
    if not found:
        return f"{size}, has equipment that this server's figures lack"
    about = f"{size}, {found.price:,} Cr"
    if saved.design.as_written:
        return f"{about}, as written, outside the yard's rules"
    return f"{about}, breaks {len(found.broken)} of the rules" if found.broken else about
