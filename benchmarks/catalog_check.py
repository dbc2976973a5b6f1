"""Check the catalog and its prices against public price lists: python benchmarks/catalog_check.py FOLDER

FOLDER holds five CSV files with header rows. They are extracts of the sources in docs/checks.md, and are not in
this repository:

  aws.csv, gcp.csv, azure.csv  machine_type, vcpus, memory_gib, arch, gpu_count, region, usd_hour, zones
  regions.csv                  cloud, region, zones, note
  more_prices.csv              cloud, region, machine_type, usd_hour

`arch` is x86_64 or arm64, and `zones` holds suffixes with spaces between them. An empty price or list of zones is
unknown. A region whose note has "list not in source" is not held to its zones. The prices in more_prices.csv are
compared, but take no part in the choice of type.

Only the catalog's public answers are used: what is burstable, offered or cheapest is worked out again here.

It tries 397 sizes on both architectures in every region, for each zone alone, the first three and all zones. It
holds 2,714 GPU choices to their size and zones too, but their prices, and choices with `localSsd`, are not
compared. The prices cover 16 AWS, all 42 GCP and 19 Azure regions. On AWS, those of `us-east-1` stand in for every
region. The extract of GCP's zones and the catalog come from one transcription of Google's page, so this checks the
choice, and not that transcription. GCP's sizes without a name may cost up to 1.6 times the cheapest fit, a bound
that was set from this measurement.
"""

import argparse
import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from price_check import check_prices

from triptych import catalog
from triptych.core.driver import CLOUDS, Cloud
from triptych.core.errors import Refusal

BOUND = 1.2
# GCP's lists were frozen before the zones of its newer series were known. This is the worst that was measured,
# rounded up: it catches a regression, and is no aim.
FROZEN_BOUND = 1.6
TYPE_COLUMNS = "machine_type vcpus memory_gib arch gpu_count region usd_hour zones"
COLUMNS = {f"{cloud}.csv": TYPE_COLUMNS for cloud in CLOUDS} | {
    "regions.csv": "cloud region zones note",
    "more_prices.csv": "cloud region machine_type usd_hour",
}
VCPUS = (1, 2, 3, 4, 6, 8, 12, 16, 20, 22, 24, 30, 32, 36, 44, 48, 56, 60, 64, 72, 80, 96, 112, 128, 176, 192)
GIB_A_VCPU = (0.5, 0.9, 1, 1.5, 2, 3, 3.75, 4, 5, 6, 6.5, 7, 8, 12, 16)
NAMED = {"micro": (0, 1), "small": (0, 2), "medium": (0, 4), "large": (2, 8), "xlarge": (4, 16)}
NAMED |= {"2xlarge": (8, 32), "4xlarge": (16, 64)}
SIZES = NAMED | {f"{n}cpu-{n * each:g}gb": (n, round(n * each, 2)) for n in VCPUS for each in GIB_A_VCPU}
ARCHES: dict[str, catalog.Arch] = {"x86_64": "amd64", "arm64": "arm64"}
BURSTABLE = re.compile(r"t\d[ag]?\.|e2-(micro|small|medium)|Standard_B")
RETIRING = re.compile(r"Standard_(F\d+s_v2|.*_v3)")  # closed to new subscriptions since July 2026


