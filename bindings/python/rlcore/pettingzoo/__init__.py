"""Self-play on PettingZoo's turn-based (AEC) and parallel environments."""

from .evaluation import evaluate
from .player import Player
from .training import make_agent, train

__all__ = ["Player", "evaluate", "make_agent", "train"]
