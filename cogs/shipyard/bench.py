"""The design bench: a design's sheet, and the menus that change it. Every change is saved at once."""

from collections.abc import Iterable, Iterator

import msgspec
from discord import SelectOption

from cogs.sessions.asking import asker
from cogs.shared import (
    Button,
    File,
    Form,
    Interaction,
    Markup,
    Message,
    Select,
    block,
    bold,
    field,
    lines,
    reply,
    run,
    small,
    update,
)
from cogs.shared.controls import MOST_OPTIONS, fingerprint
from engine.common.text import capitalised
from engine.common.user_input import LONGEST_NAME, fold, read_number
from engine.reports import design_sheet
from engine.shipyard.design import Design, DesignChange, Fitting, fittings, write_design
from engine.shipyard.stat_blocks import EXAMPLE, write_block
from engine.shipyard.survey import fitting_line
from games.shipyard import designs
from games.shipyard.designs import Bench

NUMBERS = {
    "crew": "People aboard",
    "hatches": "Hatches",
    "parabatteries": "Parabatteries",
    "panels": "Solar panels, in square metres",
    "fuel": "Units of ion fuel",
}


def sheet_of(bench: Bench) -> Markup:
    found = bench.survey
    if found.design.as_written:
        return lines(
            bold(found.design.name),
            block(write_block(found.ship)),
            f"Saved as written, outside the yard's rules. A campaign prices it at {found.price:,} Cr.",
        )
    return lines(
        bold(found.design.name),
        *design_sheet.figures(found),
        block(design_sheet.bill(found)),
        bold("It cannot be built:" if found.broken else "It breaks no rule."),
        *(f"✗ {fault}" for fault in found.broken),
        *(f"⚠ {warning}" for warning in found.warnings),
        small(design_sheet.papers(found, bench.catalogue)),
    )


def file_of(design: Design) -> File:
    return File(f"{fold(design.name)}.toml", write_design(design))


def panel(bench: Bench, equipment: bool = False) -> Message:
    if bench.survey.design.as_written:
        buttons = [EditBlock(bench.id).button("Edit"), DownloadDesign(bench.id).button("File")]
        return Message(sheet_of(bench), controls=buttons)
    controls = [
        Choose(bench.id, equipment, "hull").menu("Hull size", _hulls(bench)),
        Choose(bench.id, equipment, "frame").menu("Drive, engines, armour, yard", _frames(bench)),
        Choose(bench.id, equipment, "add").menu(
            "Add equipment" if equipment else "Add weapons and defences", _additions(bench, equipment), most=5
        ),
    ]
    if removals := _removals(bench):
        controls.append(Choose(bench.id, equipment, "remove").menu("Remove", removals, most=5))
    controls += [
        Shelf(bench.id, not equipment).button("Weapons" if equipment else "Equipment"),
        OpenDesignForm(bench.id, "systems").button("Type systems"),
        OpenDesignForm(bench.id, "numbers").button("Crew and power"),
        DownloadDesign(bench.id).button("File"),
    ]
    return Message(sheet_of(bench), controls=controls)


def _setting(label: str, key: str, value: str | int | None, about: str | None = None) -> SelectOption:
    return SelectOption(label=label, value=msgspec.json.encode({key: value}).decode(), description=about)


def _hulls(bench: Bench) -> Iterator[SelectOption]:
    for size, hull in enumerate(bench.catalogue.hulls, 1):
        most = size * bench.catalogue.building.mhs_per_size
        about = f"ADF {hull.adf}, MR {hull.mr}, {hull.volume:,.0f} m³, MHS {most}"
        yield _setting(f"Hull size {size}", "hull_size", size, about)


def _frames(bench: Bench) -> Iterator[SelectOption]:
    figures, design = bench.catalogue, bench.survey.design
    for name, drive in figures.drives.items():
        about = f"ADF divided by {drive.adf_divisor}" if drive.adf_divisor > 1 else "Full ADF"
        if not drive.jumps:
            about += ", cannot jump"
        yield _setting(f"Drive: {name}", "drive", name, about)
    most = figures.hull(design.hull_size).engines
    yield _setting(f"Engines: {most}", "engines", None, "All that the hull takes")
    for count in range(most - 1, 0, -1):
        yield _setting(f"Engines: {count}", "engines", count, f"Loses {most - count} of its ADF and MR")
    other = "MR" if design.first_loss == "ADF" else "ADF"
    yield _setting(f"A missing engine costs {other} first", "first_loss", other)
    yield _setting("Armour: none", "armour", "none")
    for kind, armour in figures.armour.items():
        about = f"{armour.hull}% more hull, {armour.volume}% of the volume, MHS {armour.mhs}"
        yield _setting(f"Armour: {kind}", "armour", kind, about)
    starship = bench.survey.starship
    yield _setting(f"Make it a {'system ship' if starship else 'starship'}", "starship", not starship)
    for grade, yard in figures.yards.items():
        yield _setting(f"Yard: class {grade}", "yard", grade, f"{yard.price:,} Cr for each hull size")


def _additions(bench: Bench, equipment: bool) -> Iterator[SelectOption]:
    figures, design = bench.catalogue, bench.survey.design
    fitted = {fitting.code for fitting in fittings(design.systems, figures)}
    for code, item in (figures.equipment if equipment else figures.weapons | figures.defences).items():
        if item.round and code in fitted:
            about = f"{item.round.price:,} Cr, {item.round.volume:g} m³"
            yield SelectOption(label=f"{item.name}: one more round", value=f"{code}1", description=about)
        elif code not in fitted or code not in figures.defences:
            line = fitting_line(Fitting(code, item.round.load if item.round else None), design.hull_size, figures)
            about = f"{line.price:,} Cr, {line.volume:g} m³"
            if not equipment or item.mhs > 1:
                about += f", MHS {item.mhs}"
            yield SelectOption(label=line.what, value=code, description=about)


