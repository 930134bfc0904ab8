"""A player's thumbs on a private message, which each press redraws."""

from tests.tabletop import scenario


class Hand:
    def __init__(self, member, result):
        self.member, self.result, self.taps = member, result, 1

    @property
    def message(self):
        return self.result.response

    @property
    def text(self):
        return self.message.content

    @property
    def controls(self):
        return [control for row in self.message.components for control in row["components"]]

    @property
    def buttons(self):
        return [control["label"] for control in self.controls if "label" in control and not control.get("disabled")]

    def menu(self, name):
        return next(control for control in self.controls if control.get("placeholder", "").startswith(name))

    def options(self, name):
        return {option["label"]: option["value"] for option in self.menu(name)["options"]}

    async def pick(self, name, label):
        self.taps += 1
        value = next(value for shown, value in self.options(name).items() if shown.startswith(label))
        return await self.member.select(self.message, [value], custom_id=self.menu(name)["custom_id"])

    async def press(self, *labels):
        for label in labels:
            self.taps += 1
            result = await self.member.click(self.message, label=label)
        return result

    async def edit(self, text, button="Edit"):
        return await self.member.submit_modal(await self.press(button), {"sheet": text})


async def open_panel(member, channel):
    return Hand(member, await member.slash(channel, "orders"))


def upload(*ships, rules="vector", extra=""):
    return "trial.toml", scenario(*ships, rules=rules, extra=extra)
