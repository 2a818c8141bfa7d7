"""An engine that speaks the Universal Hive Protocol. It referees; its play is only legal, not strong."""

from collections.abc import Callable
from dataclasses import replace

from hivesight_rules.hive import notation
from hivesight_rules.hive.advice import best_move
from hivesight_rules.hive.game import HiveGame, IllegalMoveError, Variant
from hivesight_rules.hive.notation import NotationError
from hivesight_rules.hive.position import Status
from hivesight_rules.violation import Violation

_OPTIONS = {"QueenMayOpen": "queen_may_open", "RepetitionDraws": "repetition_draws"}
_DEEPEST_PERFT = 6  # one more takes hours


class Engine:
    def __init__(self, name: str) -> None:
        self._name, self._variant = name, Variant(queen_may_open=False)
        self._game = HiveGame(self._variant)
        self._spelled: list[str] = []  # each move as it was given, since viewers compare game strings as text

    def answer(self, line: str) -> list[str]:
        """The lines of the reply, of which the last is always "ok"."""
        command, argument = [*line.split(maxsplit=1), "", ""][:2]
        commands: dict[str, Callable[[str], str]] = {
            "info": lambda _: f"id {self._name}\nMosquito;Ladybug;Pillbug",
            "newgame": self._new_game,
            "play": self._play,
            "pass": lambda _: self._play("pass"),
            "undo": self._undo,
            "validmoves": lambda _: ";".join(
                notation.write_move(self._game, move) for move in self._game.legal_moves()
            ),
            "bestmove": self._best_move,
            "options": self._options,
            "perft": lambda depth: str(self._game.perft(_count(depth, "perft", 0, _DEEPEST_PERFT))),
        }
        try:
            if command.lower() not in commands:
                raise NotationError(f"Unknown command {command[:40]!r}. Use one of: {', '.join(commands)}.")
            reply = commands[command.lower()](argument.strip())
        except IllegalMoveError as error:
            reply = f"{'err' if command.lower() == 'newgame' else 'invalidmove'} {error}"
        except NotationError as error:
            reply = f"{'invalidmove' if command.lower() == 'play' else 'err'} {error}"
        return [*reply.split("\n"), "ok"]

    def _game_string(self) -> str:
        return ";".join([notation.write_heading(self._game), *self._spelled])

    def _new_game(self, text: str) -> str:
        self._game = notation.read_game(text, self._variant)
        self._spelled = [notation.tidy(move) for move in notation.split_game(text)[2]]
        return self._game_string()

    def _play(self, text: str) -> str:
        move = notation.read_move(self._game, text)
        if not self._game.objection(move) and notation.climbs_sideways(self._game, text):
            message = f"A climb is written as '{notation.write_move(self._game, move)}'."
            raise IllegalMoveError(Violation("no-place", (), message))
        self._game.play(move)
        self._spelled.append(notation.tidy(text))
        return self._game_string()

    def _undo(self, count: str) -> str:
        if not self._spelled:
            raise NotationError("There is no move to undo.")
        for _ in range(_count(count or "1", "undo", 1, len(self._spelled))):
            self._game.undo()
            self._spelled.pop()
        return self._game_string()

    def _best_move(self, _: str) -> str:
        if self._game.status is not Status.IN_PROGRESS:
            raise NotationError("The game is over.")
        return notation.write_move(self._game, best_move(self._game))

    def _options(self, text: str) -> str:
        names = {name.lower(): name for name in _OPTIONS}
        match text.lower().split():
            case []:
                asked = list(_OPTIONS)
            case ["get", name] if name in names:
                asked = [names[name]]
            case ["set", name, "true" | "false" as value] if name in names:
                asked, change = [names[name]], {_OPTIONS[names[name]]: value == "true"}
                self._variant = replace(self._variant, **change)  # type: ignore[arg-type]
                self._game.variant = replace(self._game.variant, **change)  # type: ignore[arg-type]
            case _:
                raise NotationError(f"The options are {' and '.join(_OPTIONS)}, each True or False.")
        return "\n".join(f"{name};bool;{getattr(self._variant, _OPTIONS[name])};False" for name in asked)


def _count(text: str, command: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 9 and least <= int(text) <= most):
        raise NotationError(f"'{command}' takes a number from {least} to {most}.")
    return int(text)
