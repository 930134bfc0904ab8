"""From a meeting of fleets to its battle, and back again."""
