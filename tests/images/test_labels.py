from itertools import combinations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import ImageChops

from images.canvas import Canvas
from images.labels import Box, Placer
from images.lettering import drawable, fit, measure, wrap
from images.maps import viewports
from images.pane import backdrop, draw_pane
from images.scene import PlannedTrack, Token, scene_of
from images.tags import draw_tag, tag_for
from tests import staging

LATIN = "abcdefghijklmnopqrstuvwxyzWMQÅÉñßøłđğışžơệ"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъыьэюяЖЩЮЁЇЄҐђћџ"
GREEK = "αβγδεζηθικλμνξοπρστυφχψωΩΨΦάέήώϊΐ"
NAMES = st.one_of(*(st.text(script, min_size=1, max_size=40) for script in (LATIN, CYRILLIC, GREEK)))


def overlap(a, b):
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def inside(box, width, height):
    return box.left >= 0 and box.top >= 0 and box.right <= width and box.bottom <= height


@st.composite
def scenes(draw):
    view = staging.play(staging.fleets(1), draw(st.sampled_from(["vector", "classic", "miniatures"]))).view()
    scene = scene_of(view, [])
    along = st.integers(0, draw(st.sampled_from([1, 8, 40, 900])))
    scene.tokens = [
        Token(
            f"{draw(st.sampled_from(['U', 'WWWW']))}{number}",
            number % 2,
            draw(st.sampled_from(["fighter", "frigate", "battleship", "seeker"])),
            (draw(along), draw(along)),
            60 * draw(st.integers(0, 5)),
            name=draw(NAMES),
            hull=0.5,
            hurt=draw(st.sampled_from([0, 120])),
        )
        for number in range(draw(st.sampled_from([1, 2, 5, 6, 12, 24, 40])))
    ]
    return scene


# Shrinking a crowd would take minutes.
@settings(max_examples=120, deadline=None, derandomize=True, phases=[Phase.generate])
@given(scenes())
def test_every_ship_has_a_label_and_labels_stay_apart_and_inside(scene):
    labelled = set()
    for port in viewports(scene):
        drawn = draw_pane(scene, backdrop(scene, port, scale=0.5))
        assert all(inside(box, port.box.width, port.box.height) for box in drawn.labels)
        assert not any(overlap(a, b) for a, b in combinations(drawn.labels, 2))
        labelled |= {token.tag for piece in drawn.pieces if piece.labels for token, _ in piece.stack}
    assert labelled == {token.tag for token in scene.tokens}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(NAMES, st.sampled_from([30, 46, 56]), st.sampled_from([0, 900]))
def test_a_label_is_drawn_within_the_box_that_it_was_given(name, size, ship_x):
    tag = tag_for(Token("WW99", 1, "frigate", (0, 0), 0, name, hull=0.5, hurt=38, maimed=True), size, 2, True)
    box, canvas = Box.around((450, 100), tag.width, tag.height), Canvas(900, 200)
    draw_tag(canvas, tag, box, (ship_x, 100))
    left, top, right, bottom = ImageChops.difference(canvas.image, Canvas(900, 200).image).getbbox()
    assert box.grown(2).holds((left, top))
    assert box.grown(2).holds((right, bottom))


def test_a_full_picture_gives_no_box():
    placer = Placer(200, 100)
    placer.reserve(Box(-50, -50, 160, 150))
    assert placer.place(60, 20, (100, 50)) is None
    assert placer.place(20, 20, (100, 50)).left > 160


@pytest.mark.parametrize("script", [LATIN, CYRILLIC, GREEK, "−–…→×°²·"])
def test_the_font_covers(script):
    assert drawable(script) == script


def test_what_the_font_lacks_is_a_question_mark_on_one_line():
    assert drawable("Star\n龍 Cafe\u0301\u202e") == "Star ? Café"


def test_long_text_is_cut_or_wrapped_to_its_width():
    cut = fit("W" * 40, 40, 300)
    assert cut.endswith("…")
    assert 250 < measure(cut, 40) <= 300
    lines = wrap("one two three four five six seven", 40, 200)
    assert " ".join(lines) == "one two three four five six seven"
    assert max(measure(line, 40) for line in lines) <= 200


def test_a_plan_is_framed_with_the_enemy_that_it_is_about():
    view = staging.play(staging.fleets(1, gap=10), "classic").view(side="UPF")
    scene = scene_of(view, [])
    scene.plans = [PlannedTrack("U1", [view.ships["U1"].at], 0)]
    (port,) = viewports(scene)
    assert {piece.token.tag for piece in draw_pane(scene, backdrop(scene, port)).pieces} == {"U1", "S1"}
