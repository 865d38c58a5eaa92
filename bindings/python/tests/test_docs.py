import re
from pathlib import Path

import pytest

PAGE = Path(__file__).resolve().parents[3] / "docs/python.md"


def test_the_manuals_code_runs_in_order(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names: dict[str, object] = {}
    for block in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL):
        exec(block, names)
    assert (tmp_path / "policy.onnx").exists()
