"""The Second Sathar War, set up for tests."""

from functools import cache

from msgspec.structs import replace

from engine.campaign.fleets import sight
from engine.campaign.fleets.forces import lose
from engine.campaign.model.state import load, save
from engine.campaign.setup.library import ready_campaigns
from tests.campaigning import War

FORTY_LOST = 3


@cache
def _set_up(secret, **settings):
    file = ready_campaigns()["second-sathar-war"]
    return save(War(file=replace(file, settings=replace(file.settings, **settings)), secret=secret).campaign)


class SatharWar(War):
    """It stands at the orders for `day`, and the Sathar will retreat on losing forty ships."""

    def __init__(self, day=1, quiet=False, secret="the test's secret", **settings):
        self.campaign, self.characters = load(_set_up(secret, **settings)), {}
        self.sathar.retreat = FORTY_LOST
        if quiet:
            self.world.special_rules["Sathar"] = replace(self.world.special("Sathar"), first_wave=0)
            for fleet in self.sathar.fleets:
                fleet.orders = []
        self.play(day)

    def place(self, name, system, stance="hold"):
        fleet = self.fleet(name)
        fleet.at, fleet.reserve, fleet.voyage, fleet.orders, fleet.stance = system, False, None, [], stance
        sight.publish(self.campaign)

    def destroy(self, side, class_name, number=None, how="battle"):
        view = self.campaign.view(side)
        lose(view, [vessel for vessel in view.own.vessels() if vessel.model.name == class_name][:number], how)

    def sink(self, *names, side="UPF"):
        lose(self.campaign.view(side), map(self.vessel, names), "battle")

    def days_until(self, done, roll=1):
        first = self.world.round
        while not done():
            assert self.world.round < first + 40
            self.play(roll=roll)
        return self.world.round - first

    def codes(self, side=None):
        return [item.note.code for item in (self.campaign.sides[side] if side else self.world).news]
