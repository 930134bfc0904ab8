"""The order sheet: its language, its checks, and which orders are in force."""
