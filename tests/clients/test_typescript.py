import re
import shutil

from tests.clients.played import GAMES, assert_reports_a_game
from tests.support.node import PROJECT, run

# Each line after a directive must fail to compile, or tsc reports the directive as unused.
TYPE_CHECKS = """
import type { Action, Event, Option, TableSetup, TableView, WaitEvent } from "./client/index.js";

export const everyOptionIsAnAction = (option: Option): Action => ({ ...option, hintId: 1 });
export const roundsNarrowByGame = ({ round }: TableView) => (round?.game === "mahjong" ? round.wallCount : round?.bid);
export const absentIsNotNull = (wait: WaitEvent): number | undefined => wait.seat;
export const shownRulesAreWhole = ({ round }: TableView): boolean => round?.game === "doudizhu" && round.rules.doubling;
// @ts-expect-error
export const noHintId: Action = { type: "pass" };
// @ts-expect-error
export const fieldOfAnotherAction: Action = { type: "pass", hintId: 1, tile: "5m" };
// @ts-expect-error
export const rulesOfAnotherGame: TableSetup = { game: "mahjong", rules: { doubling: true } };
// @ts-expect-error
export const fieldOfAnotherEvent = (event: Event) => event.type === "wait" && event.options;
"""


def test_the_generator_gives_no_warning(typescript):
    assert "Done" in typescript.generator_output
    assert not re.search("warn|error|deprecat|skip", typescript.generator_output, re.IGNORECASE)


def test_the_types_are_exact_and_the_example_plays_both_games(typescript, server, api):
    shutil.copy(PROJECT.parents[1] / "examples/generated.ts", typescript.folder)
    (typescript.folder / "checks.ts").write_text(TYPE_CHECKS)
    typescript.tsc("--strict", "--project", ".")
    for game in GAMES:
        assert_reports_a_game(api, game, run("node", "out/generated.js", server.url, game, cwd=typescript.folder))
