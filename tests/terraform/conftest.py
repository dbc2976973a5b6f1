import pytest

from tests.rig import clouds, tools


@pytest.fixture(scope="session", autouse=True)
def installed_tools():
    tools.install()


@pytest.fixture(params=clouds.CLOUDS)
def cloud(request):
    """Each cloud in turn, empty. `cloud.name` says which."""
    return request.getfixturevalue(request.param)


def _fresh(name):
    @pytest.fixture(name=name)
    def server():
        with clouds.cloud(name) as running:
            yield running

    return server


aws, gcp, azure = _fresh("aws"), _fresh("gcp"), _fresh("azure")
