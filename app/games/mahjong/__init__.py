"""Mahjong (麻将) by the 推倒胡 rules."""

from app.games.actions import Pass, PassAction
from app.games.mahjong import bot, messages
from app.games.mahjong.analysis import ANALYSIS
from app.games.mahjong.round import Round, start
from app.games.mahjong.scoring import SEATS
from app.games.mahjong.tiles import ALL_TILES, read_wall
from app.games.protocol import Game

GAME = Game(
    name="mahjong",
    other_names=("麻将", "麻將", "麻雀", "majiang", "mahjongg", "mj"),
    seats=SEATS,
    cards=ALL_TILES,
    read_deck=read_wall,
    start=start,
    bot=bot.choose,
    rules_type=messages.MahjongRules,
    round_type=Round,
    view_type=messages.MahjongRound,
    details_type=messages.MahjongResult,
    action_types=(messages.DiscardAction, messages.PengAction, messages.GangAction, messages.HuAction, PassAction),
    option_types=(messages.Discard, messages.Peng, messages.Gang, messages.Hu, Pass),
    lookups=(ANALYSIS,),
)
