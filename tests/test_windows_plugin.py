"""The plugin that skips Unix's tests on Windows, tried on a Python that is made to lack the same things."""

import shutil
import subprocess
import sys

from tests.support import windows

FILES = {
    "tests/conftest.py": """
import os, sys
sys.modules["resource"] = None
os.__dict__.pop("mkfifo", None)
pytest_plugins = ["tests.support.windows"]""",
    "tests/test_import.py": "import resource",
    "tests/test_calls.py": """
import os, pytest
@pytest.fixture
def pipe(): os.mkfifo("pipe")
def test_in_a_fixture(pipe): pass
def test_in_the_test(): os.mkfifo("pipe")
def test_a_typing_error(): os.mkfiffo("pipe")
def test_in_the_product(): import product
def test_fine(): pass""",
    "product.py": "import resource",
}


def test_only_the_tests_own_need_of_unix_is_excused(tmp_path):
    (tmp_path / "tests" / "support").mkdir(parents=True)
    shutil.copy(windows.__file__, tmp_path / "tests" / "support")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", "-rsf", "--tb=no", "-p", "no:hypothesispytest", "tests"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 1 passed, 3 skipped" in said
    for text in ("needs resource,", "needs os.mkfifo,", "::test_a_typing_error", "::test_in_the_product"):
        assert text in said
