"""Ships that are kept from one battle to the next, by a campaign or a party."""
