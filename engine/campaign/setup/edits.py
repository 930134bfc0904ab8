"""What a GM may change by hand."""

import re
from collections.abc import Callable
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from engine.campaign.fleets.forces import Designs, add_to_fleet, fleet_named, model_named, new_vessel
from engine.campaign.model.format import Settings, WarAim
from engine.campaign.model.state import Campaign, Side
from engine.campaign.setup.library import checked, checked_goal
from engine.common.refusal import Refusal, quote
from engine.common.user_input import in_range, pick, plain, read_number
from engine.model.notes import Note, nested
from engine.reports.notes import words_of
from engine.shipyard.design import split_list
from engine.travel.stars import MOST_SYSTEMS, MapFile, Route, StarSystem, chart
from engine.vessels.edits import edit_vessel
from engine.vessels.vessel import Vessel, vessel_named


class EditRequest(NamedTuple):
    campaign: Campaign
    side: Side
    target: str
    value: str
    designs: Designs

    def system(self) -> StarSystem:
        stars = self.campaign.world.stars
        return stars.systems[stars.named(self.target)]

    @property
    def relative(self) -> bool:
        return plain(self.value).strip()[0] in "+-"

    def number(self, what: str, now: int, least: int, most: int) -> int:
        """With a sign, it is a change to what there is now."""
        typed = read_number(self.value, what)
        return in_range(now + typed if self.relative else typed, least, most, f"The {what}")

    def not_fighting(self, ships: list[Vessel]) -> None:
        fighting = {name for lineup in self.campaign.lineups.values() for name in lineup.values()}
        if any((self.side.name, vessel.name) in fighting for vessel in ships):
            raise Refusal("That is in a battle now. Use /gm edit in its thread, or wait for the battle to end.")


class CampaignEdit(NamedTuple):
    """`needs` are the options that it takes. A secret edit shows or changes what only its side knows."""

    apply: Callable[[EditRequest], Note]
    needs: tuple[str, ...]
    example: str
    secret: bool = False


def _credits(asked: EditRequest) -> Note:
    side = asked.side
    # No refusal may turn on the balance, which a GM who plays must not learn.
    typed = read_number(asked.value, "credits")
    change = typed if asked.relative else typed - side.credits
    side.add_to_ledger(asked.campaign.world.round, change, Note("credits-adjusted"))
    if asked.relative:
        return Note("credits-added" if typed >= 0 else "credits-taken", {"side": side.name, "credits": abs(typed)})
    return Note("credits-set", {"side": side.name, "typed": f"{typed:,}"})


def _astrogator(asked: EditRequest) -> Note:
    asked.side.astrogator = asked.number("level", asked.side.astrogator, 1, 6)
    return Note("astrogators-set", {"side": asked.side.name, "level": asked.side.astrogator})


def _points(asked: EditRequest) -> Note:
    points, side = asked.campaign.world.points, asked.side.name
    if not points:
        raise Refusal("Only a series has points.")
    points[side] = asked.number("points", points[side], 0, 1000)
    return Note("points-set", {"side": side, "points": points[side]})


def _holder(asked: EditRequest) -> Note:
    world, name = asked.campaign.world, asked.system().name
    holder = pick(
        asked.value, {"nobody": None, "none": None} | {side: side for side in world.on_the_map}, "side called"
    )
    world.holders.pop(name, None)
    if holder:
        world.holders[name] = holder
    return Note("holder-set" if holder else "holder-removed", {"system": name, "side": holder})


def _income(asked: EditRequest) -> Note:
    old = asked.system()
    new = asked.campaign.world.stars.systems[old.name] = replace(
        old, income=asked.number("income", old.income, 0, 10**9)
    )
    return Note("income-set", {"system": old.name, "credits": new.income})


def _yard(asked: EditRequest) -> Note:
    world, old = asked.campaign.world, asked.system()
    grades: dict[str, str | None] = {"none": None, **{grade: grade for grade in world.catalogue.yards}}
    grade = pick(asked.value, grades, "class of yard called")
    world.stars.systems[old.name] = replace(old, yard=grade)
    return Note("yard-set" if grade else "yard-removed", {"system": old.name, "grade": grade})


