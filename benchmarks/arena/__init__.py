"""Plays bots against each other: `python -m benchmarks.arena {doudizhu,mahjong}`."""
