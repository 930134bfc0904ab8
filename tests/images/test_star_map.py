from io import BytesIO

import pytest
from PIL import Image

from engine.campaign.setup.library import ready_campaigns
from images.star_map import draw_star_map
from tests.campaigning import War


def crowded(across, down):
    systems = "".join(
        f'[[system]]\nname = "Système number {n} of sixty"\n'
        f"at = [{n % 10 * across}, {n // 10 * down + n * (not across)}]\n"
        for n in range(60)
    )
    names = [f"Système number {n} of sixty" for n in range(60)]
    return systems + "".join(
        f'[[route]]\nbetween = ["{names[n]}", "{names[n * 7 % 59 + 1]}"]\n' for n in range(0, 60, 2)
    )


@pytest.mark.parametrize("text", [crowded(30, 50), crowded(0, 0), crowded(0.001, 50)], ids=["grid", "line", "piles"])
def test_any_map_has_bounded_pixels_and_bytes(text):
    picture = draw_star_map(War(text).campaign.view("UPF"))
    width, height = Image.open(BytesIO(picture.content)).size
    assert width == 1200 and height <= 1700 and len(picture.content) < 300_000


def test_each_side_sees_its_own_fleets_and_the_public_none():
    war = War(file=ready_campaigns()["frontier-war"])
    public, upf, sathar = (draw_star_map(war.campaign.view(side)) for side in (None, "UPF", "Sathar"))
    assert len({public.content, upf.content, sathar.content}) == 3
    assert ["Strike is at Prenglar" in picture.alt for picture in (public, upf, sathar)] == [False, True, False]
    war.order("Strike: jump Zebulon")
    assert draw_star_map(war.campaign.view("UPF")).content != upf.content
