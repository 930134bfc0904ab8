"""Autocomplete for /campaign. It is drawn from the asker's own view, so it offers no secret."""

from discord.app_commands import Choice

from cogs.battles.suggest import next_in_list
from cogs.sessions.asking import asker
from cogs.shared import Interaction, autocomplete, choices, run
from engine.campaign.fleets.forces import class_names
from engine.campaign.model.format import Settings
from engine.campaign.model.state import CampaignView
from engine.campaign.setup.edits import EDITS
from engine.campaign.setup.library import CAMPAIGN_OPTIONS, ready_campaigns
from engine.characters.crews import stations as stations_of
from engine.model.tables import standard_tables
from engine.rulesets.registry import OPTIONS
from engine.vessels.vessel import vessel_named
from games.campaigns import looking


async def _view(interaction: Interaction) -> CampaignView:
    return (await run(interaction, looking.look, asker(interaction))).view


@autocomplete
async def campaigns(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices({name: file.name for name, file in ready_campaigns().items()}, typed)


@autocomplete
async def options(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return next_in_list({name: option.summary for name, option in (CAMPAIGN_OPTIONS | OPTIONS).items()}, typed)


@autocomplete
async def fleets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Completes the last fleet of a list."""
    before, comma, _ = typed.rpartition(",")
    kept = f"{before}, " if comma else ""
    return choices([kept + fleet.name for fleet in (await _view(interaction)).own.fleets], typed)


@autocomplete
async def sides(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(list((await _view(interaction)).world.sides), typed)


@autocomplete
async def ships(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices([vessel.name for vessel in (await _view(interaction)).own.vessels()], typed)


@autocomplete
async def stations(interaction: Interaction, typed: str) -> list[Choice[str]]:
    vessel = vessel_named((await _view(interaction)).own.vessels(), interaction.namespace.ship or "")
    return choices(stations_of(vessel.ship(), standard_tables()), typed)


@autocomplete
async def edits(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices({name: edit.example for name, edit in EDITS.items()}, typed)


@autocomplete
async def targets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    view, what = await _view(interaction), interaction.namespace.what
    if what == "setting":
        return choices(Settings.__struct_fields__, typed)
    fleets, vessels = [fleet.name for fleet in view.own.fleets], [vessel.name for vessel in view.own.vessels()]
    own = {"move fleet": fleets, "remove": fleets + vessels, "ship": vessels, "add system": []}
    return choices(own.get(what, list(view.world.stars.systems)), typed)


@autocomplete
async def values(interaction: Interaction, typed: str) -> list[Choice[str]]:
    viewer, designs = await run(interaction, looking.look_with_designs, asker(interaction))
    world = viewer.view.world
    offered = {what: list(world.stars.systems) for what in ("add route", "cut route", "move fleet")}
    offered |= {"holder": [*world.on_the_map, "nobody"], "yard": [*world.catalogue.yards, "none"]}
    offered["add ship"] = class_names(world, designs, stock=True)
    return choices(offered.get(interaction.namespace.what, ()), typed)
