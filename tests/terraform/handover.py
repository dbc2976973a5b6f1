"""The sandbox's cloud and the loopback servers are separate stores. This joins them."""

import re
from contextlib import contextmanager

from tests.terraform.evidence import address_of

# Settings that only Terraform's state holds. The GCP provider imports labels as not its own.
UPDATED_IN_STATE = {
    "aws": {"stop_instance_before_detaching"},
    "gcp": {"allow_stopping_for_update", "labels", "terraform_labels"},
    "azure": set(),
}


@contextmanager
def as_the_server_knows_them(imports, resources, applied):
    """Most ids come from names, and so agree. The server's take the place of those that are random."""
    exported = imports.read_text()
    ids = {
        each["id"]: applied.instances[address_of(each, applied)]["attributes"]["id"]
        for each in resources
        if each["type"].startswith("aws:") or each["type"].endswith(":RoleAssignment")
    }
    if ids:
        pattern = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
        imports.write_text(re.sub(pattern, lambda found: ids[found[0]], exported))
    yield
    imports.write_text(exported)
