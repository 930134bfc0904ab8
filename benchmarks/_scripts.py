"""Opponents for the tournament: each is one way that a person might play, written as a sheet."""

from engine.computer import cadet
from engine.computer.stakes import can_steer


def script(orders):
    """Makes a captain from a function that gives one ship's orders, knowing its nearest enemy."""

    def sheet(view, lot=0):
        if view.asking != "orders" or not view.enemies:
            return ""
        lines = []
        for ship in {ship.flight or ship.tag: ship for ship in view.friends if can_steer(ship)}.values():
            nearest = min(view.enemies, key=lambda foe: view.geometry.distance(ship.at, foe.at))
            lines.append(f"{ship.tag}: clear; {orders(view, ship, nearest)}")
        return "\n".join(lines)

    return sheet


def weakest(view):
    return min(view.enemies, key=lambda foe: foe.hull)


def stasis(ship):
    return "; raise stasis" if ship.can_use("SS") else ""


@script
def face(view, ship, nearest):
    return f"face {nearest.tag}"


@script
def ram(view, ship, nearest):
    return f"intercept {nearest.tag} at 0"


@script
def stand_off(view, ship, nearest):
    return f"hold range {8 * view.geometry.scale} from {nearest.tag}"


@script
def focus(view, ship, nearest):
    return f"intercept {weakest(view).tag}; fire at {weakest(view).tag}"


@script
def turtle(view, ship, nearest):
    """It holds its course behind screens, and masks once it is hurt."""
    hurt = ship.hull < ship.design.hull and ship.can_use("MS") and not ship.masked
    return f"face {nearest.tag}{stasis(ship)}" + ("; mask" if hurt else "")


@script
def duellist(view, ship, nearest):
    """It keeps just outside torpedo range, with screens up."""
    return f"hold range {5 * view.geometry.scale} from {nearest.tag}{stasis(ship)}"


@script
def wolf_pack(view, ship, nearest):
    """All go for the largest enemy, and spend their ICMs freely."""
    largest = max(view.enemies, key=lambda foe: foe.design.hull)
    icms = "; icm 4 v torpedo" if ship.can_use("ICM") else ""
    return f"intercept {largest.tag} at {2 * view.geometry.scale}; fire at {largest.tag} else {nearest.tag}{icms}"


@script
def skirmisher(view, ship, nearest):
    """It closes while it has torpedoes or assault rockets and most of its hull, and then stands off."""
    loaded = any(gun.rounds and not gun.out for gun in ship.weapons if gun.code in ("T", "AR"))
    if loaded and ship.hull * 2 > ship.design.hull:
        return f"intercept {nearest.tag} at {4 * view.geometry.scale}"
    return f"hold range {7 * view.geometry.scale} from {nearest.tag}{stasis(ship)}"


TUNED_ON = {
    "close-in": cadet.close_in,
    "face": face,
    "ram": ram,
    "stand-off": stand_off,
    "focus": focus,
    "turtle": turtle,
}
# Never look at a result against these while changing the computer.
HELD_OUT = {"duellist": duellist, "wolf-pack": wolf_pack, "skirmisher": skirmisher}
SCRIPTS = TUNED_ON | HELD_OUT
