"""The sizes that a phone sets. It shows a picture 310 points wide, where text needs 9 points and an icon 12."""

WIDTH = 1240  # design pixels, so four make a point
SMALLEST_TEXT = 36
SMALLEST_ICON = 48
