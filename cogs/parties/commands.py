"""/party: a role-playing group's ships, crew and purse."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from cogs.battles import suggest as battles
from cogs.battles.reports import count_costly
from cogs.characters import own_characters
from cogs.parties import panel, suggest
from cogs.sessions.asking import asker, format_words, person
from cogs.shared import PUBLIC, Button, File, Interaction, Message, lines, mention, read_upload, reply, run, update
from engine.party import crewing, upkeep
from engine.party.state import MOST_CREDITS
from games.parties import access, changes, encounters, exports, members, ships
from games.parties.changes import PartyChange, by_member, by_referee
from games.records.export_file import LARGEST_UPLOAD

_SHIP = "Which ship, if the party has several"
_SHIPS = "By default, every ship"
_WHY = "What it is for, for the log"


async def _tell(interaction: Interaction, change: PartyChange) -> None:
    await reply(interaction, panel.news(change, interaction.user.id), private=False)


class PartyCommands(
    commands.GroupCog, group_name="party", group_description="A role-playing group's ships, crew and purse"
):
    @app_commands.command(description="Start a party in this channel, with you as its referee", extras=PUBLIC)
    @app_commands.describe(
        name="What the group is called", credits="Its purse. By default, empty", at="Where. By default, Prenglar"
    )
    @app_commands.autocomplete(at=suggest.systems)
    async def new(
        self,
        interaction: Interaction,
        name: str = "The crew",
        credits: Range[int, -MOST_CREDITS, MOST_CREDITS] = 0,
        at: str | None = None,
    ) -> None:
        seen = await run(interaction, members.create, asker(interaction), name, at, credits)
        await reply(interaction, panel.welcome(seen), private=False)

    @app_commands.command(description="Open the party's panel: its ships, crew and purse, and what it can do")
    @app_commands.describe(public="Show it to the channel")
    async def status(self, interaction: Interaction, public: bool = False) -> None:
        if public:
            seen = await run(interaction, access.look, asker(interaction))
            await reply(interaction, panel.welcome(seen), private=False)
        else:
            await reply(interaction, await run(interaction, panel.page, asker(interaction)))

    @app_commands.command(description="Join the party with a character, whose sheet its referee can then read")
    @app_commands.describe(character="By default, your active one")
    @app_commands.autocomplete(character=own_characters)
    async def join(self, interaction: Interaction, character: str | None = None) -> None:
        await panel.join(interaction, asker(interaction), character)

    @app_commands.command(description="Leave the party, or take one character out of it")
    @app_commands.describe(character="Only this character", player="For the referee: the member who goes")
    @app_commands.autocomplete(character=suggest.crew)
    async def leave(
        self, interaction: Interaction, character: str | None = None, player: discord.User | None = None
    ) -> None:
        words = await run(interaction, members.leave, asker(interaction), character, player.id if player else None)
        await reply(interaction, format_words(words), private=False)

    @app_commands.command(description="Add a ship to the party", extras=PUBLIC)
    @app_commands.describe(
        design="A stock class or a saved design", name="The ship's own name", buy="Pay for it from the purse"
    )
    @app_commands.autocomplete(design=suggest.designs)
    async def add(self, interaction: Interaction, design: str, name: str, buy: bool = False) -> None:
        await _tell(interaction, await run(interaction, ships.add, asker(interaction), design, name, buy))

    @app_commands.command(description="Put a character at a station, which they keep between battles", extras=PUBLIC)
    @app_commands.describe(
        station="Pilot, astrogator, engineer or a weapon's gunner",
        ship=_SHIP,
        character="By default, your own",
        empty="Leave the station to the ship's own hands",
    )
    @app_commands.autocomplete(station=suggest.stations, ship=suggest.ships, character=suggest.crew)
    async def station(
        self,
        interaction: Interaction,
        station: str,
        ship: str | None = None,
        character: str | None = None,
        empty: bool = False,
    ) -> None:
        who = asker(interaction)
        await _tell(interaction, await run(interaction, ships.station, who, station, ship, character, empty))

    @app_commands.command(description="See a ship's record sheet, its crew and its log")
    @app_commands.describe(ship=_SHIP)
    @app_commands.autocomplete(ship=suggest.ships)
    async def ship(self, interaction: Interaction, ship: str | None = None) -> None:
        who = asker(interaction)
        number = (await run(interaction, access.look, who)).books.party.ship_named(ship)
        await reply(interaction, await run(interaction, panel.page, who, "ship", number))

    @app_commands.command(description="For the referee: open a refereed battle for the party's ships", extras=PUBLIC)
    @app_commands.describe(
        enemy="Their ships, such as corvette, 2 fighters",
        side="Who they are. By default, Pirates",
        terrain="planet, asteroids, or station for a neutral one",
        rules="The rule set. By default, vector",
    )
    @app_commands.autocomplete(terrain=battles.terrain, rules=battles.rule_sets)
    async def encounter(
        self, interaction: Interaction, enemy: str, side: str = "", terrain: str = "", rules: str = ""
    ) -> None:
        await panel.open_encounter(interaction, asker(interaction), encounters.Encounter(enemy, side, terrain, rules))

    @app_commands.command(description="Jump to another system, which takes days and fuel", extras=PUBLIC)
    @app_commands.describe(
        to="A system or a planet",
        hours="Risk it, with only so many hours of plotting for each light-year",
        route="For the referee: go straight there, by a route that is not charted",
        leave_behind="Go without the ships that cannot jump",
    )
    @app_commands.autocomplete(to=suggest.destinations)
    async def jump(
        self,
        interaction: Interaction,
        to: str,
        hours: Range[int, 2, 9] | None = None,
        route: Literal["charted", "probed", "new"] = "charted",
        leave_behind: bool = False,
    ) -> None:
        await _tell(interaction, await run(interaction, ships.jump, asker(interaction), to, route, hours, leave_behind))

    @app_commands.command(description="Repair as much as the purse allows", extras=PUBLIC)
    @app_commands.describe(
        ship=_SHIPS, by="The crew is slower, and free. By default, the yard if there is one", days="Stop after so many"
    )
    @app_commands.autocomplete(ship=suggest.ships)
    async def repair(
        self,
        interaction: Interaction,
        ship: str | None = None,
        by: Literal["yard", "crew"] | None = None,
        days: Range[int, 1, 1000] | None = None,
    ) -> None:
        work = {"yard": upkeep.repair_at_yard, "crew": upkeep.repair_by_crew, None: upkeep.repair}[by]
        await _tell(interaction, await run(interaction, by_member, asker(interaction), work, ship, days))

    @app_commands.command(description="Buy as much ammunition as the purse allows", extras=PUBLIC)
    @app_commands.describe(ship=_SHIPS)
    @app_commands.autocomplete(ship=suggest.ships)
    async def rearm(self, interaction: Interaction, ship: str | None = None) -> None:
        await _tell(interaction, await run(interaction, by_member, asker(interaction), upkeep.rearm, ship))

    @app_commands.command(description="Buy as much fuel as the purse allows", extras=PUBLIC)
    @app_commands.describe(ship=_SHIPS)
    @app_commands.autocomplete(ship=suggest.ships)
    async def refuel(self, interaction: Interaction, ship: str | None = None) -> None:
        await _tell(interaction, await run(interaction, by_member, asker(interaction), upkeep.refuel, ship))

    @app_commands.command(description="Have the yard rebuild a ship to another design. It gives the price first")
    @app_commands.describe(design="A saved design with the same hull size", ship=_SHIP)
    @app_commands.autocomplete(design=suggest.designs, ship=suggest.ships)
    async def refit(self, interaction: Interaction, design: str, ship: str | None = None) -> None:
        who = asker(interaction)
        number = (await run(interaction, access.look, who)).books.party.ship_named(ship)
        await reply(interaction, await run(interaction, panel.page, who, "refit", number, design))

    @app_commands.command(description="Pay the crew the wages that it is owed", extras=PUBLIC)
    async def wages(self, interaction: Interaction) -> None:
        await _tell(interaction, await run(interaction, by_member, asker(interaction), crewing.pay_wages))

    @app_commands.command(description="Spend from the purse or, as referee, add to it", extras=PUBLIC)
    @app_commands.describe(credits="Such as 20,000, or -1,500 to spend", reason=_WHY)
    async def purse(self, interaction: Interaction, credits: str, reason: str = "") -> None:
        await _tell(interaction, await run(interaction, ships.change_purse, asker(interaction), credits, reason))

    @app_commands.command(description="For the referee: award XP to the whole crew", extras=PUBLIC)
    @app_commands.describe(amount="XP for each character", reason=_WHY)
    async def xp(self, interaction: Interaction, amount: int, reason: str = "") -> None:
        who = asker(interaction)
        await _tell(interaction, await run(interaction, by_referee, who, crewing.award_xp, amount, reason))

    @app_commands.command(description="Read what the party has done")
    async def log(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, panel.page, asker(interaction), "log"))

    @app_commands.command(description="See where the party's credits came from and went")
    async def ledger(self, interaction: Interaction) -> None:
        await reply(interaction, await run(interaction, panel.page, asker(interaction), "ledger"))

    @app_commands.command(description="For the referee: change a ship, the place or the calendar", extras=PUBLIC)
    @app_commands.describe(
        ship=_SHIP,
        change="Such as hull 20, ADF 2, T 1, LB out, fuel 6. Or new, overhauled, lost or here",
        rename="The ship's new name",
        design="Rebuild the ship as this, at no cost",
        at="Move the party to this system",
        wait="Let so many days pass. Wages run",
        day="Set the calendar. Wages do not run",
        astrogator="The level of the hired hand who plots if no character does",
        clear_wages="Strike off the wages that are owed",
    )
    @app_commands.autocomplete(ship=suggest.ships, design=suggest.designs, at=suggest.systems)
    async def edit(
        self,
        interaction: Interaction,
        ship: str | None = None,
        change: str | None = None,
        rename: str | None = None,
        design: str | None = None,
        at: str | None = None,
        wait: int | None = None,
        day: int | None = None,
        astrogator: int | None = None,
        clear_wages: bool = False,
    ) -> None:
        wanted = ships.PartyEdit(ship, change, rename, design, at, wait, day, astrogator, clear_wages)
        await _tell(interaction, await run(interaction, ships.edit, asker(interaction), wanted))

    @app_commands.command(description="For the referee: take back the last change. Repeat to go further", extras=PUBLIC)
    async def undo(self, interaction: Interaction) -> None:
        await _tell(interaction, await run(interaction, changes.undo, asker(interaction)))

    @app_commands.command(description="For the referee: the captain, wages, joining, the name and the channel")
    @app_commands.describe(
        captain="A member, who can also fill any station",
        captain_ready="In a battle, the captain's Ready stands for the whole crew",
        wages="Characters at stations earn wages as days pass",
        closed="Nobody new can join",
        name="The party's new name",
        referee="Hand the party over",
        move_here="Make this the party's channel",
    )
    async def settings(
        self,
        interaction: Interaction,
        captain: discord.User | None = None,
        captain_ready: bool | None = None,
        wages: bool | None = None,
        closed: bool | None = None,
        name: str | None = None,
        referee: discord.User | None = None,
        move_here: bool = False,
    ) -> None:
        who, leader = asker(interaction), captain.id if captain else None
        wanted = members.PartySettings(
            name, person(referee) if referee else None, leader, captain_ready, wages, closed, move_here
        )
        if said := await run(interaction, members.configure, who, wanted):
            await reply(interaction, lines(*map(format_words, said)), private=False)
        else:
            await reply(interaction, await run(interaction, panel.page, who, "settings"))

    @app_commands.command(description="Download the party's ships, purse and log as a file")
    async def export(self, interaction: Interaction) -> None:
        count_costly(interaction)
        file = File(*await run(interaction, exports.export, asker(interaction)))
        await reply(interaction, Message("Bring this file back with /party import.", [file]))

    @app_commands.command(name="import", description="Carry on here with an exported party, as its referee")
    @app_commands.describe(file="A file from /party export")
    async def bring_in(self, interaction: Interaction, file: discord.Attachment) -> None:
        count_costly(interaction)
        raw = await read_upload(file, LARGEST_UPLOAD)
        seen = await run(interaction, exports.bring_in, asker(interaction), file.filename, raw)
        note = "Imported. Characters get their stations back as their players join."
        await reply(interaction, panel.welcome(seen, note, ""), private=False)

    @app_commands.command(description="For the referee: delete the party. It asks first")
    async def disband(self, interaction: Interaction) -> None:
        group = await run(interaction, members.refereed_group, asker(interaction))
        confirm = Disband(group.id).button("Disband", discord.ButtonStyle.danger)
        question = "Delete this party, with its ships, purse and log? The characters stay with their players."
        await reply(interaction, Message(question, controls=[confirm]))


class Disband(Button, tag="party.disband", frozen=True):
    party: int

    async def pressed(self, interaction: Interaction) -> None:
        file = await run(interaction, exports.disband, asker(interaction, self.party))
        if file:
            await update(interaction, Message("Disbanded. To undo that, use /party import with this.", [File(*file)]))
        else:
            await update(interaction, "Disbanded.")
        await reply(interaction, mention(interaction.user.id) + " disbanded the party.", private=False)
