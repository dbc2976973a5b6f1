"""The toy cloud can make every edit of a deployed machine that the other clouds can."""

from triptych.changes.machines import EditDriver

EDITS = EditDriver(
    resizes_spot_machines=True,
    removes_identity=True,
    address_refusals=lambda edit: (),
    volume_refusals=lambda edit, volume: (),
    in_place_refusals=lambda edit: (),
)
