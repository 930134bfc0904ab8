"""A campaign's export file: its format, and what can be checked in it."""

from typing import Literal

from msgspec.structs import replace

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.model.state import Campaign, load, save
from engine.campaign.play import rounds
from engine.campaign.reports import wording
from engine.campaign.setup import integrity
from engine.common.dice import commitment
from engine.common.refusal import Refusal
from engine.common.text import count
from engine.model.battle import Battle
from engine.rulesets import limits
from engine.scenarios.setup import set_up
from games.battles import archive, import_checks, verifying
from games.records import export_file, key_order
from games.store.battles import Packed

FORMAT: Literal["knighthawks-campaign"] = "knighthawks-campaign"
# These bind exports as they do imports. The state, which is all but the past rounds, is read by every command.
LARGEST_STATE, LARGEST_WITH_HISTORY = 4 * 2**20, 16 * 2**20


class CampaignExport(export_file.Envelope, omit_defaults=True):
    """The campaign has all its news and ledgers. Unless it is whole, it holds what `side`, or the public, may see."""

    commitment: str
    whole: bool
    campaign: Campaign
    battles: dict[str, archive.BattleExport] = {}  # those that are open, by system
    side: str | None = None
    order: key_order.KeyOrder = {}


def pack(export: CampaignExport, stem: str) -> tuple[str, bytes]:
    if export.whole and (fault := _first_fault(export)):
        raise Refusal(f"This campaign's file could not be imported, so none was made: {fault}.")
    battles = {system: archive.with_order(battle) for system, battle in export.battles.items()}
    order = key_order.note({"campaign": export.campaign})
    return export_file.write(replace(export, battles=battles, order=order), stem)


def unpack(name: str, raw: bytes, limit: int = export_file.LARGEST_TO_VERIFY) -> CampaignExport:
    """A whole export that holds together."""
    export = export_file.read(name, raw, limit, FORMAT, CampaignExport)
    if not export.whole:
        raise Refusal(
            f"That export holds only what {export.side or 'a spectator'} could see, without the dice. "
            "Export the campaign once it is over, or ask a GM who has no seat."
        )
    key_order.restore({"campaign": export.campaign}, export.order)
    for battle in export.battles.values():
        archive.opened(battle)
    if fault := _first_fault(export):
        raise Refusal(f"The export is damaged: {fault}. Export the campaign again.")
    return export


def _first_fault(export: CampaignExport) -> str | None:
    campaign = export.campaign
    if len(whole := save(campaign)) > LARGEST_WITH_HISTORY:
        return f"with its news and ledgers, it is over the limit of {LARGEST_WITH_HISTORY // 2**20} MB"
    if fault := integrity.first_fault(campaign):
        return fault
    (state := load(whole)).take_old_pages()
    if len(save(state)) > LARGEST_STATE:
        return f"its last two rounds are over the limit of {LARGEST_STATE // 2**20} MB"
    if commitment(campaign.secret) != export.commitment:
        return "its dice secret does not match its hash"
    if set(export.battles) != set(() if campaign.world.outcome else campaign.world.fronts):
        return "its open battles are not those that the campaign waits for"
    faults = (_battle_fault(campaign, system, each.battle) for system, each in export.battles.items())
    return next(filter(None, faults), None)


def _battle_fault(campaign: Campaign, system: str, battle: Battle) -> str | None:
    plays = campaign.world.players_of(battle.sides)
    if battle.result or set(plays.values()) != set(campaign.world.fronts[system]):
        return f"the battle at {system} is over, or is between other sides"
    for tag, vessel in campaign.ships_in_battle(system).items():
        ship, (side, _) = battle.ships.get(tag), campaign.lineups[system][tag]
        if not ship or (plays[ship.side], ship.design) != (side, vessel.model.design):
            return f"{vessel.name} differs between its fleet and the battle at {system}"
    for limit, total in limits.totals(battle).items():
        # Ships gain speed in play, so only a battle's start is held to that limit.
        if total > limit.most and limit is not limits.SPEED:
            return f"the battle at {system} is over the limit of {limit.most:,} {limit.what}"
    return None


def playable(name: str, raw: bytes) -> tuple[Campaign, dict[str, Packed]]:
    """An exported campaign and its open battles, ready to be stored."""
    return _tried_out(unpack(name, raw, export_file.LARGEST_EXPORT))


def _tried_out(export: CampaignExport) -> tuple[Campaign, dict[str, Packed]]:
    battles = {system: import_checks.tried_out(battle) for system, battle in export.battles.items()}
    with import_checks.trial("campaign"):
        _play_a_round(load(save(export.campaign)), battles)
    return export.campaign, battles


def _play_a_round(campaign: Campaign, battles: dict[str, Packed]) -> None:
    world = campaign.world
    wording.aims(world)
    wording.standings(world)
    for side in world.sides:
        wording.status(campaign.view(side), {})
    if world.outcome:
        return
    for system, stored in battles.items():
        _, battle = stored.positions()
        referee.end(battle, "called off")
        apply_result(campaign, system, battle)
    if battles:
        rounds.close(campaign)
    if not world.outcome:
        for engagement in rounds.play(campaign, {}, {}):
            set_up(engagement.scenario, secret=campaign.secret)


def verify(name: str, raw: bytes, posted: str | None = None) -> list[str]:
    """A campaign keeps no past orders, so unlike a battle it cannot be played again."""
    export = unpack(name, raw)
    verifying.check_hash("campaign", export.commitment, posted)
    _tried_out(export)
    world = export.campaign.world
    found = [
        f"Checked: {world.title}, {wording.moment(world)}.",
        wording.verdict(world) or "The campaign is not over.",
        "Its map, fleets and orders hold together, each ledger adds up, and its dice secret matches its hash.",
        "Not checked: past rounds, their rolls and their battles. The file has no past orders to play again, so a "
        "careful change to it would not show. Each finished battle has its own export.",
        f"The hash is the one given: {export.commitment}"
        if posted
        else f"Check that this hash was posted for the campaign: {export.commitment}",
    ]
    if export.battles:
        found.append(f"{count(len(export.battles), 'open battle')}, played again:")
    return found + [f"  {line}" for battle in export.battles.values() for line in verifying.replay(battle)]
