"""Draws the pictures in docs/pictures from simulated battles: `python -m tests.pictures`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from engine import referee
from engine.campaign.setup.library import ready_campaigns
from engine.common.dice import KeyedDice
from engine.model.ship_classes import standard_classes
from engine.model.view import imagine
from engine.party import edits, ship_view
from engine.party.battles import encounter
from engine.party.bookkeeping import Bookkeeping
from engine.party.state import Party
from engine.scenarios.fleets import Match, read_match, read_terrain
from engine.scenarios.matches import match_scenario
from engine.scenarios.setup import set_up
from engine.shipyard.catalogue import standard_catalogue
from engine.vessels.vessel import stock_model
from images import sprites
from images.canvas import Canvas
from images.maps import draw_map, plans_from
from images.palette import INK, SIDES
from images.party_map import draw_party_map
from images.record import draw_record
from images.replay import draw_replay
from images.silhouettes import SILHOUETTES
from images.star_map import draw_star_map
from tests import staging
from tests.campaigning import War
from tests.sathar_war import SatharWar
from tests.staging import play

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"


def plan():
    view = play(staging.skirmish(), "vector").view(side="UPF")
    scratch = imagine(view)
    referee.give_orders(scratch, "UPF", "U1: m1 face SE burn; m3-4 burn; m7-8 face N")
    return draw_map(view, plans=plans_from(referee.advance(scratch).events, ["U1"]))


def opening_map(scenario):
    return draw_map(referee.view(set_up(scenario, secret="picture"), None))


def classes():
    canvas = Canvas(1600, 560)
    for index, shape in enumerate(SILHOUETTES):
        x, y = 125 + index % 7 * 225 + index // 7 * 112, 120 + index // 7 * 270
        canvas.stamp(sprites.ship(shape, SIDES[index // 7], 0, 60 + SILHOUETTES[shape].size), (x, y))
        canvas.text((x, y + 128), shape, 36, INK, "centre")
    return canvas.png()


def party():
    """The manual's party: its first encounter, its ship afterwards, and the jump that follows."""
    catalogue = standard_catalogue()
    books = Bookkeeping(Party(name="Free Traders", at="Prenglar"), {}, catalogue, KeyedDice("picture"))
    edits.add_ship(books, stock_model("frigate", standard_classes()["frigate"], catalogue), "Gullwind", paid=False)
    match = Match([["frigate"], ["corvette", "assault scout"]], read_terrain("station"))
    battle = set_up(encounter(books.party, match, {}, "Pirates", None), secret="picture")
    battle.ships["F1"].name = "Gullwind"
    referee.advance(battle)
    edits.edit_ship(books, 1, "hull 12, LB out, T 0")
    sheet = ship_view.view_of(books.party.ships[1], books.party.name, {})
    return {
        "encounter.png": draw_map(referee.view(battle, None)),
        "party-ship.png": draw_record(sheet, ship_view.TAG, "In Prenglar, day 1."),
        "party-map.png": draw_party_map(books.party, ["Cassidine"]),
    }


def wars():
    """The first orders of each war's page in the manual."""
    frontier = War(file=ready_campaigns()["frontier-war"])
    frontier.order("Strike: jump Truane's Star; Patrol: jump Madderly's Star; build frigate at Prenglar")
    frontier.play()
    sathar = SatharWar()
    sathar.play()
    sathar.order("Task Force Cassidine: jump White Light; nova: enter")
    sathar.play(2)
    played = {"frontier-war.png": frontier, "sathar-war.png": sathar}
    return {name: draw_star_map(war.campaign.view("UPF")) for name, war in played.items()}


def pictures():
    fight = play(staging.skirmish(), "vector", turns=1, secret="picture 4", orders=staging.SKIRMISH_ORDERS)
    view, events = fight.stops()[-1]
    worst_hurt = min((s for s in view.ships.values() if s.targetable), key=lambda s: s.hull / s.design.hull)
    drawn = {
        "map.png": draw_map(view, events),
        "replay.gif": draw_replay(fight.view(0), fight.stops()),
        "record.png": draw_record(view, worst_hurt.tag),
        "plan.png": plan(),
        "match.png": opening_map(match_scenario(read_match("destroyer, 2 scouts vs light cruiser by a planet"))),
        "scenario.png": opening_map(staging.named("surprise-attack")),
        "arcs.png": draw_map(play(staging.skirmish(), "classic").view(), arcs="U1"),
        "fleets.png": draw_map(*play(staging.fleets(10, gap=14, seed=0), "vector", turns=2).stops()[-1]),
        "chase.png": draw_map(*play(staging.chase(), "classic", turns=1).stops()[0]),
        "table.png": draw_map(*play(staging.free_for_all(), "miniatures", turns=1).stops()[-1]),
    }
    drawn |= party() | wars()
    return {name: picture.content for name, picture in drawn.items()} | {"classes.png": classes()}


def main():
    FOLDER.mkdir(exist_ok=True)
    for name, content in pictures().items():
        (FOLDER / name).write_bytes(content)
        print(name, "{}x{}".format(*Image.open(BytesIO(content)).size), f"{len(content) // 1000} KB")


if __name__ == "__main__":
    main()
