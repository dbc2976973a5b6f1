"""Commands on ten times the input, where the work once grew faster than the job.

The target is for the whole command. Start-up could hide such growth, so the ratio is also given net of the same
command on the least input. That figure is rough where the smaller run is little more than start-up.
"""

import json
from ipaddress import ip_address

import yaml
from harness import CHECK, EXPORT, TRIPTYCH, heading, row, side_by_side, verdict
from workloads import CLOUDS, ROOMY_NETWORK, stack_file, with_room_to_grow

MOST = 10
CHECK_PLAN = [TRIPTYCH, "check", "--plan", "plan.json"]


def template(cloud, machines):
    user_data = {"template": "boot.sh"}
    groups = {"db": {"count": machines // 2}, "web": {"count": machines // 2, "userData": user_data}}
    folder = stack_file(cloud, groups, network=ROOMY_NETWORK)
    (folder / "stacks/boot.sh").write_text("#!/bin/sh\necho {{ name }} {{ groups.db.privateIps }}\n")
    return folder


def fixed_addresses(cloud, machines):
    group = {"count": machines // 2, "zone": 1}
    groups = {"fixed": group | {"privateIp": "10.0.128.10"}, "free": group}
    return stack_file(cloud, groups, network=ROOMY_NETWORK)


def waivers(cloud, groups):
    names = [f"group{number}" for number in range(groups)]
    folder = stack_file(cloud, {name: {"size": "4cpu-16gb"} for name in names}, network=ROOMY_NETWORK)
    waiver = {"rule": "sizes", "reason": "Reports", "expires": "2099-01-01"}
    waived = [waiver | {"resources": [name, f"{name}-*"]} for name in names]
    (folder / "policies").mkdir()
    (folder / "policies/conventions.yaml").write_text(
        yaml.safe_dump({"sizes": {"maxVcpus": 2}, "waivers": waived})
    )
    return folder


def planned_rules(cloud, rules):
    """Each rule opens SSH to one more address on the internet, so that all must be added up."""
    changes = []
    for number in range(rules):
        kind, after = _ssh_rule(cloud, number, f"{ip_address('8.0.0.0') + 2 * number}/32")
        change = {"actions": ["create"], "after": after}
        changes.append({"address": f"{kind}.r{number}", "mode": "managed", "type": kind, "change": change})
    folder = stack_file(cloud, {})
    (folder / "plan.json").write_text(json.dumps({"format_version": "1.2", "resource_changes": changes}))
    return folder


def _ssh_rule(cloud, number, source):
    if cloud == "aws":
        ports = {"ip_protocol": "tcp", "from_port": 22, "to_port": 22}
        return "aws_vpc_security_group_ingress_rule", ports | {
            "security_group_id": "sg-1",
            "cidr_ipv4": source,
        }
    if cloud == "gcp":
        allowed = [{"protocol": "tcp", "ports": ["22"]}]
        return "google_compute_firewall", {"network": "main", "allow": allowed, "source_ranges": [source]}
    return "azurerm_network_security_rule", {
        "network_security_group_name": "main",
        "resource_group_name": "main",
        "priority": 100 + number,
        "direction": "Inbound",
        "access": "Allow",
        "protocol": "Tcp",
        "destination_port_range": "22",
        "source_address_prefix": source,
    }


# The smaller size is the one that goes with `--machines 1000`.
CASES = (
    ("`export`, a template that names another group's addresses", template, 200, "machines", EXPORT),
    ("`export`, two groups in a zone, one with `privateIp`", fixed_addresses, 200, "machines", EXPORT),
    ("`check`, the same", fixed_addresses, 800, "machines", CHECK),
    ("`check`, a waiver for each group", waivers, 200, "groups", CHECK),
    ("`check --plan`, one security group", planned_rules, 1000, "rules", CHECK_PLAN),
)


def growth(options):
    columns = ("CPU seconds", "Times", "Net of start-up", "MiB", "Times", "KiB of HCL", "At most", "Result")
    heading("Ten times the input", "", *columns)
    for label, make, usual, unit, command in CASES:
        for cloud in options.clouds:
            size = max(2, usual * options.machines // 1000)
            if unit == "machines":
                size = with_room_to_grow(cloud, size)
            folders = [make(cloud, each) for each in (10 * size, size, 2)]
            many, few, least = side_by_side(options.runs, *((folder, *command) for folder in folders))
            time, memory = many.cpu / few.cpu, many.mib / few.mib
            net = f"{(many.cpu - least.cpu) / (few.cpu - least.cpu):.1f}" if few.cpu > 1.1 * least.cpu else ""
            row(
                f"{label}: {10 * size:,} / {size:,} {unit}, {CLOUDS[cloud]}",
                *(f"{many.cpu:.2f} / {few.cpu:.2f}", f"**{time:.1f}**", net),
                *(f"{many.mib:.0f} / {few.mib:.0f}", f"**{memory:.1f}**"),
                " / ".join(map(_kib_of_hcl, folders[:2])) if command is EXPORT else "",
                *(MOST, verdict(max(time, memory) <= MOST, False)),
            )


def _kib_of_hcl(folder):
    return f"{sum(file.stat().st_size for file in folder.glob('out/**/*.tf')) / 1024:,.0f}"
