"""What can keep a game from being followed, and why. Pages translate both by their codes."""

from typing import NamedTuple

from hivesight_rules.games import GAMES

TROUBLES = {
    "lost": "The game is not in view, or no longer looks as it did. Check the camera and the light.",
    "missing": "A tile has left the board.",
    "muddle": "More has changed on the table than can be followed. Put it back, or start the game anew.",
    "differs": "The table differs from the record. Check the last moves, and push the tiles together.",
    "unfollowed": "The table keeps changing, but no move has been understood. Check the game, its mode and the camera.",
    "no-game": "No move was seen. Check the game, its mode and the camera.",
    "wrong-game": "Another game is on the table.",
    "wrong-mode": "All players seem to build one comb. If this is One Big Honeycomb, follow it in the mode 'big'.",
    "seats": "The hands do not come from the seats that the turns call for. Check the number of players.",
    "damaged": "A stretch of the video is damaged and was skipped. Check the moves around it.",
    "behind": "This computer fell behind, and skipped a stretch of the stream. Check the moves around it.",
    "cut-short": "The video ends early, so the last moves may be missing.",
}
CAUSES = {
    "dark": "The picture is too dark: add light.",
    "glare": "The picture is burnt out: lower the exposure, or move the lamp to the side.",
    "focus": "The picture is out of focus: turn autofocus off, and focus on the table.",
    "covered": "The picture has faded: see whether something covers the lens.",
    "shaking": "The picture shakes: fix the camera to something other than the table.",
    "flicker": "The picture flickers: set the camera to 50 Hz, or to 60 Hz in the Americas.",
    "small": "The tiles are small in the picture: move the camera closer, or raise its resolution.",
} | {name: f"It looks like {game.title}: follow the game '{name}'." for name, game in GAMES.items()}
# Why the end of a game is not `sure`, beside the troubles.
MISGIVINGS = {
    "doubts": "Some moves are in doubt.",
    "illegal": "A move that is not legal still stands, so it may have been misread.",
    "joined": "The game had begun before the video did.",
    "unseen": "The table was not seen clearly after its last change.",
}


class Alert(NamedTuple):
    code: str  # a key of `TROUBLES`
    cause: str | None = None  # a key of `CAUSES`

    @property
    def message(self) -> str:
        return TROUBLES[self.code] + (f" {CAUSES[self.cause]}" if self.cause else "")
