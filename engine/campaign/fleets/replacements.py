"""Under the `replacements` option, a side gets back some of the ships that it has lost in battle."""

from msgspec.structs import replace

from engine.campaign.fleets.forces import class_names, model_named, new_vessel, unused_name
from engine.campaign.fleets.sight import enemy_systems
from engine.campaign.model.format import MOST_SHIPS
from engine.campaign.model.special_rules import Replacements
from engine.campaign.model.state import CampaignView, Fleet, Loss, Side
from engine.common.dice import Dice
from engine.common.user_input import LONGEST_NAME


def send(view: CampaignView, dice: Dice) -> None:
    world, own = view.world, view.own
    terms = world.special(own.name).replacements
    if not (world.settings.replacements and terms) or world.round % terms.every:
        return
    fleet = _new_fleet(view)
    room = MOST_SHIPS - sum(1 for _ in own.vessels()) - len(own.builds)
    due = _due(view, terms, dice)[:room]
    if not (fleet and due):
        return
    own.fleets.append(fleet)
    for loss in due:
        own.losses[own.losses.index(loss)] = replace(loss, replaced=True)
        fleet.ships.append(new_vessel(own, model_named(world, loss.class_name, {}), _name_after(own, loss)))
    names = [vessel.name for vessel in fleet.ships]
    view.make_known("replacements-arrived", fleet=fleet.name, ship_names=names)


def _name_after(own: Side, loss: Loss) -> str | None:
    """A ship that had only its class and a number is followed by the next number."""
    if loss.name.casefold().startswith(loss.class_name.casefold()):
        return None
    taken = [vessel.name for vessel in own.vessels()] + [each.name for each in own.losses]
    return unused_name(f"{loss.name.removesuffix(' II')[: LONGEST_NAME - 3]} II", taken, 0)


def _due(view: CampaignView, terms: Replacements, dice: Dice) -> list[Loss]:
    """A ship has one try at the chance, in the period of its loss. A quota takes the largest ships first."""
    world, own = view.world, view.own
    known = set(class_names(world, {}, stock=True))
    lost = [loss for loss in own.losses if loss.how == "battle" and loss.kind != "station" and loss.class_name in known]
    lost = [loss for loss in lost if not (loss.militia or loss.replaced)]
    recent = (loss for loss in lost if loss.round > world.round - terms.every)
    due = [loss for loss in recent if dice.roll(f"{world.round}/{own.name}/{loss.name}/replace", 100) <= terms.chance]
    lost.sort(key=lambda loss: -model_named(world, loss.class_name, {}).design.hull)
    for quota in terms.quotas:
        number = quota.back.count * sum(vessel.model.name == quota.for_each for vessel in own.vessels())
        due += [loss for loss in lost if loss not in due and quota.back.covers(loss.class_name, loss.kind)][:number]
    return due


def _new_fleet(view: CampaignView) -> Fleet | None:
    """They wait to enter by a start circle (W5), or else appear at a base, one with no enemy if there is one."""
    world, own = view.world, view.own
    name = unused_name("Replacements", (fleet.name for fleet in own.fleets), 0)
    if circles := world.start_circles(own.name):
        return Fleet(name, [], circles[0], reserve=True)
    base, enemies = world.special(own.name).supplied_by, enemy_systems(view)
    bases = [fleet.system for fleet in own.fleets if fleet.system and any(v.model.name == base for v in fleet.ships)]
    return Fleet(name, [], min(bases, key=enemies.__contains__)) if bases else None
