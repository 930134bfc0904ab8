"""What happens in each step of a turn: combat, movement, seekers, sensors, power and endings."""
