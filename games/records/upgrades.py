"""Applies a format's upgrade step to the battles and events inside a record or an export."""

from engine.model.upgrades import Plain, Upgrade


def upgrade_events(step: Upgrade, events: list[Plain]) -> None:
    for event in events:
        step.event(event)


def upgrade_stop(step: Upgrade, stop: Plain) -> None:
    upgrade_events(step, stop.get("events", []))
    for taken in stop.get("steps", []):
        upgrade_entry(step, taken)


def upgrade_entry(step: Upgrade, entry: Plain) -> None:
    if "battle" in entry:
        step.battle(entry["battle"])


def upgrade_export(step: Upgrade, export: Plain) -> None:
    """A campaign's export holds the export of each of its open battles."""
    export["version"] += 1
    if "campaign" in export:
        step.campaign(export["campaign"])
        for battle in export.get("battles", {}).values():
            upgrade_export(step, battle)
        return
    for position in filter(None, [export["battle"], export.get("opening")]):
        step.battle(position)
    for chapter in export["chapters"]:
        upgrade_stop(step, chapter["stop"])
        for entry in chapter["entries"]:
            upgrade_entry(step, entry)
