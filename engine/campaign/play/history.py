"""A campaign's history: the frames of its replay, and the account that closes it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.campaign.fleets import voyages
from engine.campaign.model.state import Campaign, Fleet, Force, Frame, News, World
from engine.common.text import Labelled, Section, count
from engine.model.notes import CampaignCode
from engine.reports.campaign_notes import class_counts
from engine.travel.stars import Place

MOST_FRAMES = 30
BATTLES: set[CampaignCode] = {"battle-won", "battle-drawn", "stations-bombarded"}
GREATEST_BATTLES, FAMOUS_SHIPS = 8, 3


def place_of(world: World, fleet: Fleet) -> Place:
    """Returns where the fleet is on the map. One in transit has come as far as its rounds have run."""
    systems = world.stars.systems
    if not fleet.voyage:
        return fleet.deep or systems[fleet.at].at
    share = voyages.progress(world, fleet.voyage)
    (x, y), (to_x, to_y) = fleet.voyage.start, systems[fleet.voyage.to].at
    return round(x + (to_x - x) * share, 1), round(y + (to_y - y) * share, 1)


def keep_frame(campaign: Campaign, round_: int) -> None:
    """Notes the position after a round. A long campaign's frames are thinned where they lie closest."""
    world, frames = campaign.world, campaign.frames
    ships = Counter[tuple[str, Place]]()
    for name, side in campaign.sides.items():
        for fleet in side.fleets:
            if not fleet.reserve:
                ships[name, place_of(world, fleet)] += len(fleet.ships)
    forces = [Force(side, at, number) for (side, at), number in ships.items()]
    fought = [item.note.figures.get("system") for item in world.news if item.round == round_ and _is_battle(item)]
    frames.append(Frame(round_, dict(world.holders), forces, [system for system in fought if system]))
    if len(frames) > MOST_FRAMES:
        place = min(range(1, len(frames) - 1), key=lambda place: frames[place + 1].round - frames[place - 1].round)
        dropped = frames.pop(place)
        frames[place] = replace(frames[place], battles=list(dict.fromkeys(dropped.battles + frames[place].battles)))


def _is_battle(item: News) -> bool:
    return item.note.code in BATTLES


def account(campaign: Campaign, news: list[News]) -> list[Section]:
    """`news` is the public news of every round. The account tells secrets, so it is only for a campaign's end."""
    battles = [item for item in news if _is_battle(item)]
    greatest = sorted(battles, key=_ships_lost, reverse=True)[:GREATEST_BATTLES]
    title = f"The costliest of {len(battles)} battles" if len(battles) > len(greatest) else "The battles"
    found = [
        Section(title, [_in_short(battle) for battle in battles if battle in greatest]),
        Section("Losses", [_losses(campaign, side) for side in campaign.sides]),
        Section("Famous ships", [line for side in campaign.sides for line in _famous(campaign, side)]),
    ]
    return [section for section in found if section.lines]


def _ships_lost(battle: News) -> int:
    figures = battle.note.figures
    return len(figures.get("ship_names", ())) + sum(len(ships) for _, ships in figures.get("losses", ()))


def _in_short(battle: News) -> str:
    figures = battle.note.figures
    if battle.note.code == "stations-bombarded":
        return Labelled(f"{figures['system']}, round {battle.round}", battle.text)
    lost = ", ".join(f"{side} {len(ships)}" for side, ships in figures["losses"])
    return Labelled(figures["title"], f"{figures.get('winner') or 'Nobody'} won. Ships lost: {lost}")


def _losses(campaign: Campaign, side: str) -> str:
    classes = [loss.class_name for loss in campaign.sides[side].losses]
    return Labelled(side, f"{count(len(classes), 'ship')}: {class_counts(classes)}" if classes else "none")


def _famous(campaign: Campaign, side: str) -> Iterator[str]:
    """Yields the side's ships with the most kills, living or dead."""
    own, world = campaign.sides[side], campaign.world
    when = "in chapter" if world.chapters else "on day" if world.round_word == "day" else "in round"
    ships = [(each.kills, each.battles, each.name, each.model.name, "survived") for each in own.vessels()]
    ships += [
        (each.kills, each.battles, each.name, each.class_name, f"lost at {each.system} {when} {each.round}")
        for each in own.losses
    ]
    for kills, battles, name, class_name, fate in sorted(ships, reverse=True)[:FAMOUS_SHIPS]:
        if kills:
            yield Labelled(name, f"{side} {class_name}, {count(kills, 'kill')} in {count(battles, 'battle')}, {fate}")
