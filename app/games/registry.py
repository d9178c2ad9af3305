"""The games on offer, and the wire unions made of their shapes."""

from typing import TYPE_CHECKING, Annotated, Literal, Union

from app.games import doudizhu, mahjong
from app.games.actions import Action, Option
from app.wire import Input, Shape, one_of, spelt, tag_spelt

GAMES = {game.name: game for game in (doudizhu.GAME, mahjong.GAME)}

GAME_SPELLINGS = {other: game.name for game in GAMES.values() for other in (game.name, *game.other_names)}
_options = dict.fromkeys(option for game in GAMES.values() for option in game.option_types)
_actions = dict.fromkeys(action for game in GAMES.values() for action in game.action_types)

if TYPE_CHECKING:
    GameName = str
    AnyOption = Option
    AnyAction = Action
    AnyRules = Input
    AnyRoundView = Shape
    AnyDetails = Shape
else:
    GameName = Annotated[Literal[tuple(GAMES)], spelt(**GAME_SPELLINGS)]
    AnyOption = one_of("Option", "type", _options)
    AnyAction = Annotated[one_of("Action", "type", _actions), tag_spelt("type", *(o.type for o in _options))]
    AnyRules = Union[tuple(game.rules_type for game in GAMES.values())]  # noqa: UP007
    AnyRoundView = one_of("Round", "game", (game.view_type for game in GAMES.values()))
    AnyDetails = one_of("Result", "game", (game.details_type for game in GAMES.values()))
