import pytest

from tests.rig import clouds


@pytest.fixture(params=["aws", "gcp"])
def cloud(request):
    return request.param


@pytest.fixture
def server(cloud):
    with clouds.cloud(cloud) as running:
        yield running
