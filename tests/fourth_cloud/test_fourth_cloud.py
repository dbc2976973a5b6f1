"""A fourth cloud works with no change to the package.

`toy/` is its driver, `pulumi_toy/` its SDK, and `register.py` the one line that adds it. That line must run before
the rest of the package is imported, so the tests in `cases.py` have a process of their own.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run_cases(marks):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "register", "-p", "no:cacheprovider", "-m", marks]
    environment = os.environ | {"PYTHONPATH": str(HERE)}
    result = subprocess.run([*command, HERE / "cases.py"], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
def test_the_toy_cloud():
    run_cases("not terraform")


@pytest.mark.terraform
def test_the_toy_cloud_with_opentofu():
    run_cases("terraform")
