"""/map, /ship, /odds and /why. All that they show or suggest comes from the asker's own view."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from discord import app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from cogs.sessions.asking import asker
from cogs.shared import (
    Button,
    File,
    Interaction,
    Markup,
    Message,
    autocomplete,
    bold,
    choices,
    lines,
    reply,
    run,
    small,
    update,
)
from cogs.shared.report_format import sections
from engine.advice.shot_odds import outlooks
from engine.model.view import View
from engine.orders.describe import standing_orders
from engine.orders.names import find
from engine.reports.phrases import called, offset
from engine.reports.status import ship_status
from games.battles import looking
from games.battles.looking import Viewer
from games.battles.reports import chronicle, views
from games.battles.reports.chronicle import in_worker
from games.rates import Rate
from games.records.sessions import Asker
from games.store import Store
from games.workers import heavy
from images.maps import LEAST_ZOOM, MOST_ZOOM, draw_map
from images.record import draw_record

LAST_TURN = 500
CLOSEST = float(MOST_ZOOM)  # a Range's ends must be of one type


def _notes(view: View, tags: Iterable[str]) -> dict[str, str]:
    notes = {}
    for seen in (view.own.sightings, view.ships):
        for tag, ship in seen.items():
            kind = f"{ship.side} {ship.class_name}"
            notes[tag] = kind if ship.name == tag else f"{ship.name}, {kind}"
    return {tag: notes.get(tag, "seeker") for tag in tags}


def _on_the_map(view: View) -> list[str]:
    """The asker's own ships come first."""
    ships = sorted((ship for ship in view.ships.values() if ship.fate == "present"), key=lambda s: s.side != view.side)
    return [ship.tag for ship in ships]


async def _view(interaction: Interaction) -> View:
    return (await run(interaction, looking.look, asker(interaction))).view


@autocomplete
async def present(interaction: Interaction, typed: str) -> list[Choice[str]]:
    view = await _view(interaction)
    return choices(_notes(view, _on_the_map(view)), typed)


@autocomplete
async def known(interaction: Interaction, typed: str) -> list[Choice[str]]:
    view = await _view(interaction)
    tags = [*_on_the_map(view), *view.seekers, *view.own.dormant, *view.own.sightings, *view.ships]
    return choices(_notes(view, tags), typed)


@autocomplete
async def places(interaction: Interaction, typed: str) -> list[Choice[str]]:
    view = await _view(interaction)
    planets = {planet.name: "planet" for planet in view.planets}
    return choices(_notes(view, [*_on_the_map(view), *view.seekers]) | planets, typed)


@autocomplete
async def targets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    view, named = await _view(interaction), interaction.namespace.ship
    firer = view.ships.get(find(view, named)) if named else None
    crafts = [*(ship for ship in view.ships.values() if ship.targetable), *view.seekers.values()]
    return choices(
        _notes(view, (c.tag for c in crafts if not view.relations.is_friend(firer.side if firer else view.side, c))),
        typed,
    )


@autocomplete
async def recent_shots(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, in_worker, chronicle.recent_shots, asker(interaction), typed), typed)


