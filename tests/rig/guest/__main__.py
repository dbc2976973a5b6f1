"""Installs what the guest needs, and builds its image: `python -m tests.rig.guest`."""

import sys
from subprocess import CalledProcessError

from tests.rig.guest import image

try:
    image.install_packages()
    image.build()
except image.UnavailableError as error:
    sys.exit(f"{error}\nThe other long runs need no guest: pytest -m real --ignore tests/real/guest")
except CalledProcessError as error:
    sys.exit(f"The guest could not be made, for the reason above. {error}")
