"""What ships and fleets do between battles: travel, supply, yards, stances and sightings."""
