"""Disk encryption sets, each of which stands for a key in a vault.

An id holds no region, so a set in another region shows only when the first disk fails to be created.
"""

from triptych.clouds.azure.keys import id_format
from triptych.plan.groups.disk_key import DiskKeyDriver

DISK_KEY = DiskKeyDriver(
    id=id_format("disk encryption set", "Microsoft.Compute/diskEncryptionSets"),
    region_of=lambda _: None,
    volume_path="encryption.diskEncryptionSetId",
    normalize=str.lower,
)
