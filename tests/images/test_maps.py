import re
from io import BytesIO
from math import dist
from typing import get_args

import pytest
from PIL import Image, ImageChops

from engine import referee
from engine.common.refusal import Refusal
from engine.model.ship_classes import Shape
from engine.model.view import imagine
from images import sprites
from images.framing import FIELD, Viewport
from images.grid import ground
from images.maps import draw_map, plans_from, viewports
from images.palette import INK, SIDES, SPACE, UNCHANGED, fixed_palette
from images.pane import MOST_SALVOS, backdrop, draw_pane, worth_drawing
from images.record import draw_record
from images.scene import scene_of
from images.surfaces import FINEST_HEX
from tests import staging
from tests.staging import play, scenario, ship


def opened(picture):
    return Image.open(BytesIO(picture.content))


def pane_of(view):
    scene = scene_of(view, [])
    (port,) = viewports(scene)
    return port, draw_pane(scene, backdrop(scene, port))


@pytest.mark.parametrize("rules", staging.RULES)
def test_each_stop_of_a_fleet_action_is_a_small_png_with_alt_text(rules):
    for view, events in play(staging.fleets(10, gap=12), rules, turns=2).stops():
        picture = draw_map(view, events)
        assert opened(picture).format == "PNG"
        assert len(picture.content) < 200_000
        assert len(picture.alt) <= 1024


@pytest.mark.parametrize("rules", staging.RULES)
def test_a_ship_is_drawn_at_its_place_in_its_sides_colour(rules):
    view = play(staging.named("duel"), rules).view()
    port, drawn = pane_of(view)
    for each in view.ships.values():
        x, y = map(round, port.spot(each.at))
        colours = drawn.canvas.image.crop((x - 8, y - 8, x + 8, y + 8)).getcolors()
        assert SIDES[view.sides.index(each.side)] in [colour for _, colour in colours]


@pytest.mark.parametrize("unit", [FINEST_HEX, 37.3, 90])
def test_the_grid_lines_up_with_the_hexes_far_from_the_origin(unit):
    view = play(staging.named("duel")).view()
    at = view.geometry.point(-7001, 903)
    port = Viewport(view.geometry, FIELD, view.geometry.xy(at), unit)
    image, (x, y) = ground(view, port, 1).image, port.spot(at)
    assert image.getpixel((round(x), round(y))) == SPACE
    assert image.getpixel((round(x), round(y + port.unit / 2))) != SPACE


def test_groups_600_hexes_apart_each_get_a_pane_with_hexes_and_a_marker_for_the_other():
    scene = scene_of(play(staging.chase(), "classic").view(), [])
    west, east = viewports(scene)
    assert west.box.right < east.box.left
    assert west.hexes and east.hexes
    for port, tags, marker in ((west, {"U1", "U2", "U3"}, "S1 +1"), (east, {"S1", "S2"}, "U3 +2")):
        drawn = draw_pane(scene, backdrop(scene, port))
        assert {piece.token.tag for piece in drawn.pieces} == tags
        assert [(each.tags, each.range) for each in drawn.markers] == [(marker, "596 hexes")]


def test_a_big_fight_shows_only_its_heaviest_fire():
    scene = scene_of(*play(staging.fleets(10, gap=4), "vector", turns=1).stops()[0])
    shown = worth_drawing(scene.salvos)
    assert len(scene.salvos) > 2 * MOST_SALVOS == 2 * len(shown)
    assert max(scene.salvos, key=lambda salvo: salvo.points).points == shown[0].points


def test_four_hundred_ships_still_make_one_picture():
    ships = [ship(n % 2, n // 2, (n % 20, n // 20), class_name="frigate") for n in range(400)]
    picture = draw_map(play(scenario("Armada", ships)).view())
    assert len(picture.content) < 600_000
    assert picture.alt.endswith("more: see /battle status.")


def test_focus_centres_a_ship_and_zoom_scales_the_view():
    view = play(staging.named("duel"), "miniatures").view()
    (near,), (far,) = (viewports(scene_of(view, []), "S1", zoom) for zoom in (2, 1))
    assert dist(near.spot(view.ships["S1"].at), (FIELD.width / 2, FIELD.height / 2)) < 2
    assert near.unit == 2 * far.unit


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"zoom": 0}, "Zoom runs from 0.25 to 8"),
        ({"zoom": float("nan")}, "Zoom runs"),
        ({"focus": "Z9"}, "not on the map"),
        ({"arcs": "Z9"}, "no ship"),
    ],
)
def test_a_map_that_cannot_be_drawn_is_refused(asked, words):
    with pytest.raises(Refusal, match=words):
        draw_map(play(staging.named("duel")).view(), **asked)


