"""What a side can do with each kind of seeker. `chasing` and `steered` hold the steps that fly them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from engine.model.orders import Clear, Dock, Drop, Goal, LaunchSeeker, Orbit, Order, PlotStep, ShootSeekers, Wake
from engine.model.ships import Craft, Seeker
from engine.model.view import View


class SeekerKind(ABC):
    orders: ClassVar[tuple[type[Order], ...]]

    @abstractmethod
    def taking_orders(self, view: View) -> Iterable[Seeker]:
        """The seekers in view that their owners can still give orders to."""

    @abstractmethod
    def why_cannot_obey(self, view: View, seeker: Craft, order: Order) -> str | None: ...

    @abstractmethod
    def targets(self, view: View) -> list[Seeker]:
        """The seekers that this side may shoot at."""

    @abstractmethod
    def fuel(self, seeker: Seeker) -> int | None:
        """The thrust that a seeker has left. It is None for one that never runs out."""


class DroppedSeekers(SeekerKind):
    """They lie hidden until woken, and then chase the nearest ship, as in the base game."""

    orders = (Wake,)

    def taking_orders(self, view: View) -> Iterable[Seeker]:
        return view.own.dormant.values()

    def why_cannot_obey(self, view: View, seeker: Craft, order: Order) -> str | None:
        if isinstance(order, Clear) or (isinstance(order, Wake) and seeker.tag in view.own.dormant):
            return None
        return f"{seeker.tag} is a seeker, which can only be woken, once"

    def targets(self, view: View) -> list[Seeker]:
        return []

    def fuel(self, seeker: Seeker) -> int | None:
        return None


class SteeredSeekers(SeekerKind):
    """They are launched at a target, fly as small ships, and can be shot (A15)."""

    orders = (LaunchSeeker, ShootSeekers)

    def taking_orders(self, view: View) -> Iterable[Seeker]:
        return view.seekers.values()

    def why_cannot_obey(self, view: View, seeker: Craft, order: Order) -> str | None:
        if isinstance(order, Clear | PlotStep | Goal) and not isinstance(order, Drop | Dock | Orbit):
            return None
        return f"{seeker.tag} is a seeker, which can only be steered"

    def targets(self, view: View) -> list[Seeker]:
        return view.hostile_seekers.things

    def fuel(self, seeker: Seeker) -> int | None:
        return seeker.fuel