def _add_system(asked: EditRequest) -> Note:
    stars, figures = asked.campaign.world.stars, split_list(asked.value)
    if len(figures) != 2 or len(stars.systems) >= MOST_SYSTEMS:
        raise Refusal(f"Give its place as x, y. A map holds at most {MOST_SYSTEMS} systems.")
    x, y = (in_range(read_number(figure, "place"), -300, 300, "A coordinate") for figure in figures)
    *_, new = chart(MapFile(systems=(*stars.systems.values(), StarSystem(asked.target, (x, y))))).systems.values()
    stars.systems[new.name], stars.routes[new.name] = new, {}
    return Note("system-added", {"system": new.name})


def _add_route(asked: EditRequest) -> Note:
    stars = asked.campaign.world.stars
    stars.link(Route((asked.target, asked.value)))
    return Note("route-added", {"origin": asked.system().name, "to": stars.named(asked.value)})


def _cut_route(asked: EditRequest) -> Note:
    stars = asked.campaign.world.stars
    one, other = asked.system().name, stars.named(asked.value)
    if not any([stars.routes[one].pop(other, None), stars.routes[other].pop(one, None)]):
        raise Refusal(f"No public route joins {one} and {other}.")
    return Note("route-removed", {"origin": one, "to": other})


def _move_fleet(asked: EditRequest) -> Note:
    fleet = fleet_named(asked.side, asked.target)
    asked.not_fighting(fleet.ships)
    fleet.at = asked.campaign.world.stars.named(asked.value)
    fleet.voyage, fleet.deep, fleet.lost, fleet.orders = None, None, False, []
    fleet.reserve = False
    return Note("fleet-moved", {"fleet": fleet.name, "to": fleet.at})


def _add_ship(asked: EditRequest) -> Note:
    class_name, *name = re.split(r" (?:named|called) ", asked.value, maxsplit=1)
    model = model_named(asked.campaign.world, class_name, asked.designs)
    vessel = new_vessel(asked.side, model, name[0] if name else None)
    fleet = add_to_fleet(asked.side, vessel, asked.system().name)
    return Note("ship-added", {"ship": vessel.name, "fleet": fleet.name, "system": fleet.at})


def _remove(asked: EditRequest) -> Note:
    side = asked.side
    things = {vessel.name: [vessel] for vessel in side.vessels()} | {fleet.name: fleet.ships for fleet in side.fleets}
    things |= {build.vessel.name: [build.vessel] for build in side.builds}
    ships = pick(asked.target, things, "ship or fleet called")
    asked.not_fighting(ships)
    names = [vessel.name for vessel in ships]
    side.remove_ships(set(names))
    side.builds = [build for build in side.builds if build.vessel.name not in names]
    return Note("ships-removed", {"removed": names})


def _ship(asked: EditRequest) -> Note:
    vessel = vessel_named(asked.side.vessels(), asked.target)
    asked.not_fighting([vessel])
    for part in split_list(asked.value):
        edit_vessel(vessel, part.strip())
    return Note("ship-changed", {"ship": vessel.name, "typed": " ".join(asked.value.split())})


def _victory(asked: EditRequest) -> Note:
    """The new aim takes the place of the side's aims, those open to any side included."""
    world, name = asked.campaign.world, asked.side.name
    kind, _, rest = " ".join(plain(asked.value).split()).partition(" ")
    kind = pick(kind, {word: word for word in ("hold", "systems", "credits", "none")}, "kind of aim called")
    if world.chapters or (kind == "none") == bool(split_list(rest)):
        raise Refusal("A series has no aims. For a war, write: hold Prenglar, Timeon; or systems 12; or none.")
    others = [side for side in world.playing if side != name]
    kept = [replace(goal, side=side) for goal in world.victory for side in others if goal.side in (None, side)]
    if kind == "hold":
        kept.append(checked_goal(world, WarAim(name, hold=tuple(split_list(rest)))))
    elif kind != "none":
        number = in_range(read_number(rest, kind), 1, 1000 if kind == "systems" else 10**9, f"The {kind}")
        kept.append(
            checked_goal(world, WarAim(name, systems=number) if kind == "systems" else WarAim(name, credits=number))
        )
    world.victory = tuple(kept)
    if kind == "none":
        return Note("aim-removed", {"side": name})
    return Note("aim-set", {"side": name, "aim": kept[-1].demands})


