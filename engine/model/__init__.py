"""All that is stored of a battle, the view that a side has of it, and the upgrades between formats."""