@pytest.mark.parametrize(("rules", "reach"), [("vector", 30), ("classic", 10), ("miniatures", 20)])
def test_arcs_shade_ahead_out_to_the_cannons_range(rules, reach):
    view = play(scenario("Arcs", [ship(0, 0, (0, 0), "NE"), ship(1, 0, (0, 90))]), rules).view()
    scene = scene_of(view, [])
    scene.arcs = view.ships["U1"]
    (port,) = viewports(scene)
    with_arcs, without = (draw_pane(each, backdrop(each, port)).canvas.image for each in (scene, scene_of(view, [])))
    changed = ImageChops.difference(with_arcs, without)

    def shaded(facing, distance):
        x, y = port.spot(view.geometry.ahead((0, 0), facing, distance))
        return changed.getpixel((round(x), round(y))) != (0, 0, 0)

    assert shaded(60, reach)
    assert not shaded(60, reach + 1)
    assert not shaded(300, reach * 0.7)
    assert f"LC {reach}" in draw_map(view, arcs="U1").alt


def test_a_plan_is_drawn_and_described():
    view = play(scenario("Plan", [ship(0, 0, (0, 0), "N", 4), ship(1, 0, (0, -40))])).view(side="UPF")
    scratch = imagine(view)
    referee.give_orders(scratch, "UPF", "U1: speed 4; fwd 2, right, fwd 2")
    plans = plans_from(referee.advance(scratch).events, ["U1"])
    picture = draw_map(view, plans=plans)
    assert "Planned: U1 ends at 2,-3 facing NE." in picture.alt
    assert picture.content != draw_map(view).content


def test_guessed_ranges_leave_no_measure_on_the_map():
    """D13. Two positions alike but for their size and place give the very same picture."""

    def pictures(east, apart):
        ships = [ship(0, 0, (east, 0), "S"), ship(1, 0, (east, apart))]
        view = play(scenario("Guess", ships), "miniatures", options=("guessed-ranges",)).view()
        return view, draw_map(view)

    (view, first), (_, second) = pictures(0, 10), pictures(300, 20)
    assert first == second
    assert not re.search(r"inch|\d,\d", first.alt + draw_map(view, arcs="U1").alt)
    with pytest.raises(Refusal, match="no coordinates"):
        draw_map(view, focus=(0, 0))


def test_a_sides_secrets_change_no_picture_but_its_own():
    first, second = (
        play(staging.picket(), turns=1, orders={"UPF": sheet})
        for sheet in ("U10: mine 1,2; seeker 4,3", "U10: mine -2,1; mine -3,0")
    )
    for side, same in ((None, True), ("Sathar", True), ("UPF", False)):
        maps = [draw_map(each.view(side=side), each.all_events) for each in (first, second)]
        records = [draw_record(each.view(side=side), "U10") for each in (first, second)]
        assert (maps[0].content == maps[1].content) is same
        assert (maps[0].alt == maps[1].alt) is same
        assert (records[0] == records[1]) is same


def test_under_sensors_a_lost_contact_stands_where_it_was_last_seen():
    staged = staging.lost_contact()
    view = staged.view(side="UPF")
    ghost = next(token for token in scene_of(view, []).tokens if token.tag == "S1")
    assert ghost.ghost
    assert ghost.at == view.own.sightings["S1"].at != staged.battles[-1].ships["S1"].at
    assert "S1 last seen in turn" in draw_map(view).alt
    assert "S1" not in draw_map(staged.view(), staged.events[-1]).alt


def test_the_set_up_zone_is_in_view():
    view = play(staging.picket()).view(side="UPF")
    port, _ = pane_of(view)
    rim = [port.spot(view.geometry.ahead((0, 0), facing, 6)) for facing in range(0, 360, 60)]
    assert all(0 < x < FIELD.width and 0 < y < FIELD.height for x, y in rim)
    assert "UPF sets up within 6 hexes of 0,0." in draw_map(view).alt


def test_classes_facings_and_sides_differ_without_colour():
    outlines = [sprites.ship(shape, INK, way, 40).getchannel("A") for shape in get_args(Shape) for way in (0, 60, 180)]
    assert len({outline.tobytes() for outline in outlines}) == len(outlines)
    plates = [sprites.plate("A1", side, 40) for side in range(len(SIDES))]
    marks = {plate.convert("L").point(lambda grey: 255 * (grey > 70)).reduce(4).tobytes() for plate in plates}
    assert len(marks) == len(SIDES)


def test_the_palette_leaves_an_index_for_unchanged_pixels():
    assert len(fixed_palette().getpalette()) // 3 <= UNCHANGED


@pytest.mark.parametrize("rules", ["vector", "miniatures"])
def test_the_record_sheet_follows_the_ship(rules):
    staged = play(staging.fleets(10, gap=6), rules, turns=2)
    for tag, each in staged.view().ships.items():
        picture = draw_record(staged.view(), tag)
        assert f"Hull {each.hull}/{each.design.hull}" in picture.alt
        if each.hull < each.design.hull:
            assert picture.content != draw_record(staged.view(0), tag).content
