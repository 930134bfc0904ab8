"""The computer captains: a side's view in, a sheet of orders out."""
