"""What battles and campaigns share on Discord: notices, reminders, seat offers, and the commands about oneself."""
