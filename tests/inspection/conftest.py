import pytest

from tests.support import write_stack


@pytest.fixture
def program(new_project):
    """Makes the project's program the given Python, with a stack for each cloud that names only its place."""

    def write(text, conventions=None):
        imports = "import pulumi\nfrom triptych import *\n"
        (new_project / "stacks/__main__.py").write_text(imports + text)
        for cloud in ("aws", "gcp", "azure"):
            write_stack(new_project, cloud, cloud=cloud, region="frankfurt", **{"aws:region": "eu-central-1"})
        if conventions is not None:
            (new_project / "policies/conventions.yaml").write_text(conventions)
        return new_project

    return write