def _removals(bench: Bench) -> list[SelectOption]:
    design = bench.survey.design
    fitted = list(dict.fromkeys(fittings(design.systems, bench.catalogue)))[:MOST_OPTIONS]
    return [
        SelectOption(label=fitting_line(each, design.hull_size, bench.catalogue).what, value=str(each))
        for each in fitted
    ]


async def _alter(interaction: Interaction, number: int, change: DesignChange, equipment: bool = False) -> None:
    await update(
        interaction, panel(await run(interaction, designs.alter, asker(interaction), number, change), equipment)
    )


class Choose(Select, tag="yard.choose", frozen=True):
    design: int
    equipment: bool
    what: str

    async def chosen(self, interaction: Interaction, values: list[str]) -> None:
        if self.what == "add":
            change = DesignChange(add=", ".join(values))
        elif self.what == "remove":
            change = DesignChange(remove=", ".join(values))
        else:
            change = DesignChange(msgspec.json.decode(values[0]))
        await _alter(interaction, self.design, change, self.equipment)


class Shelf(Button, tag="yard.shelf", frozen=True):
    design: int
    equipment: bool

    async def pressed(self, interaction: Interaction) -> None:
        bench = await run(interaction, designs.on_bench, asker(interaction), self.design)
        await update(interaction, panel(bench, self.equipment))


class DownloadDesign(Button, tag="yard.file", frozen=True):
    design: int

    async def pressed(self, interaction: Interaction) -> None:
        bench = await run(interaction, designs.on_bench, asker(interaction), self.design)
        await reply(interaction, Message("/shipyard upload reads it back.", [file_of(bench.survey.design)]))


class OpenDesignForm(Button, tag="yard.ask", frozen=True):
    design: int
    what: str

    async def pressed(self, interaction: Interaction) -> None:
        design = (await run(interaction, designs.on_bench, asker(interaction), self.design)).survey.design
        texts = _as_text(design, ["systems"] if self.what == "systems" else NUMBERS)
        if self.what == "systems":
            hint = "2 laser batteries, 4 torpedoes, reflective hull, radar"
            boxes = [field("systems", "All its systems", default=texts[0], hint=hint, long=True, required=False)]
        else:
            boxes = [
                field(key, label, default=text, hint="Usual", required=False)
                for (key, label), text in zip(NUMBERS.items(), texts, strict=True)
            ]
        await Typed(self.design, fingerprint(*texts)).show(interaction, design.name, *boxes)


def _as_text(design: Design, keys: Iterable[str]) -> list[str]:
    given = (", ".join(design.systems) if key == "systems" else getattr(design, key) for key in keys)
    return ["" if value is None else str(value) for value in given]


class Typed(Form, tag="yard.typed", frozen=True):
    design: int
    basis: str = ""  # the fingerprint of what it replaces

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        design = (await run(interaction, designs.on_bench, asker(interaction), self.design)).survey.design
        if self.basis and self.basis != fingerprint(*_as_text(design, ["systems"] if "systems" in values else NUMBERS)):
            written = "\n".join(f"{key}: {text}" for key, text in values.items())
            why = f"{design.name} changed after this form was opened. Open it again. You wrote:"
            await reply(interaction, lines(bold("Not saved"), why, block(written)))
            return
        if_blank = {"panels": 0}
        numbers: dict[str, str | int | None] = {
            key: read_number(typed, key) if typed.strip() else if_blank.get(key)
            for key, typed in values.items()
            if key in NUMBERS
        }
        await _alter(interaction, self.design, DesignChange(numbers, values.get("systems")))


async def show_saved(interaction: Interaction, bench: Bench, *notes: str) -> None:
    shown = panel(bench)
    await reply(interaction, Message(lines(shown.text, *notes), controls=shown.controls))
    if bench.replaced:
        words = "It took the place of your design of that name. Here is the old one."
        await reply(interaction, Message(words, [file_of(bench.replaced)]))


async def save_block(interaction: Interaction, text: str, name: str | None) -> None:
    bench, read = await run(interaction, designs.paste, asker(interaction), text, name)
    notes = [f"⚠ Not used, as the rules have nothing for it: {'; '.join(read.unread)}"] if read.unread else []
    if fold(read.heading) not in ("", fold(bench.survey.design.name)):
        notes.append(f"Taken as its heading: {read.heading}")
    await show_saved(interaction, bench, *notes, *(f"{capitalised(each)}." for each in read.assumed))


class PasteBlock(Form, tag="design.paste", frozen=True):
    async def ask(self, interaction: Interaction, name: str = "", text: str = "") -> None:
        await self.show(
            interaction,
            "A ship as it is printed",
            field("name", "The name of its class", default=name[:LONGEST_NAME]),
            field("text", "Its stat block", default=text, hint=EXAMPLE, long=True),
        )

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        await save_block(interaction, values["text"], values["name"])


class EditBlock(Button, tag="design.edit-block", frozen=True):
    design: int

    async def pressed(self, interaction: Interaction) -> None:
        found = (await run(interaction, designs.on_bench, asker(interaction), self.design)).survey
        # The heading names the class itself, so that it keeps what a block does not print.
        await PasteBlock().ask(interaction, found.design.name, f"{found.design.name}\n{write_block(found.ship)}")
