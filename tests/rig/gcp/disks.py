"""What Compute Engine fills in and refuses on a disk, by Google's "About Hyperdisk Balanced"."""

from tests.rig.gcp.links import invalid


def disk(_, resource):
    kind, size = resource.get("type", "pd-standard").rpartition("/")[2], int(resource["sizeGb"])
    given = [name for name in ("provisionedIops", "provisionedThroughput") if name in resource]
    if kind != "hyperdisk-balanced":
        if given:
            raise invalid(f"{given[0]} cannot be specified with disk type {kind}")
        return
    if len(given) == 1:
        raise invalid("A Hyperdisk takes both provisioned IOPS and throughput, or neither")
    iops = int(resource.setdefault("provisionedIops", str(min(500 * size, 3000 + 6 * size, 160_000))))
    usual = min(2400, 140 + size * 3 // 2) if size > 6 else 140
    throughput = int(resource.setdefault("provisionedThroughput", str(usual)))
    if not min(3000, 500 * size) <= iops <= min(500 * size, 160_000):
        raise invalid(f"A disk of {size} GB cannot have {iops} IOPS")
    if not max(140, iops // 256) <= throughput <= min(2400, iops // 4):
        raise invalid(f"A disk with {iops} IOPS cannot have a throughput of {throughput}")
