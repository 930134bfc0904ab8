from io import BytesIO

import pytest
from PIL import Image, ImageSequence

from engine.model.events import Moved
from images.film import MOST_FRAMES, frames_of
from images.replay import draw_frames, draw_replay
from tests import staging
from tests.staging import play


def decoded(picture):
    return [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(Image.open(BytesIO(picture.content)))]


def test_a_turn_has_a_frame_for_each_minute_with_the_ships_where_they_were():
    staged = play(staging.named("duel"), turns=1)
    frames = frames_of(staged.view(0), staged.stops())
    assert [frame.title for frame in frames] == ["Start of turn 1", *(f"Turn 1, minute {m}" for m in range(1, 11))]
    for moved in staged.all_events:
        if isinstance(moved, Moved):
            token = next(token for token in frames[moved.minute].scene.tokens if token.tag == moved.tag)
            assert (token.at, token.facing) == (moved.path[-1], moved.facing)


@pytest.mark.parametrize("rules", staging.RULES)
def test_a_whole_battle_is_bounded_and_ends_as_the_battle_did(rules):
    staged = play(staging.fleets(3, gap=10), rules, turns=8)
    frames = frames_of(staged.view(0), staged.stops())
    assert 4 < len(frames) <= MOST_FRAMES + 1
    standing = {t.tag: (t.at, t.hull) for t in frames[-1].scene.tokens if not t.wrecked and t.shape != "seeker"}
    ships = staged.view().ships.values()
    assert standing == {s.tag: (s.at, s.hull / s.design.hull) for s in ships if s.targetable}
    wrecks = {token.tag for frame in frames for token in frame.scene.tokens if token.wrecked}
    assert wrecks >= {ship.tag for ship in ships if ship.fate == "destroyed"}


def test_the_gif_decodes_to_the_frames_that_were_drawn():
    staged = play(staging.fleets(3, gap=8), "classic", turns=2)
    drawn = [frame.convert("RGB").tobytes() for frame in draw_frames(frames_of(staged.view(0), staged.stops()))]
    assert decoded(draw_replay(staged.view(0), staged.stops())) == drawn


def test_a_turn_of_forty_ships_is_under_a_megabyte():
    staged = play(staging.fleets(20, gap=8), "vector", turns=1)
    picture = draw_replay(staged.view(0), staged.stops())
    assert len(picture.content) < 1_000_000
    assert len(picture.alt) <= 1024


def test_a_stop_in_which_nothing_happened_is_one_frame():
    view = play(staging.stack()).view()
    assert len(decoded(draw_replay(view, [(view, [])]))) == 1


def test_a_ship_out_of_sight_is_never_shown_moving():
    staged = staging.lost_contact()
    frames = frames_of(staged.view(0, "UPF"), staged.stops(side="UPF"))
    assert staged.battles[-1].ships["S1"].at not in {token.at for frame in frames for token in frame.scene.tokens}
    assert [token.ghost for token in frames[-1].scene.tokens] == [False, True]


def test_a_film_that_comes_out_too_large_is_cut_again_with_fewer_frames(monkeypatch):
    staged = play(staging.fleets(3, gap=10), turns=2)
    whole = draw_replay(staged.view(0), staged.stops())
    monkeypatch.setattr("images.replay.MOST_BYTES", len(whole.content) // 2)
    cut = draw_replay(staged.view(0), staged.stops())
    assert len(cut.content) < len(whole.content) // 2
    assert 2 < len(decoded(cut)) < len(decoded(whole))
