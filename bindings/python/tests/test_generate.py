"""The generator of declarations, on copies of the header."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


def generate(root: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "bindings.generate", "--root", str(root), *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def declare(root: Path, declaration: str) -> None:
    shutil.copytree(ROOT / "include", root / "include", dirs_exist_ok=True)
    with (root / "include/rlcore/rlcore.h").open("a") as header:
        header.write(declaration + "\n")


def test_a_changed_header_fails_the_check_until_it_is_generated(tmp_path: Path) -> None:
    declare(tmp_path, "")
    assert generate(tmp_path).returncode == generate(tmp_path, "--check").returncode == 0
    declare(tmp_path, "RLCORE_API double rlcore_new(const char *name,\n    uint64_t seed, const char *const *names);")
    stale = generate(tmp_path, "--check")
    assert stale.returncode == 1
    assert "_c.py does not match" in stale.stderr
    generate(tmp_path)
    written = (tmp_path / "bindings/python/rlcore/_c.py").read_text()
    assert 'new = declare("rlcore_new", c.c_double, c.c_char_p, c.c_uint64, c.c_void_p)' in written


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("RLCORE_API void rlcore_new(long size);", "cannot read `long size`"),
        ("RLCORE_API void rlcore_new(rlcore_allocator table);", "by value"),
        ("enum rlcore_new { A };", "cannot read `enum"),
        ("#define RLCORE_NEW(x) x", "RLCORE_NEW"),
    ],
)
def test_what_the_abi_forbids_is_refused(tmp_path: Path, declaration: str, message: str) -> None:
    declare(tmp_path, declaration)
    result = generate(tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
