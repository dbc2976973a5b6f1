"""What the tests of a rebuild that did not happen share."""

import re
import shlex


def remedy(errors):
    """The options of the `pulumi up` that an error asks for."""
    assert "Traceback" not in errors
    return shlex.split(re.search(r"Run: pulumi up (.+)", errors)[1])
