"""Where the project's pages are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "docs/api.md"


def written_pages() -> list[Path]:
    """Every page but the API reference, which is generated whole."""
    pages = [*ROOT.glob("README.md"), *(ROOT / "examples").glob("*.md"), *(ROOT / "docs").rglob("*.md")]
    return sorted(page for page in pages if page != REFERENCE)
