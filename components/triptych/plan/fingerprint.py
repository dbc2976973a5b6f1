"""The fingerprint that replaces a machine on purpose, and never by accident.

Changing how it is made replaces every user's machines: golden plans pin it.
"""

import json
from collections.abc import Callable

from triptych.expressions import Digest, Late, Shared, Text, digest
from triptych.plan.login import without_label
from triptych.plan.model import Subnet
from triptych.plan.templates import Template
from triptych.spec.models import GroupSpec


def fingerprint(
    name: str, group: GroupSpec, subnet: Subnet, keys: tuple[Text, ...], template: Template | None
) -> Text:
    """Covers what the user wrote and nothing that Triptych or a cloud chose: no resolved image, secret or peer."""
    source = group.user_data.source if group.user_data else ""
    written = [group.rebuild, subnet.name, group.ssh_user, template and dict(template.vars)]
    written += [name for name in ("cloud_init", "secure_boot") if getattr(group.image, name)]
    parts: list[Text] = [json.dumps(written), "\0", group.image.id, "\0", _steady(source, _same_line_endings)]
    for key in keys:
        parts += ["\0", _steady(key, without_label)]
    if all(isinstance(part, str) for part in parts):
        return digest("".join(map(str, parts)))
    return Shared(f"{name}-build", Digest(tuple(parts)))


def _steady(value: Text, normalise: Callable[[str], str]) -> Text:
    if isinstance(value, Late):
        return value.then(normalise)
    return normalise(str(value))


def _same_line_endings(text: str) -> str:
    """A checkout on Windows must not replace the machines."""
    return text.replace("\r\n", "\n")
