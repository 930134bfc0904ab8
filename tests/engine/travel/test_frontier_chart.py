from engine.travel.stars import Route, frontier


def test_a_route_added_to_one_chart_is_on_no_other():
    own = frontier()
    far = next(name for name in own.systems if name != "Prenglar" and name not in own.routes["Prenglar"])
    own.link(Route(("Prenglar", far)))
    assert far in own.routes["Prenglar"]
    assert far not in frontier().routes["Prenglar"]
