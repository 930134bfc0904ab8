"""The optional rules that a campaign's GM can turn on as it opens, besides those for its battles."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from engine.campaign.format import CampaignFile
from engine.campaign.special_rules import SpecialRules
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from engine.rulesets.registry import OPTIONS


class CampaignOption(NamedTuple):
    summary: str
    setting: str
    terms: Callable[[SpecialRules], object]  # that a side's special rules must give for it


CAMPAIGN_OPTIONS = {
    "replacements": CampaignOption(
        "In the Second Sathar War, some losses come back every 20 days.", "replacements", lambda own: own.replacements
    ),
    "shatter-drones": CampaignOption(
        "In the Second Sathar War, two frigates a side can explode.", "shatter_drones", lambda own: own.drones
    ),
}


def with_options(file: CampaignFile, typed: Iterable[str]) -> CampaignFile:
    """They are added to those that the file has."""
    settings, known = file.settings, {name: name for name in (*CAMPAIGN_OPTIONS, *OPTIONS)}
    for name in (pick(each, known, "option") for each in typed):
        if name in OPTIONS:
            settings = replace(settings, options=tuple(dict.fromkeys((*settings.options, name))))
        elif any(CAMPAIGN_OPTIONS[name].terms(side.special) for side in file.sides):
            settings = replace(settings, **{CAMPAIGN_OPTIONS[name].setting: True})
        else:
            raise Refusal(f"{file.name} has no rules for {name}. Leave it out, or play second-sathar-war.")
    return replace(file, settings=settings)
