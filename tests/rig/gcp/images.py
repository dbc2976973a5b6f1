"""Every family exists in every project, and points to a dated image."""

import re
from datetime import date, timedelta

from tests.rig.gcp.links import link_to, not_found

# The provider matches an image to its family by name, so the names must be like the real ones.
_STEMS = {
    "ubuntu-2204-lts": "ubuntu-2204-jammy",
    "ubuntu-2404-lts": "ubuntu-2404-noble",
    "ubuntu-2604-lts": "ubuntu-2604-resolute",
    "debian-12": "debian-12-bookworm",
    "debian-13": "debian-13-trixie",
}


class Images:
    def __init__(self):
        self._newest = date(2026, 6, 1)

    def publish(self):
        self._newest += timedelta(days=1)

    def get(self, path):
        folder, name = path.split("/images/")
        if name.startswith("family/"):
            stem = re.sub("|".join(_STEMS), lambda family: _STEMS[family[0]], name.removeprefix("family/"))
            name = f"{stem}-v{self._newest:%Y%m%d}"
        elif not re.search(r"-v\d+$", name):
            raise not_found(path)  # the provider then tries it as a family
        return {"name": name, "selfLink": link_to(f"{folder}/images/{name}"), "status": "READY"}
