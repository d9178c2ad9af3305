"""Doudizhu as tables know it."""

from app.games.actions import Pass, PassAction
from app.games.doudizhu import messages
from app.games.doudizhu.bot import choose
from app.games.doudizhu.cards import CARD_IDS, DOUDIZHU_PLAYER_COUNT
from app.games.doudizhu.lookups import LOOKUPS
from app.games.doudizhu.plays import Play
from app.games.doudizhu.reading import read_deck
from app.games.doudizhu.round import DoudizhuState
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Game

GAME = Game(
    name="doudizhu",
    other_names=("斗地主", "鬥地主", "ddz"),
    seats=DOUDIZHU_PLAYER_COUNT,
    cards=CARD_IDS,
    read_deck=read_deck,
    start=DoudizhuState.start,
    bot=choose,
    rules_type=messages.DoudizhuRules,
    round_type=DoudizhuState,
    view_type=DoudizhuRound,
    details_type=messages.DoudizhuResult,
    action_types=(
        messages.BidAction,
        messages.CallAction,
        messages.RobAction,
        messages.DoubleAction,
        messages.PlayAction,
        PassAction,
    ),
    option_types=(messages.Bid, messages.Call, messages.Rob, messages.Double, Play, Pass),
    event_types=(messages.LandlordEvent,),
    lookups=LOOKUPS,
)
