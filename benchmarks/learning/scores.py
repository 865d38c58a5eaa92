#!/usr/bin/env python3
"""Prints the table of scores that its first argument names, or the presets', and fails if a mark is missed."""

import sys

import crowds
import entities
import games
import gym_tasks
import hold
import matches
import minatar_games
import presets
import solved
import teaching

TABLES = {
    "games": games.main,
    "hold": hold.main,
    "crowds": crowds.main,
    "gym": gym_tasks.main,
    "teaching": teaching.main,
    "matches": matches.main,
    "entities": entities.main,
    "solved": solved.main,
    "minatar": minatar_games.main,
}


def main(options: list[str]) -> bool:
    if not options:
        presets_met = presets.main([])
        print()
        return games.main([]) and presets_met
    if options[0] in TABLES:
        return TABLES[options[0]](options[1:])
    return presets.main(options)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
