"""The post that ends a battle."""

from tests.tabletop import begin, labels, public, say, scenario, text_of

HOPELESS = (
    "U1 frigate 0,0 S",
    "S1 battleship 0,-4 S",
    "S2 battleship 1,-4 S",
    "S3 frigate 2,-4 S",
    "S4 frigate 3,-4 S",
)


async def test_it_names_the_players_and_the_turning_point_and_says_what_cost_most(channel, alice, monkeypatch):
    monkeypatch.setattr("games.battles.opening.new_secret", lambda: "the same")
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, file=("trial.toml", scenario(*HOPELESS)), pace="turn")
    await say(alice, channel, "orders", text="U1: hold fire")
    for _ in range(10):
        if "Export" not in labels(public(channel)[-1]):
            await alice.slash(channel, "ready")
    last = public(channel)[-1]
    assert "alice" in last.content and "the computer" in last.content and "Turning point, turn 1" in last.content
    lesson = await alice.click(last, label="What cost most")
    assert lesson.ephemeral and "What cost UPF most" in text_of(lesson)
    assert "U1 ended with 2 torpedoes unfired." in text_of(lesson)
    assert "S4" not in last.content.split("Top gun")[-1].partition("\n")[2]
    assert "survived with hull" in text_of(await alice.click(last, label="Each ship"))
