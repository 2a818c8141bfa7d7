"""A match's log keeps a doubt as its English sentence. This tells the sentence's code, by which pages translate it."""

import re
from functools import lru_cache

OTHER = "other"
# The first that is found decides. Stored logs also hold the wording of earlier releases, so these are loose.
_TELLING = {
    "glare": r"washe[sd] out",
    "dark": r"too dark",
    "blurred": r"is blurred",
    "shadow": r"A shadow",
    "too-small": r"too small",
    "too-slanted": r"too slanted",
    "order": r"order is a guess|Two moves were made",
    "which-move": r"whether this is the move",
    "whose-turn": r"went by turn order",
    "whose-pen": r"The pen is unclear",
    "turned-sheet": r"may have been turned",
    "maybe-detached": r"touches none of its own",
    "two-moves": r"two moves as one",
    "found-late": r"when it came is a guess",
    "differs": r"differs from the record",
    "no-longer-shown": r"no longer shows this move",
    "photos-differ": r"two photos disagree",
    "other-game": r"second game",
    "unclear": r"hard to make out",
    "cut-off": r"photo's edge",
    "set": r"learned set",
    "unused": r"unused tile",
    "dealt": r"but only \d+ were dealt",
    "box": r"how many tiles were dealt",
    "players": r"players but only",
    "comb": r"or leftovers|only be pushed together",
    "removal": r"too many mismatches",
    "many-mismatches": r"many mismatches",
    "edges": r"added tile",
    "face-down": r"shows no symbols",
    "bee": r"which symbol is the bee",
    "look-alike": r"much alike|told apart",
    "symbol": r"This symbol|no other symbol",
    "power": r"\bpower\b",
    "height": r"\bheight\b",
    "which-hive": r"\breserves?\b",
    "piece": r"This piece|than the box holds",
    "crooked": r"joined on|off its place",
    "maybe-tile": r"may not be a tile|tile may lie here",
    "covered": r"Something|hides this place",
    "grid": r"board ends|edges are bare",
    "one-sided": r"neighbour's stroke",
    "stroke": r"\bpen\b",
    "colour": r"colour printed",
    "signed": r"\bsigned\b",
    "owner": r"whose tile|Whole tiles cannot",
    "rings": r"\brings\b",
}
CODES = (*_TELLING, OTHER)


@lru_cache(maxsize=1024)
def code_of(sentence: str) -> str:
    return next((code for code, telling in _TELLING.items() if re.search(telling, sentence)), OTHER)
