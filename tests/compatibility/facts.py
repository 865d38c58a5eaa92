"""What the parts of the check share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A name without a colon, and facts about it without spaces.
Line = tuple[str, list[str]]
