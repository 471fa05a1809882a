"""The sharp measure."""

import json
from dataclasses import replace

import pytest

from wakka.play.referee import LevelAccount
from wakka.play.setup import Setup
from wakka.play.sharp import estimated_score, sharp_game
from wakka.tuning import Search


def account(fruit, caught=2, **others):
    return LevelAccount(8, 1700, 12000, 2 * fruit, 1700, 2675, caught * fruit, **{"frames": 4000} | others)


def test_the_estimate_is_blind_to_the_kind_of_fruit_but_not_to_missing_it():
    early = account(100, frames=5000)  # with the usual 2,714 for fruit, 7,089 points; a late one has 8,000
    assert estimated_score([early, account(100)], 108_000) == 49_625 + 2 * 73_000
    assert estimated_score([early, account(5000)], 108_000) == 49_625 + 2 * 73_000
    assert estimated_score([early, account(2000, caught=1)], 108_000) == 49_625 + 1.5 * 73_000
    assert estimated_score([early, account(100)], 5000) == 7089
    assert estimated_score([early, account(100, deaths=1)], 5000) == 6735


def test_it_plays_one_early_level_and_three_late_ones():
    outcome = sharp_game(Setup(agent="influence"), 1003)
    assert [each.level for each in outcome.accounts] == [3, 9, 8, 9]
    assert outcome.levels >= 3 and 60_000 < outcome.score < 200_000


def test_compare_and_tune_give_the_same_estimate_and_a_search_remembers_its_measure(cli, tmp_path):
    code, out, _ = cli("compare", "paper", "paper", "--sharp", "--games", 1, "--jobs", 1, "--json")
    compared = json.loads(out)
    assert (code, compared["difference"], compared["protocol"]["sharp"]) == (0, 0, True)
    assert compared["first"]["scores"] == [sharp_game(Setup(agent="paper"), 1000).score]
    options = ("--agent", "paper", "--trials", 1, "--games", 1, "--jobs", 1, "--rom-games", 0, "--out", tmp_path)
    report = json.loads(cli("tune", *options, "--sharp", "--json")[1])
    assert report["best_score"] == sharp_game(Setup(agent="paper", params=report["best_params"]), 1000).score
    code, _, err = cli("tune", *options)
    assert code == 2 and "differs in sharp" in err


@pytest.mark.parametrize("command", ["compare paper paper --source pixels", "tune --game arcade"])
def test_it_is_only_for_the_simulated_2600(cli, command):
    code, _, err = cli(*command.split(), "--sharp")
    assert code == 2 and "--sharp needs" in err


def test_a_search_leaves_out_the_other_platforms_parameters():
    atari, arcade = (replace(Search(), conditions=Setup(game)).plan().space.free for game in ("atari", "arcade"))
    assert "faith" in atari and "faith" not in arcade
    assert "dot_worth" in arcade and "dot_worth" not in atari
