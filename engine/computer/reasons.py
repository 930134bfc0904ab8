"""Why the admiral chose a course, in the words that Suggest shows."""

from engine.autopilot.waypoints import plane, point
from engine.computer.fleets import Fleet
from engine.computer.strategy import CLOSE_RANGE, Task, range_edge, why_it
from engine.model.orders import FaceShip, HoldRange
from engine.model.ships import Ship


def reason_for(own: Fleet, ship: Ship, row: int, task: Task, given: float, taken: float) -> str:
    """`given` and `taken` are the damage that the ship expects this turn."""
    view, ways, foe = own.view, own.courses, task.targets[0]
    geometry, usual, goal = view.geometry, own.staff.tasks[ship.tag], ways.goal(row)
    why = why_it(view, own.staff.stakes, foe)
    if ways.masked[row]:
        return "hold your course behind a mask, which halves laser damage both ways, since that suits you here"
    if isinstance(goal, HoldRange) or (not goal and foe is usual.targets[0] and usual.hexes != CLOSE_RANGE):
        return usual.reason
    if isinstance(goal, FaceShip):
        return f"hold your speed and keep your bow on {goal.target}, ready for whichever way it goes"
    if given >= max(1, taken / 2):
        # Only a side that moves alone can choose the range of its shots.
        hexes = geometry.base_hexes(geometry.range(point(geometry, complex(ways.places[row, -1])), foe.at))
        if view.mover and (edge := range_edge(own.staff.firepower, ship, foe, hexes)):
            return f"attack {foe.tag} from where {edge}"
        return f"attack {foe.tag}, {why}"
    if goal:
        return usual.reason
    toward = plane(geometry, foe.at) - plane(geometry, ship.at)
    change = complex(ways.drift[row]) - plane(geometry, view.drift(ship))
    if (change * toward.conjugate()).real < 0:
        return f"check your approach, so as not to rush past {foe.tag} or meet it alone"
    if taken >= 1:
        return f"line up on {foe.tag} while keeping out of the worst of their fire, since you have no good shot yet"
    return f"close on {foe.tag}, {why}"
