"""A map as a phone shows it: 310 points wide, where text needs 9 points and an icon 12."""

from functools import cache
from io import BytesIO
from math import dist

import pytest
from PIL import Image, ImageChops

from engine.model.ships import Seeker
from engine.scenarios.format import PlanetEntry
from images import lettering, sheet, sprites
from images.maps import draw_map, viewports
from images.palette import GOLD, INK, SIDES
from images.pane import backdrop, draw_pane
from images.scene import Blast, Token, scene_of
from images.stacks import as_one
from images.terrain import planet_box
from tests import staging
from tests.staging import play, scenario, ship

PHONE = 310


@cache
def battle(each, rules):
    """Large fleets are only set up, which is quick."""
    staged = play(staging.fleets(each, gap=8, seed=5), rules, turns=1 if each <= 10 else 0)
    return staged.view(), staged.all_events


def pane_of(scene):
    (port,) = viewports(scene)
    return port, draw_pane(scene, backdrop(scene, port))


def size_of(view, events=()):
    return Image.open(BytesIO(draw_map(view, events).content)).size


def two_lines(across, down):
    ships = [ship(n % 2, n // 2, (across * (n % 2) + n // 2 % 3, down * (n % 2) + n // 6)) for n in range(12)]
    return scenario("Lines", ships)


@pytest.mark.parametrize("rules", staging.RULES)
def test_the_frame_is_tall_or_wide_as_the_action_is_and_the_action_fills_it(rules):
    tall, wide = (play(two_lines(*gap), rules).view() for gap in ((0, 14), (16, 0)))
    assert 1.2 < size_of(tall)[1] / size_of(tall)[0] <= 4 / 3
    assert size_of(wide)[1] / size_of(wide)[0] < 0.85
    for view, axis in ((tall, 1), (wide, 0)):
        port, drawn = pane_of(scene_of(view, []))
        along = [piece.spot[axis] for piece in drawn.pieces]
        assert max(along) - min(along) > 0.7 * (port.box.width, port.box.height)[axis]


@pytest.mark.parametrize("rules", staging.RULES)
@pytest.mark.parametrize("each", [1, 10, 120])
def test_all_text_and_every_counter_is_large_enough_and_every_ship_is_counted(each, rules, monkeypatch):
    view, events = battle(each, rules)
    for cached in (lettering.letters, lettering.outlined, sprites.plate, sprites.badge, sheet._header, sheet._footer):
        cached.cache_clear()
    sizes, letters = set(), lettering.letters

    def noted(text, size):
        sizes.add(size)
        return letters(text, size)

    for module in ("lettering", "sprites", "canvas"):
        monkeypatch.setattr(f"images.{module}.letters", noted)
    points = PHONE / size_of(view, events)[0]
    assert min(sizes) * points >= 9
    scene = scene_of(view, events)
    pieces = [piece for port in viewports(scene) for piece in draw_pane(scene, backdrop(scene, port)).pieces]
    assert min(piece.size for piece in pieces) * points >= 12
    assert sorted(token.tag for piece in pieces for token, _ in piece.stack) == sorted(t.tag for t in scene.tokens)
    assert all(piece.labels for piece in pieces)
    assert all(dist(piece.icon, piece.spot) <= piece.size / 2 + 0.01 for piece in pieces)


@pytest.mark.parametrize("rules", staging.RULES)
def test_a_stack_is_one_counter_with_its_count_on_its_hex(rules):
    wing = [ship(0, n, (3, 3), class_name="fighter") for n in range(6)]
    view = play(scenario("Wing", [*wing, *(ship(1, n, (2 * n, -6)) for n in range(4))]), rules).view()
    port, drawn = pane_of(scene_of(view, []))
    (piece,) = (piece for piece in drawn.pieces if piece.token.side == 0)
    assert piece.icon == port.spot(view.ships["U1"].at)
    assert [label.tag.token.tag for label in piece.labels] == ["U1–6"]
    six = sprites.badge(6, 36)
    left, top = round(piece.badge[0] - six.width / 2), round(piece.badge[1] - six.height / 2)
    middle = drawn.canvas.image.crop((left + 11, top + 11, left + six.width - 11, top + six.height - 11))
    assert middle.tobytes() == six.convert("RGB").crop((11, 11, six.width - 11, six.height - 11)).tobytes()


def test_enemies_and_a_seeker_in_one_hex_are_three_counters_and_each_ship_has_its_label():
    view = play(staging.stack(), "vector").view()
    view.seekers["S1a"] = Seeker(tag="S1a", side="Sathar", at=view.ships["S1"].at, launcher="S1")
    first, second, seeker = sorted(pane_of(scene_of(view, []))[1].pieces, key=lambda piece: -len(piece.stack))
    assert [len(piece.labels) for piece in (first, second, seeker)] == [3, 2, 1]
    for a, b in ((first, second), (first, seeker), (second, seeker)):
        assert dist(a.icon, b.icon) > 0.3 * (a.size + b.size)


def test_surrendered_ships_stack_apart_from_those_that_fight_on_and_say_so():
    ships = [*(ship(0, n, (3, 3)) for n in range(6)), *(ship(1, n, (2 * n, -6)) for n in range(4))]
    view = play(scenario("Prizes", ships)).view()
    view.ships["U1"].surrendered = view.ships["U2"].surrendered = True
    pieces = pane_of(scene_of(view, []))[1].pieces
    stacks = {(piece.token.tag, piece.token.note) for piece in pieces if piece.token.side == 0}
    assert stacks == {("U1,2", "surrendered"), ("U3–6", "")}


@pytest.mark.parametrize(
    ("tags", "plate"),
    [
        ("S9 S7 S11 S8", "S7–9,11"),
        ("U1 U2", "U1,2"),
        ("U2a U2b", "U2a,U2b"),
        ("A01 A02", "A01,A02"),
        ("U1 V2", "U1,V2"),
        ("U1 7", "U1,7"),
        ("U10 U20 U30 U40", "U10…"),
    ],
)
def test_a_stacks_plate_lists_its_tags(tags, plate):
    assert as_one([Token(tag, 0, "fighter", (0, 0), 0) for tag in tags.split()]).tag == plate


@pytest.mark.parametrize("rules", staging.RULES)
def test_a_station_leaves_most_of_its_planet_in_sight(rules):
    ships = [
        ship(0, 0, (0, -1), class_name="fortified station", orbit="Kit"),
        ship(1, 0, (0, -12)),
        ship(1, 1, (0, -24)),
    ]
    view = play(scenario("Siege", ships, planets=(PlanetEntry("Kit", (0, 0)),)), rules).view()
    scene = scene_of(view, [])
    port, drawn = pane_of(scene)
    scene.tokens = []
    box = tuple(map(round, planet_box(port, view.planets[0])))
    covered = ImageChops.difference(
        drawn.canvas.image.crop(box), draw_pane(scene, backdrop(scene, port)).canvas.image.crop(box)
    )
    assert covered.convert("L").histogram()[0] > 0.7 * covered.width * covered.height


@pytest.mark.parametrize("kind", ["mine", "seeker"])
def test_a_blast_has_its_own_mark_and_its_own_entry_in_the_key(kind):
    scene = scene_of(battle(1, "classic")[0], [])
    scene.blasts = [Blast((0, 0), kind)]
    port, drawn = pane_of(scene)
    x, y = map(round, port.spot((0, 0)))
    colours = {colour for _, colour in drawn.canvas.image.crop((x - 30, y - 30, x + 30, y + 30)).getcolors(9999)}
    assert GOLD not in colours
    assert len(colours) > 20
    assert f"{kind} blast" in sheet.key_of(scene)
    assert "hit" not in sheet.key_of(scene)


def test_small_marks_differ_in_grey_at_twelve_points():
    marks = [sprites.mine(SIDES[0], 48), sprites.burst(48), sprites.blast("mine", 48)]
    marks += [sprites.ship(shape, INK, 0, 48) for shape in ("seeker", "fighter")]
    greys = [
        Image.alpha_composite(Image.new("RGBA", mark.size, "black"), mark).convert("L").resize((15, 15))
        for mark in marks
    ]
    for index, grey in enumerate(greys):
        for other in greys[:index]:
            assert sum(ImageChops.difference(grey, other).histogram()[64:]) >= 15
