"""Writes reference.md from the models that validate a description: `python docs/make_reference.py`."""

from pathlib import Path

from triptych.spec import models

SECTIONS = {
    "Top level": models.Spec,
    "`network`": models.NetworkSpec,
    "`network.subnets.NAME`": models.SubnetSpec,
    "`instances.NAME` and `defaults`": models.GroupSpec,
    "`instances.NAME.image`": models.ImageSpec,
    "`instances.NAME.disk`": models.DiskSpec,
    "`instances.NAME.volumes.NAME`": models.VolumeSpec,
}
INTRODUCTION = """\
# Reference

Every field of a stack file or blueprint. [Blueprints](blueprints.md) explains how they combine. In Python the
same fields are keyword arguments in snake case. Any value may be per cloud, and any group, subnet or volume takes
`enabled: false`.

<!-- Written by make_reference.py. Edit components/triptych/spec/models.py instead. -->
"""


def default(field):
    if field.is_required():
        return "required"
    return "" if field.default in (None, {}, []) else f"`{str(field.default).lower()}`"


def page():
    tables = [
        f"## {title}\n\n| Field | Default | Meaning |\n|---|---|---|\n"
        + "".join(f"| `{f.alias}` | {default(f)} | {f.description} |\n" for f in model.model_fields.values())
        for title, model in SECTIONS.items()
    ]
    return "\n".join([INTRODUCTION, *tables])


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(page())
