"""Plays whole games of Rectoggle with a simple bot, and prints its win and blunder rates.

python bot.py [GAMES]. It needs the extra `gym`.
"""

import sys

import numpy as np

from grundy.gym import RectoggleVectorEnv


def main(games: int) -> None:
    envs = RectoggleVectorEnv(min(games, 1000), max_leds=10, error_rate=0.5)
    # For each action, the LEDs that it flips.
    flips = np.zeros((len(envs.game.moves), 8, 8), np.float32)
    for flipped, (top, left, bottom, right) in zip(flips, envs.game.moves, strict=True):
        flipped[top : bottom + 1, left : right + 1] = 1

    # Each environment has its own share of the games, or else short games would count too often.
    games_left = np.bincount(np.arange(games) % envs.num_envs)
    ended = np.zeros(envs.num_envs, bool)
    wins = moves = blunders = 0
    boards, info = envs.reset(seed=1)
    while games_left.any():
        # The bot plays the legal move that leaves the fewest LEDs lit.
        gains = (2 * boards - 1).reshape(-1, 64).astype(np.float32) @ flips.reshape(-1, 64).T
        actions = ((gains + 64) * info["action_mask"]).argmax(axis=1)
        # A game that has just ended uses this step to start again.
        counted = (games_left > 0) & ~ended
        boards, rewards, ended, _, info = envs.step(actions)
        moves += int(counted.sum())
        blunders += int(info["blunder"][counted].sum())
        wins += int((rewards[counted] > 0).sum())
        games_left -= ended & counted
    print(f"{games:,} games: {wins / games:.1%} won, {blunders / moves:.1%} of moves were blunders")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
