"""Autocomplete for /party."""

from discord.app_commands import Choice

from cogs.sessions.asking import asker
from cogs.shared import Interaction, autocomplete, choices, run
from engine.characters.crews import stations as stations_of
from engine.model.tables import standard_tables
from engine.party import offers
from engine.travel.stars import frontier_file
from games.parties import access
from games.parties.ships import class_names


@autocomplete
async def systems(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices({each.name: ", ".join(each.planets) for each in frontier_file().systems}, typed)


@autocomplete
async def destinations(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(offers.destinations((await run(interaction, access.look, asker(interaction))).books), typed)


@autocomplete
async def ships(interaction: Interaction, typed: str) -> list[Choice[str]]:
    party = (await run(interaction, access.look, asker(interaction))).books.party
    return choices({ship.name: "lost" if ship.lost else ship.model.name for ship in party.ships.values()}, typed)


@autocomplete
async def stations(interaction: Interaction, typed: str) -> list[Choice[str]]:
    party = (await run(interaction, access.look, asker(interaction))).books.party
    named = interaction.namespace.ship
    fleet = [party.ships[party.ship_named(named)]] if named else party.fleet.values()
    return choices([station for ship in fleet for station in stations_of(ship.ship(), standard_tables())], typed)


@autocomplete
async def crew(interaction: Interaction, typed: str) -> list[Choice[str]]:
    seen = await run(interaction, access.look, asker(interaction))
    return choices([character.name for character in seen.books.crew.values()], typed)


@autocomplete
async def designs(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, class_names, asker(interaction)), typed)
