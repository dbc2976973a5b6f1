"""Decides everything about one group of machines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from triptych.core.driver import get_driver
from triptych.core.errors import Refusal
from triptych.core.expressions import Shared, Text
from triptych.core.graph import Node
from triptych.core.wire import dig
from triptych.plan.boot.boot import Startup
from triptych.plan.boot.login import plan_keys
from triptych.plan.boot.mounts import check_mounts, mount_step
from triptych.plan.boot.steps import BootStep
from triptych.plan.boot.templates import SharedInputs, Template
from triptych.plan.dns import labels_in
from triptych.plan.groups.disk_key import plan_disk_key
from triptych.plan.groups.fingerprint import fingerprints, replica_fingerprint
from triptych.plan.groups.machines import MachinePlanner
from triptych.plan.groups.scale import plan_scaled_group, without_fixed_fields
from triptych.plan.groups.secret_files import plan_secret_files, secret_steps
from triptych.plan.model import Alternatives, Boot, GroupPlan, Machine, NetworkPlan, Rollout, Subnet
from triptych.plan.names import Renames
from triptych.plan.native import first_boot_spellings, plan_overrides
from triptych.plan.network.firewall import plan_rules
from triptych.plan.network.network import find_subnet
from triptych.plan.tags import plan_member_tags
from triptych.spec.files import UserData
from triptych.spec.models import GroupSpec, Spec
from triptych.spec.report import Report
from triptych.spec.rollout import RolloutSpec
from triptych.spec.values import payload

T = TypeVar("T")


class IdentityDriver(NamedTuple):
    """How a cloud gives a group's machines an identity."""

    native_roles: Callable[[list[str]], set[str]]
    """Turns a group's `roles` into the ids by which the cloud grants them, or refuses them."""
    existing_id: Callable[[str], str]
    """Turns a group's `identity` into what a machine is given, or refuses it."""
    nodes: Callable[[NetworkPlan, GroupPlan], Iterator[Node]]
    """Makes the identity of a group that has `roles` or `secretFiles`. The nodes supply the fact `identity`."""


def plan_group(
    name: str, group: GroupSpec, spec: Spec, network: NetworkPlan, inputs: SharedInputs, report: Report
) -> GroupPlan:
    """Plans a group. A refused value is reported and gets a fallback, so that the rest is checked too."""
    path, cloud = ("instances", name), network.cloud
    group = without_fixed_fields(group, path, report)

    subnet = Subnet("", None, "public" if group.public else "isolated")
    subnet_name = group.subnet or ("public" if group.public else "private")
    causes = [("network", "subnets", subnet_name, field) for field in ("cidr", "existing")]
    with report.at(*path, "subnet", given=[(*path, "public"), ("network", "cidr"), *causes]):
        subnet = _checked_subnet(subnet_name, group, network)

    planner = MachinePlanner(name, group, subnet, network, report)
    image, hardware = planner.image, planner.hardware

    template, make_problem = None, report.origin_of((*path, "userData")).problem
    with report.at(*path, "userData", given=[("vars",), ("secrets",), (*path, "public")]):
        if group.user_data and group.user_data.is_template:
            read = Template(str(group.user_data.source), inputs, subnet, hardware.volumes, make_problem)
            if group.scale:
                read.check_shared()
            template = read

    disk_key = None
    with report.at(*path, "diskKey", given=[("region",)]):
        disk_key = plan_disk_key(group, network.region)

    secret_files = plan_secret_files(group, subnet, network, path, report)
    keys = plan_keys(group, cloud, path, report)
    overrides = plan_overrides("scaled_group" if group.scale else "group", group.native, cloud, path, report)
    spellings = partial(first_boot_spellings, group.native, overrides, cloud)
    check_mounts(group, network, image, subnet, path, report)
    steps = [step for step in (mount_step(hardware.volumes, cloud),) if step]
    steps += secret_steps(name, secret_files, cloud)
    written = {step.field: step.written for step in steps} | ({"diskKey": disk_key} if disk_key else {})
    fingerprinted = partial(fingerprints, name, group, subnet, keys, template, written)
    fingerprint, built_from = fingerprinted(next(spellings(), None))
    build, machines, changes_keys = fingerprint.whole, planner.machines(), False
    boot, dns_labels = None, None
    with report.at(*path, "userData", given=[(*path, "image"), (*path, "userData")]):
        source = _checked_source(group.user_data, template, inputs)
        was_gzipped = bool(group.user_data and group.user_data.was_gzipped)
        startup = Startup(cloud, image.cloud_init, group.ssh_user, keys, source, was_gzipped, make_problem)
        dns_labels = labels_in(source, network)
        if group.scale:
            boot = _shared_boot(name, startup, template, steps)
        else:
            machines = _with_boot(name, machines, build, startup, template, steps)
            native = dig(group.native, cloud, "instance") or {}
            changes_keys = get_driver(cloud).boot.changes_keys(startup, native)
    inputs_at_boot = (*fingerprint.parts, *(() if changes_keys else fingerprint.keys))
    outputs = [each for each in inputs_at_boot if not isinstance(each, str)]

    roles: set[str] = set()
    if group.roles:
        with report.at(*path, "roles"):
            roles = get_driver(cloud).identity.native_roles([role.strip() for role in group.roles])
    identity = None
    if group.identity is not None:
        with report.at(*path, "identity"):
            if group.roles:
                message = "Triptych does not change an existing identity's roles"
                raise Refusal(message, "Keep `roles` or `identity`.")
            identity = payload(get_driver(cloud).identity.existing_id)(group.identity)

    with_identities = {
        "roles": roles,
        "snapshots": any(volume.snapshots for volume in hardware.volumes),
        "secretFiles": secret_files,
    }
    role_holder = next((f"a group with `{field}`" for field, used in with_identities.items() if used), None)
    plan = GroupPlan(
        name=name,
        size=planner.size,
        type=hardware.type,
        other_sizes=planner.other_sizes(),
        image=image,
        subnet=subnet,
        rules=plan_rules(name, group, subnet, spec, network, report),
        disk=hardware.disk,
        volumes=hardware.volumes,
        disk_key=disk_key,
        protect_machines=group.protect is True,
        protect_volumes=group.protect is not False,
        ssh_user=group.ssh_user,
        ssh_keys=keys,
        roles=tuple(sorted(roles)),
        identity=identity,
        granted_secrets=tuple(sorted(set(secret_files.values()))),
        forwarding=group.forwarding,
        spread=group.spread,
        spot=group.spot,
        local_ssd=group.local_ssd,
        rebuild=group.rebuild,
        rollout=_plan_rollout(group.rollout, len(machines)),
        build=build,
        built_from=built_from,
        fingerprint=fingerprint,
        changes_keys_in_place=changes_keys,
        possible_secrets=(*(template.secrets if template else ()), *outputs),
        user_tags=plan_member_tags(network, group.tags, (*path, "tags"), report, role_holder),
        own_tags=dict(sorted(group.tags.items())),
        ansible_groups=tuple(sorted(set(group.ansible_groups))),
        ignore_drift=tuple(sorted(set(group.ignore_drift))),
        overrides=overrides,
        machines=tuple(machines),
        disabled=group.disabled,
        alternatives=Alternatives(planner.with_type, partial(_for_each, fingerprinted, spellings)),
        renamed_from=group.renamed_from,
        peers=template.groups if template else {},
        dns_labels=dns_labels,
    )
    return plan_scaled_group(plan, group, planner.template_zones, boot, report) if group.scale else plan


