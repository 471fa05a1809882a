"""Games that are stepped together: any number in the simulator, or one on the ROM."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..bridge.ale import ACTIONS, MAX_SEED, load_rom
from ..game.direction import NONE
from ..game.platforms import world_named
from ..game.state import Game, Phase
from ..game.world import GHOST_COUNT, World
from ..perception.arrays import ACTION_DIRECTIONS
from ..perception.reader import Reader
from ..play.teams import CLASSIC, load_team
from ..simulator.arcade.team import Team
from ..simulator.arcade.teamplay import step_against
from ..simulator.dice import chance
from ..simulator.rules import start, step
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Int8, Int64, Record, Records
from .options import Options

STICKS = np.array(ACTION_DIRECTIONS)


class Episode(Record):
    frames: Int64
    reward: Int64  # of the last step
    stick: Int8  # where it really is
    terminated: Bool
    truncated: Bool


class Batch:
    def __init__(self, options: Options, size: int) -> None:
        self.options = options
        self.worlds = world_named(options.game)
        self.games: Any = Game.zeros(size)
        self.episodes: Any = Episode.zeros(size)

    def infos(self) -> dict[str, NDArray[np.int64]]:
        columns = {"lives": self.games["lives"], "score": self.games["score"]}
        columns["episode_frame_number"] = self.episodes["frames"]
        return {name: column.astype(np.int64) for name, column in columns.items()}


class Simulated(Batch):
    def __init__(self, options: Options, size: int) -> None:
        super().__init__(options, size)
        self._team: Any = None if options.ghosts == CLASSIC else load_team(options.ghosts)
        self._teams = None if self._team is None else self._team.repeat(size)
        self.games["dice"] = np.random.default_rng().integers(2**63, size=size)

    def reset(self, chosen: NDArray[np.bool_], seeds: Sequence[int | None] = ()) -> None:
        """A game without a seed goes on with its own dice."""
        for index, seed in enumerate(seeds):
            if seed is not None and chosen[index]:
                self.games["dice"][index] = int(seed) % 2**64
        if self._teams is not None:
            self._teams[chosen] = self._team
        _start(self.games, self.episodes, self.worlds, chosen, self.options.mode or GHOST_COUNT, Game.zeros())

    def step(self, actions: NDArray[np.int64]) -> None:
        options = self.options
        rules = int(options.frameskip), float(options.repeat_action_probability), int(options.max_frames)
        _step(self.games, self.episodes, self.worlds, self._teams, actions, *rules)


class OnRom(Batch):
    def __init__(self, options: Options) -> None:
        super().__init__(options, 1)
        self._reader, self._seeds = Reader("ram"), np.random.default_rng()

    def reset(self, _chosen: NDArray[np.bool_], seeds: Sequence[int | None]) -> None:
        """A seed is ALE's own, as in `wakka play --seed`."""
        if (seed := seeds[0]) is None:
            seed = self._seeds.integers(MAX_SEED)
        else:
            self._seeds = np.random.default_rng(seed)
        self.ale = load_rom(int(seed) & MAX_SEED, self.options.repeat_action_probability, self.options.mode)
        self._reader.reset()
        self.games[:], self.episodes[:] = self._reader.follow(self.ale.getRAM()).games, Episode.zeros()

    def step(self, actions: NDArray[np.int64]) -> None:
        episode, score, limit = self.episodes[0], self.games[0].score, self.options.max_frames
        for _ in range(min(self.options.frameskip, limit - episode.frames)):
            if not self.ale.game_over():
                self.ale.act(ACTIONS[STICKS[actions[0]]])
                episode.frames += 1
        self.games[:] = self._reader.follow(self.ale.getRAM(), self.options.frameskip).games
        episode.reward = self.games[0].score - score  # ALE's own reward is wrong at 10,000 and at 1,000,000
        episode.terminated = self.ale.game_over()
        episode.truncated = not episode.terminated and episode.frames == limit


@kernel
def _start(
    games: Records[Game],
    episodes: Records[Episode],
    worlds: Records[World],
    chosen: Array,
    ghost_count: int,
    blank: Records[Game],
) -> None:
    for index in range(len(games)):
        if chosen[index]:
            blank[0].dice = games[index].dice
            games[index] = blank[0]
            start(games[index], worlds[0], ghost_count)
            episode = episodes[index]
            episode.frames, episode.reward, episode.stick = 0, 0, NONE
            episode.terminated = episode.truncated = False


@kernel
def _step(
    games: Records[Game],
    episodes: Records[Episode],
    worlds: Records[Any],
    teams: Records[Team] | None,
    actions: Array,
    frame_skip: int,
    sticky: float,
    max_frames: int,
) -> None:
    for index in range(len(games)):
        game, episode, stick = games[index], episodes[index], int(STICKS[actions[index]])
        score = game.score
        for _ in range(frame_skip):
            if _has_ended(game, episode, max_frames):
                break
            if episode.stick != stick and not chance(game, sticky):
                episode.stick = stick
            if teams is None:  # settled as it compiles
                step(game, worlds[0], episode.stick)
            else:
                step_against(game, worlds[0], teams[index], episode.stick)
            episode.frames += 1
        episode.reward, episode.terminated = game.score - score, game.phase == Phase.OVER
        episode.truncated = not episode.terminated and episode.frames == max_frames


@inlined
def _has_ended(game: Game, episode: Episode, max_frames: int) -> bool:
    return game.phase == Phase.OVER or episode.frames == max_frames