class Looking(commands.Cog):
    def __init__(self) -> None:
        self.pictures = Rate(120, 5, "maps and record sheets")

    @app_commands.command(description="Show the battle map. Only you see it, with your side's secrets")
    @app_commands.describe(
        focus="A ship, a planet or a place such as 12,7 to centre on",
        zoom="Above 1 is closer, and below 1 wider",
        turn="A past turn, as it ended. 0 is the opening position",
        arcs="A ship whose firing arc and weapon ranges to draw",
        public="Post it for everyone, with nobody's secrets",
    )
    @app_commands.autocomplete(focus=places, arcs=present)
    async def map(
        self,
        interaction: Interaction,
        focus: str | None = None,
        zoom: Range[float, LEAST_ZOOM, CLOSEST] = 1,
        turn: Range[int, 0, LAST_TURN] | None = None,
        arcs: str | None = None,
        public: bool = False,
    ) -> None:
        who = asker(interaction)
        self.pictures.spend(who.user, who.now)
        draw = partial(draw_map, zoom=zoom)
        picture = await run(interaction, in_worker, chronicle.map_of, draw, who, turn, public, focus, arcs)
        await reply(interaction, Message(files=[File(*picture)]), private=not public)

    @app_commands.command(description="Show a ship's record sheet: hull, drives, weapons, defences and damage")
    @app_commands.describe(
        ship="Its tag or name; by default your first", public="Post it for everyone, with no secrets"
    )
    @app_commands.autocomplete(ship=known)
    async def ship(self, interaction: Interaction, ship: str | None = None, public: bool = False) -> None:
        who = asker(interaction)
        self.pictures.spend(who.user, who.now)
        await reply(interaction, await run(interaction, _ship, who, ship, public), private=not public)

    @app_commands.command(description="Each weapon's exact chance and expected damage, or why it cannot fire")
    @app_commands.describe(ship="Who fires; by default your first ship", target="By default its target, or the nearest")
    @app_commands.autocomplete(ship=present, target=targets)
    async def odds(self, interaction: Interaction, ship: str | None = None, target: str | None = None) -> None:
        await reply(interaction, await run(interaction, _odds, asker(interaction), ship, target))

    @app_commands.command(description="Explain any past shot, roll by roll")
    @app_commands.describe(shot="Its number, or a ship for its last shot; by default the latest")
    @app_commands.autocomplete(shot=recent_shots)
    async def why(self, interaction: Interaction, shot: str = "") -> None:
        await reply(interaction, await run(interaction, shot_explained, asker(interaction), shot))


def _ship(store: Store, who: Asker, typed: str | None, public: bool) -> Message:
    own = looking.look(store, who)
    view = _public_view(store, own) if public else own.view
    return record_sheet(view, find(view, typed or views.ship_of(own, None)))


def _public_view(store: Store, own: Viewer) -> View:
    with store.read() as db:
        return looking.viewer_of(db, own.session, None).view


def record_sheet(view: View, tag: str) -> Message:
    orders = standing_orders(view, tag)
    words = sections([ship_status(view, tag)])
    text = lines(words, f"Orders: {'; '.join(orders)}." if orders else None)
    return Message(text, [File(*heavy(draw_record, view, tag))] if tag in view.ships else [])


def _odds(store: Store, who: Asker, ship: str | None, target: str | None) -> Markup:
    return odds_table(looking.look(store, who), ship, target)


def odds_table(viewer: Viewer, ship: str | None, target: str | None) -> Markup:
    view, tag = viewer.view, views.ship_of(viewer, ship)
    other = views.target_for(view, tag, target)
    found = heavy(outlooks, view, tag, other)
    start, end = (craft.at for craft in map(view.craft, (tag, other)) if craft)
    rows = (
        lines(
            bold(each.weapon + (f", {same} mounts" if same > 1 else "")) + f": {each.verdict}",
            small(each.working) or None,
        )
        for each, same in Counter(found).items()
    )
    return lines(
        bold(f"{called(view, tag)} at {called(view, other)}, {offset(view, start, end)}"),
        *rows,
        small("For one round from each mount, from where both are now. Expected damage counts the misses."),
    )


def shot_explained(store: Store, who: Asker, typed: str) -> Message:
    viewer = looking.look(store, who)
    explained, ways = in_worker(store, chronicle.shot, viewer, typed)
    controls = [Why(viewer.session.id, number, label).button(label) for label, number in ways.items()]
    return Message(sections([explained]), controls=controls)


class Why(Button, tag="why", frozen=True):
    game: int
    shot: int
    label: str  # two buttons may lead to one shot, and their ids must differ

    async def pressed(self, interaction: Interaction) -> None:
        await update(interaction, await run(interaction, shot_explained, asker(interaction, self.game), str(self.shot)))