def _for_each(
    make: Callable[..., T], spellings: Callable[[], Iterator[str]], renames: Renames
) -> Iterator[T]:
    """Takes the place of a lambda, since a program's plan is pickled."""
    rest = spellings()
    return (make(each, renames) for each in chain([next(rest, None)], rest))


def _plan_rollout(spec: RolloutSpec, machines: int) -> Rollout:
    amount, is_percentage = spec.batch
    batch = max(1, machines * amount // 100) if is_percentage else amount
    return Rollout(batch, spec.pause, spec.health, spec.timeout)


def _checked_subnet(name: str, group: GroupSpec, network: NetworkPlan) -> Subnet:
    subnet = find_subnet(name, network)
    if group.public and subnet.access != "public":
        message = f"a public group cannot live in the {subnet.access} subnet '{name}'"
        raise Refusal(message, "Name a public subnet.")
    if not group.public and subnet.access == "public":
        message = f"'{name}' is a public subnet, but the group is private"
        raise Refusal(message, "Add `public: true`, or name another.")
    return subnet


def _checked_source(user_data: UserData | None, template: Template | None, inputs: SharedInputs) -> Text:
    """Checks and returns the user data, or a template's outline."""
    if template:
        template.check_secrets()
        return template.outline()
    if not user_data:
        return ""
    if user_data.is_verbatim:
        return user_data.source
    return payload(inputs.without_placeholders)(user_data.source)


def _with_boot(
    group: str,
    machines: list[Machine],
    build: Text,
    startup: Startup,
    template: Template | None,
    steps: Sequence[BootStep],
) -> list[Machine]:
    if (template and template.is_per_machine) or any(callable(step.script) for step in steps):
        boots, files = [], startup.files(group)
        for each in machines:
            scripts = [(step.field, step.script_for(each)) for step in steps]
            boots.append(startup.boot(template.render(each) if template else startup.source, scripts, files))
    else:
        boots = [_shared_boot(group, startup, template, steps)] * len(machines)
    return [
        replace(machine, boot=boot, build=replica_fingerprint(build, machine.rebuild))
        for machine, boot in zip(machines, boots, strict=True)
    ]


def _shared_boot(
    group: str, startup: Startup, template: Template | None, steps: Sequence[BootStep]
) -> Boot | None:
    scripts = [(step.field, step.script) for step in steps if not callable(step.script)]
    boot = startup.boot(template.render(None) if template else startup.source, scripts, startup.files(group))
    return boot and replace(boot, document=Shared(f"{group}-user-data", boot.document))
