"""The pytest plugin, which installing Triptych registers."""

import pytest

from triptych.testing import Mocks


@pytest.fixture
def triptych_mocks() -> Mocks:
    """Runs Pulumi programs against mocks: `triptych_mocks.run(program, config={...})`."""
    return Mocks()