def _setting(asked: EditRequest) -> Note:
    world = asked.campaign.world
    key = pick(asked.target, {name: name for name in Settings.__struct_fields__}, "setting called")
    if key in ("travel", "fog", "shatter_drones"):
        raise Refusal(f"The setting {key} is fixed once a campaign is set up. Change it in the campaign's file.")
    text = plain(asked.value).strip().casefold()
    value: object = {"yes": True, "no": False, "none": None}.get(text, text)
    if key == "options":
        value = split_list(text) if value else []
    try:
        settings = msgspec.convert(asdict(world.settings) | {key: value}, Settings, strict=False)
    except msgspec.ValidationError:
        now = getattr(world.settings, key)
        raise Refusal(
            f"{quote(asked.value)} is out of range for {key}, or of the wrong kind. It is {now} now."
        ) from None
    world.settings = checked(settings)
    return Note("setting-set", {"setting": key, "typed": text})


EDITS = {
    "credits": CampaignEdit(_credits, ("side", "value"), "+50000, -50000 or a new balance"),
    "astrogators": CampaignEdit(_astrogator, ("side", "value"), "a level from 1 to 6"),
    "points": CampaignEdit(_points, ("side", "value"), "+1, -1 or a new score"),
    "holder": CampaignEdit(_holder, ("target", "value"), "a system, and a side or nobody"),
    "income": CampaignEdit(_income, ("target", "value"), "a system, and credits a round"),
    "yard": CampaignEdit(_yard, ("target", "value"), "a system, and I, II, III or none"),
    "add system": CampaignEdit(_add_system, ("target", "value"), "a name, and its place: 12, 30"),
    "add route": CampaignEdit(_add_route, ("target", "value"), "two systems"),
    "cut route": CampaignEdit(_cut_route, ("target", "value"), "two systems"),
    "move fleet": CampaignEdit(_move_fleet, ("side", "target", "value"), "a fleet, and a system", secret=True),
    "add ship": CampaignEdit(
        _add_ship, ("side", "target", "value"), "a system, and a class: frigate named Pelor", secret=True
    ),
    "remove": CampaignEdit(_remove, ("side", "target"), "a ship, built or being built, or a fleet", secret=True),
    "ship": CampaignEdit(
        _ship, ("side", "target", "value"), "a ship, and: hull 20, T 1, LB out, xp 10, or new", secret=True
    ),
    "victory": CampaignEdit(
        _victory, ("side", "value"), "hold Prenglar, Timeon; or systems 12; or credits 9000000; or none"
    ),
    "setting": CampaignEdit(_setting, ("target", "value"), "a setting such as rounds or g, and its value"),
}


def edit(campaign: Campaign, what: str, side: str | None, target: str, value: str, designs: Designs) -> str:
    """Returns what was done, in words. After a refusal the campaign must be thrown away."""
    kind = EDITS[what]
    given = tuple(
        name for name, typed in (("side", side), ("target", target), ("value", value)) if typed and typed.strip()
    )
    if given != kind.needs:
        raise Refusal(f"For {what}, give just {' and '.join(kind.needs)}: {kind.example}.")
    view = campaign.view(side)
    done = kind.apply(EditRequest(campaign, view.own, target, value, designs))
    if kind.secret:
        view.tell("forces-edited", note=nested(done))
        campaign.changes.append(Note("secret-edit", {"side": side, "edit": what}))
    else:
        campaign.changes.append(Note("public-edit", {"note": nested(done)}))
    return words_of(done)