@dataclass(frozen=True)
class Row:
    name: str
    vcpus: float
    memory_gib: float
    arch: catalog.Arch
    burstable: bool
    price: float | None
    zones: frozenset[str]  # empty if unknown


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    worst: dict[str, tuple[float, str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def count(self, outcome: str, case: str, ratio: float = 0) -> None:
        self.outcomes[outcome] += 1
        self.worst[outcome] = max(self.worst.get(outcome, (0, "")), (ratio, case))


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def missing_from(folder: Path) -> Iterator[str]:
    """The files and columns that the folder lacks."""
    for name, columns in COLUMNS.items():
        if not (folder / name).is_file():
            yield f"{name} (columns: {columns})"
            continue
        found = next(iter(read_csv(folder / name)), {})
        yield from (f"the column {each} of {name}" for each in columns.split() if each not in found)


def read_rows(folder: Path, cloud: Cloud) -> dict[str, list[Row]]:
    lines = [line for line in read_csv(folder / f"{cloud}.csv") if line["gpu_count"] == "0"]
    # AWS prices are complete only in us-east-1, so they stand in for every region.
    virginia = {line["machine_type"]: line["usd_hour"] for line in lines if line["region"] == "us-east-1"}
    rows = defaultdict(list)
    for line in lines:
        name = line["machine_type"]
        price = virginia.get(name, line["usd_hour"])
        # The list calls the two zones of us-west-1 a and b; the account behind regions.csv, b and c.
        zones = "b c" if (line["region"], line["zones"]) == ("us-west-1", "a b") else line["zones"]
        row = Row(
            name,
            float(line["vcpus"]),
            float(line["memory_gib"]),
            ARCHES[line["arch"]],
            bool(BURSTABLE.match(name)),
            float(price) if price else None,
            frozenset(zones.split()),
        )
        rows[line["region"]].append(row)
    return rows


def check_regions(folder: Path, cloud: Cloud) -> Iterator[str]:
    for line in read_csv(folder / "regions.csv"):
        if line["cloud"] == cloud:
            ours = [zone.name[-1] for zone in catalog.find_region(cloud, line["region"]).zones]
            if ours != line["zones"].split()[:4] and "list not in source" not in line["note"]:
                yield f"{line['region']}: zones {ours}, not {line['zones']}"


def check_types(cloud: Cloud, rows: list[Row]) -> Iterator[str]:
    for row in {row.name: row for row in rows}.values():
        ours = catalog.find_type(cloud, row.name)
        shared_core = row.burstable and cloud == "gcp"  # the list gives its sustained share of a vCPU
        theirs = (2 if shared_core else row.vcpus, row.memory_gib, row.arch, row.burstable)
        if ours is None or (ours.vcpus, ours.memory_gib, ours.arch, ours.burstable) != theirs:
            yield f"{row.name}: {ours}, not {theirs}"


def check_gpus(cloud: Cloud, lines: list[dict[str, str]], tally: Tally) -> None:
    """Each GPU type has the list's shape, and asking for that shape gives no less, in a zone that has it."""
    zones_of = {(line["region"], line["machine_type"]): line["zones"].split() for line in lines}
    for line in lines:
        name, region = line["machine_type"], catalog.find_region(cloud, line["region"])
        vcpus, gib, gpus = int(line["vcpus"]), float(line["memory_gib"]), ceil(float(line["gpu_count"] or 1))
        ours = catalog.find_type(cloud, name)
        if not (ours and ours.gpu and (ours.vcpus, ours.memory_gib, ours.gpus) == (vcpus, gib, gpus)):
            tally.faults.append(f"{name}: {ours}, not {vcpus} vCPUs, {gib} GiB and {gpus} GPUs")
            continue
        for zone in region.zones:
            case = f"{zone.name} as {name}"
            try:
                size = f"{vcpus}cpu-{gib:g}gb"
                chosen = catalog.choose_type(region, size, ours.arch, (zone,), gpu=(ours.gpu, gpus))
            except Refusal:
                tally.count("with a GPU: refused", case)
                continue
            listed = zones_of.get((region.name, chosen.name))
            # On AWS, letters differ where a zone has an id.
            lacks = listed is None or (cloud != "azure" and not zone.id and zone.name[-1] not in listed)
            if lacks or chosen.vcpus < vcpus or chosen.memory_gib < gib or chosen.gpus < gpus:
                tally.faults.append(f"{case}: {chosen.name} is too small, or not offered there")
            else:
                tally.count("with a GPU: large enough", case)


def check_sizes(
    region: catalog.Region, zones: tuple[catalog.Zone, ...], arch: catalog.Arch, rows: list[Row], tally: Tally
) -> None:
    suffixes = {zone.name[-1] for zone in zones}
    possible = {
        row.name: row for row in rows if row.arch == arch and (not row.zones or suffixes <= row.zones)
    }
    by_price = sorted(
        (row for row in possible.values() if row.price and not row.burstable), key=lambda row: row.price or 0
    )
    for size, (vcpus, memory_gib) in SIZES.items():
        case = f"{region.name} {''.join(sorted(suffixes))} {arch} {size}"
        fits = [row for row in by_price if row.vcpus >= vcpus and row.memory_gib >= memory_gib]
        listed = [row for row in fits if row.zones]
        try:
            machine = catalog.choose_type(region, size, arch, zones)
        except Refusal:
            if listed or (fits and region.cloud == "azure"):
                tally.faults.append(f"{case}: refused, but {fits[0].name} fits")
            reason = "no fit has zone data" if fits else "nothing fits" if rows else "region has no prices"
            tally.count(f"refused; {reason}", case)
            continue
        case += f" -> {machine.name}"
        chosen = possible.get(machine.name)
        if machine.vcpus < vcpus or machine.memory_gib < memory_gib or machine.arch != arch:
            tally.faults.append(f"{case}: not what was asked")
        elif machine.burstable != (not vcpus and any(row.burstable for row in possible.values())) and rows:
            tally.faults.append(f"{case}: burstable is {machine.burstable}")
        elif not rows:
            tally.count("large enough; region has no prices", case)
        elif chosen is None:
            tally.faults.append(f"{case}: not offered there")
        elif listed and not chosen.zones:
            tally.faults.append(f"{case}: {listed[0].name} is known to be there")
        else:
            allowed = FROZEN_BOUND if region.cloud == "gcp" and size not in NAMED else BOUND
            check_price(case, chosen, fits, allowed, tally)


def check_price(case: str, chosen: Row, fits: list[Row], allowed: float, tally: Tally) -> None:
    if chosen.price is None:
        tally.count("large enough; type has no price", case)
        return

    def ratio_to(row: Row) -> float:
        return (chosen.price or 0) / (row.price or 0)

    case += f" against {fits[0].name}"
    ratio = ratio_to(fits[0])
    if ratio <= BOUND:
        tally.count("within the bound", case, ratio)
    elif ratio <= allowed:
        tally.count("over, because the lists are frozen", case, ratio)
    elif ratio_to(next(row for row in fits if not RETIRING.match(row.name))) <= BOUND:
        tally.count("over, only against retiring types", case, ratio)
    elif chosen.burstable:
        tally.count("over, because the size must be burstable", case, ratio)
    else:
        tally.faults.append(f"{case}: {ratio:.3f} times its price")


def check_cloud(folder: Path, cloud: Cloud) -> Tally:
    rows = read_rows(folder, cloud)
    tally = Tally()
    tally.faults += check_regions(folder, cloud)
    tally.faults += check_types(cloud, [row for regional in rows.values() for row in regional])
    check_gpus(cloud, [line for line in read_csv(folder / f"{cloud}.csv") if line["gpu_count"] != "0"], tally)
    for region in catalog.list_regions(cloud):
        for zones in dict.fromkeys([region.zones[:3], region.zones, *((zone,) for zone in region.zones)]):
            for arch in ARCHES.values():
                check_sizes(region, zones, arch, rows.get(region.name, []), tally)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if missing := list(missing_from(folder)):
        parser.error(f"{folder} lacks {', '.join(missing)}. See --help.")
    print(f"{len(SIZES)} sizes, both architectures, every region; each zone alone, the first three, and all")
    failed = False
    for cloud in CLOUDS:
        tally = check_cloud(folder, cloud)
        print(f"\n{cloud}: {tally.outcomes.total():,} cases, {len(tally.faults):,} faults")
        for outcome, count in tally.outcomes.most_common():
            ratio, case = tally.worst[outcome]
            print(f"{count:>8,}  {outcome}" + (f"\n{'':10}worst {ratio:.3f}: {case}" if ratio else ""))
        lines = [line for line in read_csv(folder / f"{cloud}.csv") if line["usd_hour"]]
        lines += [line for line in read_csv(folder / "more_prices.csv") if line["cloud"] == cloud]
        prices = {(line["region"], line["machine_type"]): float(line["usd_hour"]) for line in lines}
        tally.faults += check_prices(cloud, prices)
        for fault in tally.faults:
            print(f"   FAULT  {fault}")
        failed |= bool(tally.faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
