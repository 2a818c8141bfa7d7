"""What the box holds. A kind is a colour and an insect, such as "wA"; a piece may add a number, as in "wA2"."""

COLOURS = {"w": "white", "b": "black"}
INSECTS = {
    "Q": "queen",
    "S": "spider",
    "B": "beetle",
    "G": "grasshopper",
    "A": "ant",
    "M": "mosquito",
    "L": "ladybug",
    "P": "pillbug",
}
IN_BOX = {"Q": 1, "S": 2, "B": 2, "G": 3, "A": 3, "M": 1, "L": 1, "P": 1}  # for each colour
EXPANSIONS = "MLP"
CLIMBERS = "BM"
QUEEN_DUE_BY = 4
KINDS = tuple(colour + insect for colour in COLOURS for insect in INSECTS)
UNKNOWN = "??"  # a piece under a stack


def describe(piece: str) -> str:
    return f"{COLOURS[piece[0]]} {INSECTS[piece[1]]}"


def rival(colour: str) -> str:
    return "b" if colour == "w" else "w"


def insects_in(expansions: str) -> list[str]:
    return [insect for insect in INSECTS if insect not in EXPANSIONS or insect in expansions]


def numbered(kind: str) -> list[str]:
    """The pieces of a kind, in the order that they enter play."""
    count = IN_BOX[kind[1]]
    return [kind] if count == 1 else [f"{kind}{number + 1}" for number in range(count)]
