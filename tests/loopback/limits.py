"""Discord's documented limits. Each function yields the ways in which its argument breaks them."""

import re

LARGEST_FILE = 10 * 1024 * 1024


def message_faults(body, files, editing=False):
    controls = [control for row in body.get("components") or [] for control in row["components"]]
    ids = [control["custom_id"] for control in controls if "custom_id" in control]
    yield from _over(len((body.get("content") or "").encode("utf-16-le")) // 2, 2000, "content")
    yield from _over(len(str(body.get("nonce", ""))), 25, "nonce")
    yield from _over(len(files), 10, "files")
    yield from _over(len(body.get("components") or []), 5, "rows")
    yield from _over(len(ids) - len(set(ids)), 0, "repeated custom ids")
    for _, content in files:
        yield from _over(len(content), LARGEST_FILE, "file size")
    for attachment in body.get("attachments") or []:
        yield from _over(len(attachment.get("description") or ""), 1024, "alt text")
    for control in controls:
        yield from _over(len(control.get("custom_id", "")), 100, "custom id")
        yield from _over(len(control.get("label", "")), 80, "label")
        yield from _over(len(control.get("options", [])), 25, "options")
    if not (editing or (body.get("content") or "").strip() or files or controls):
        yield "an empty message"
    mentions = body.get("allowed_mentions")
    if body.get("content") and (mentions is None or mentions.get("parse") or mentions.get("roles")):
        yield "mentions that are not limited to listed users"


def command_faults(commands):
    yield from _over(len(commands), 100, "commands")
    for command in commands:
        yield from _over(characters(command), 8000, f"characters in /{command['name']}")
        yield from _option_faults(command, "/", 0)


def characters(option):
    """The count that Discord limits to 8,000 for each top-level command."""
    own = len(option["name"]) + len(option.get("description", "")) + len(str(option.get("value", "")))
    return own + sum(characters(part) for part in option.get("options", []) + option.get("choices", []))


def _option_faults(option, path, depth):
    path += option["name"]
    parts, choices = option.get("options", []), option.get("choices", [])
    if not re.fullmatch(r"[-_a-z0-9]{1,32}", option["name"]):
        yield f"the name of {path}"
    # discord.py puts an ellipsis for a missing description, and cuts a long one short with another.
    if not option["description"] or option["description"].endswith("…"):
        yield f"a missing or cut description of {path}"
    yield from _over(len(option["description"]), 100, f"description of {path}")
    yield from _over(len(parts), 25, f"options of {path}")
    yield from _over(len(choices), 25, f"choices of {path}")
    yield from _over(option.get("max_length", 0), 6000, f"length of {path}")
    yield from _over(depth, 3, f"depth of {path}")
    if choices and option.get("autocomplete"):
        yield f"both choices and autocomplete on {path}"
    for choice in choices:
        yield from _over(max(len(choice["name"]), len(str(choice["value"]))), 100, f"a choice of {path}")
    for part in parts:
        yield from _option_faults(part, path + " ", depth + 1)


def _over(amount, limit, what):
    if amount > limit:
        yield f"{what}: {amount} is over {limit}"
