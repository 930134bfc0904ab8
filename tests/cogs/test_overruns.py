"""What players get when a job passes its caps."""

import pytest

from games import workers
from tests.conftest import Pickling
from tests.tabletop import begin, confirm, labels, public, say, with_button


@pytest.fixture
def overrunning(env, monkeypatch):
    """The names of the functions whose jobs pass a cap."""
    names = set()

    class Capped(Pickling):
        def submit(self, function, /, *args, **kwargs):
            called = [getattr(each, "func", each) for each in (function, *args) if callable(each)]
            if any(each.__name__ in names for each in called):
                raise workers.Overrun("took over 100 seconds")
            return super().submit(function, *args, **kwargs)

    monkeypatch.setattr(workers, "_pool", Capped())
    return names


async def test_a_report_whose_map_passes_a_cap_goes_out_as_text(overrunning, channel, alice, bob):
    overrunning.add("draw_map")
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]})
    (report,) = with_button(channel, "Details")
    assert "There is no map: drawing it took over 100 seconds" in report.content
    assert "Ready" in labels(report) and not report.attachments


@pytest.mark.parametrize(
    ("job", "command"),
    [("outlooks", "odds"), ("recap", "battle log"), ("draw_map", "map"), ("set_up_plan", "battle new")],
)
async def test_a_command_that_passes_a_cap_is_refused_and_play_goes_on(overrunning, channel, alice, bob, job, command):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]})
    overrunning.add(job)
    assert "took over 100 seconds, so I stopped it" in await say(alice, channel, command)
    assert "Waiting for" in await say(alice, channel, "ready")


async def test_the_secret_is_published_even_if_the_summary_passes_a_cap(overrunning, channel, alice, bob):
    await begin(channel, alice, {"UPF": [alice], "Sathar": [bob]})
    overrunning.add("summary")
    await confirm(bob, channel, "battle concede")
    (finale,) = with_button(channel, "Export")
    assert "There is no summary" in finale.content and "dice secret" in finale.content


async def test_a_turn_that_passes_a_cap_stops_its_game_until_it_is_rewound(overrunning, channel, alice):
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, pace="turn", scenario="convoy")
    await say(alice, channel, "ready")
    overrunning.add("play_on")
    await say(alice, channel, "ready")
    assert "Playing the turn took over 100 seconds" in public(channel)[-1].content
    assert "took over 100 seconds" in await say(alice, channel, "battle status")
    await confirm(alice, channel, "gm rewind")
    assert "No deadline" in await say(alice, channel, "battle status")
