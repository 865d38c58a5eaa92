"""Deep reinforcement learning in a small C library.

`rlcore.gym` joins it to Gymnasium and `rlcore.pettingzoo` to PettingZoo, `rlcore.minari` reads datasets and
`rlcore.onnx` exports policies. Each needs the extra of its name.
"""

from . import _c
from .agent import Agent
from .config import Config, Setting, algorithms
from .env import Env, Step, environments
from .errors import ArgumentError, Error, FormatError, NumericError, OrderError, OutOfMemoryError, SystemCallError
from .log import Log
from .policy import Policy
from .recording import Episode, Recording
from .snapshot import Snapshot
from .spaces import Spaces
from .trainer import Trainer, presets

__version__: str = _c.version().decode()

__all__ = [
    "Agent",
    "ArgumentError",
    "Config",
    "Env",
    "Episode",
    "Error",
    "FormatError",
    "Log",
    "NumericError",
    "OrderError",
    "OutOfMemoryError",
    "Policy",
    "Recording",
    "Setting",
    "Snapshot",
    "Spaces",
    "Step",
    "SystemCallError",
    "Trainer",
    "algorithms",
    "environments",
    "presets",
]
