"""The everyday names of colours, each with a colour to draw it in."""

NAMED = {
    "red": (215, 40, 40),
    "orange": (240, 135, 30),
    "yellow": (240, 215, 45),
    "green": (50, 160, 65),
    "cyan": (40, 185, 190),
    "blue": (45, 100, 215),
    "purple": (140, 60, 185),
    "pink": (240, 110, 180),
    "brown": (115, 70, 35),
    "black": (25, 25, 25),
    "grey": (135, 135, 135),
    "white": (245, 245, 245),
}
