"""Judges what `terraform show -json` prints for a saved plan: everything that will exist once it is applied."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

from triptych.catalog import PLACES, find_region, list_regions
from triptych.core.driver import CLOUDS, Cloud
from triptych.core.errors import Problem, Refusal, TriptychError, suggest
from triptych.policy.conventions import Conventions
from triptych.policy.facts import (
    LATE,
    NOT_STATED,
    Ami,
    AsTheSnapshot,
    Facts,
    Fields,
    Hidden,
    Resource,
    Unknown,
    templates_first,
)
from triptych.policy.judge import Judge
from triptych.policy.readers import cloud_of, read
from triptych.policy.rules.budget import Bill
from triptych.policy.violation import Violation
from triptych.spec.reading.document import why_unreadable

_REMEDY = "Make it with `terraform plan -out plan && terraform show -json plan > plan.json`."
_INDEX = re.compile(r'\[(?:[0-9]+|"(?:[^"\\]|\\.)*")\]')
_LAST_INDEX = re.compile(f"{_INDEX.pattern}$")
_FIREWALL_ARGUMENTS = ("security_group_id", "network", "firewall_policy", "network_security_group_name")
# A plan does not show `dynamic` blocks as written. No provider fills these in, so unknown ones were.
_NEVER_COMPUTED = {
    *("allow", "rule", "match", "disk", "scratch_disk", "autoscaling_policy", "instance_flexibility_policy"),
    *("block_device_mappings", "instance_requirements", "launch_specification"),
    *("tag", "tag_specifications", "all_instances_config"),
    *("source_image_reference", "data_disk", "profile", "sku_profile"),
}
_SNAPSHOTS = ("aws_ebs_snapshot", "aws_ebs_snapshot_copy", "aws_ebs_snapshot_import")
Json = Mapping[str, Any]


def read_plan(file: Path, region: str | None = None) -> list[Resource]:
    """`region` is for the resources whose own the plan does not show, as when a provider takes it from a local."""
    regions = _regions(region) if region else {}

    def refusal(reason: str) -> TriptychError:
        return TriptychError(Problem(reason, _REMEDY, file=str(file)))

    try:
        plan = json.loads(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes())
    except OSError as error:
        raise refusal(f"cannot read it: {why_unreadable(error)}") from None
    except (ValueError, RecursionError):
        raise refusal("this is not JSON") from None
    if not (isinstance(plan, dict) and plan.keys() & {"planned_values", "resource_changes"}):
        raise refusal("this is not a Terraform plan")
    if plan.get("errored"):
        raise refusal("Terraform could not finish this plan, so resources may be missing from it")
    try:
        return list(_resources(plan, regions))
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise refusal("this is not laid out as a Terraform plan is") from None
    except ValueError as error:
        raise refusal(str(error)) from None


def judge_terraform(resources: list[Resource], conventions: Conventions) -> list[Violation]:
    return list(Judge(conventions, final=True).stack(resources))


def bill_of(resources: list[Resource]) -> Bill:
    bill = Bill()
    for resource in templates_first(resources):
        bill.add(resource)
    return bill


def _regions(name: str) -> dict[Cloud, str]:
    """A place is a region on each cloud, and a native name on its own cloud only."""
    regions: dict[Cloud, str] = {}
    for cloud in CLOUDS:
        with suppress(Refusal):
            regions[cloud] = find_region(cloud, name).name
    if not regions:
        known = [*PLACES, *(region.name for cloud in CLOUDS for region in list_regions(cloud))]
        raise TriptychError(Problem(f"'{name}' is not a place or a region", suggest(name, known), "--region"))
    return regions


def _resources(plan: Json, regions: Mapping[Cloud, str]) -> Iterator[Resource]:
    configuration = plan.get("configuration", {})
    blocks = dict(_blocks(configuration.get("root_module", {}), ""))
    prior = plan.get("prior_state", {}).get("values", {}).get("root_module", {})
    looked_up, snapshots = dict(_looked_up(prior)), dict(_snapshots(plan, prior))
    templates = {
        alias
        for entry in _changes(plan)
        if entry["type"].endswith("_template")
        for alias in _addresses(entry)
    }
    amis = {ami.id: ami for ami in looked_up.values()}
    for entry in _changes(plan):
        change = entry["change"]
        if entry.get("mode") == "data" or change.get("after") is None:
            continue
        block = blocks.get(_INDEX.sub("", entry["address"]), {})
        expressions = block.get("expressions", {}) if block else None
        values = _merged(
            change["after"], change.get("after_unknown"), change.get("after_sensitive"), expressions
        )
        if not (cloud := cloud_of(entry["type"])):
            continue
        provider = configuration.get("provider_config", {}).get(block.get("provider_config_key"), {})
        settings = _provider(provider, plan, regions.get(cloud))
        if resource := read(entry["address"], entry["type"], Fields(values), settings):
            _require_text(resource)
            if resource.facts.region in (LATE, NOT_STATED):
                resource.facts.region = regions.get(cloud, resource.facts.region)
            _trace_templates(resource.facts, entry, block, templates)
            _trace_snapshots(resource.facts, entry, block, snapshots)
            if LATE in resource.facts.firewall and (named := _firewall_named(entry, block)):
                resource.facts.firewall += named
            resource.facts.images = [
                (amis.get(each) or _kept(entry, block, looked_up) or each) if isinstance(each, str) else each
                for each in resource.facts.images
            ]
            yield resource


def _changes(plan: Json) -> Iterator[Json]:
    """Also for what Terraform put off, and for what a trimmed plan has only as values."""
    deferred = (each["resource_change"] for each in plan.get("deferred_changes", []))
    yield from (changes := [*plan.get("resource_changes", []), *deferred])
    seen = {entry["address"] for entry in changes}
    for entry in _entries(plan.get("planned_values", {}).get("root_module", {})):
        if entry["address"] not in seen:
            change = {"after": entry.get("values", {}), "after_sensitive": entry.get("sensitive_values")}
            yield entry | {"change": change}


def _entries(module: Json) -> Iterator[dict[str, Any]]:
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from _entries(child)


def _require_text(resource: Resource) -> None:
    """No provider would plan anything else, but a plan may have been written by hand."""
    facts = resource.facts
    texts = [*facts.types, *facts.images, *facts.firewall, "" if facts.region is None else facts.region]
    texts += [each.type for each in (*facts.usage, *facts.extras)]
    texts += [source for each in facts.openings for source in each.sources]
    texts += [*facts.attached_addresses, *(facts.tags or ())]
    if not all(isinstance(each, str | Unknown) for each in texts):
        raise ValueError(
            f"{resource.name} has a type, an image, a place, a tag or an address that is not text"
        )


def _firewall_named(entry: Json, block: Json) -> tuple[str, ...]:
    """A firewall that has no id yet is known by how its rule refers to it."""
    written = (block.get("expressions", {}).get(name, {}) for name in _FIREWALL_ARGUMENTS)
    return tuple(
        f"{entry.get('module_address')}.{name}" for each in written for name in each.get("references", ())
    )


def _trace_templates(facts: Facts, entry: Json, block: Json, templates: Set[str]) -> None:
    """A template that has no id yet is known by how others refer to it, or else by the module that they share."""
    module = entry.get("module_address")
    if facts.aliases is not None:
        is_new = _part(entry["change"].get("after_unknown"), "id") is True
        aliases = [each for each in facts.aliases if not (is_new and each is LATE)]
        facts.aliases = [*aliases, *_addresses(entry), *([module] if module else [])]
    if facts.templates:
        facts.depends_on = _referred_to(entry, block, templates)
        if module and not facts.depends_on and any(LATE in each for each in facts.templates):
            facts.depends_on = [module]


def _trace_snapshots(facts: Facts, entry: Json, block: Json, snapshots: Mapping[str, bool]) -> None:
    """Clears the disks whose snapshots the plan shows to be encrypted."""

    def is_encrypted(disk: Unknown | None) -> bool:
        if not isinstance(disk, AsTheSnapshot):
            return False
        if isinstance(disk.snapshot, str):
            return snapshots.get(disk.snapshot, False)
        sources = _referred_to(entry, block, snapshots.keys())
        return bool(sources) and all(snapshots[each] for each in sources)

    facts.unencrypted = [(argument, why) for argument, why in facts.unencrypted if not is_encrypted(why)]


def _snapshots(plan: Json, prior: Json) -> Iterator[tuple[str, bool]]:
    """Whether each snapshot that the plan looks up or makes is encrypted, by its id and by its address."""
    for entry in (*_entries(prior), *_changes(plan)):
        if entry["type"] in _SNAPSHOTS:
            values = entry.get("values") or entry.get("change", {}).get("after") or {}
            for name in filter(None, (values.get("id"), *_addresses(entry))):
                yield name, values.get("encrypted") is True


def _addresses(entry: Json) -> tuple[str, str]:
    """Its own, and that of all that its `count` or `for_each` makes."""
    return entry["address"], _LAST_INDEX.sub("", entry["address"])


def _referred_to(entry: Json, block: Json, addresses: Set[str]) -> list[str]:
    """Those of `addresses` that its arguments refer to. A plan lists `a.b` beside `a.b[0]`, which says more."""
    module = f"{entry['module_address']}." if "module_address" in entry else ""
    found = {module + each for each in _references(block.get("expressions", {}))} & addresses
    return sorted(found - {_LAST_INDEX.sub("", each) for each in found if _LAST_INDEX.search(each)})


def _references(expressions: Any) -> Iterator[str]:
    if isinstance(expressions, list):
        for each in expressions:
            yield from _references(each)
    elif isinstance(expressions, dict) and "constant_value" not in expressions:
        yield from expressions.get("references", ())
        yield from _references(list(expressions.values()))


def _merged(value: Any, unknown: Any, sensitive: Any, expressions: Any) -> Any:
    """One value out of the plan's three. What the provider will fill in, since nobody wrote it, is left out."""
    if unknown is True:
        return LATE
    if isinstance(value, list):
        return [
            _merged(item, _part(unknown, index), _part(sensitive, index), _union(expressions))
            for index, item in enumerate(value)
        ]
    if isinstance(value, dict):
        is_block = isinstance(expressions, dict) and not expressions.keys() & {"references", "constant_value"}
        return {
            name: _merged(
                value.get(name),
                _part(unknown, name),
                _part(sensitive, name),
                expressions.get(name) if is_block else None,
            )
            for name in (*value, *(unknown or ()))
            if name in _NEVER_COMPUTED
            or not (is_block and _part(unknown, name) is True and name not in expressions)
        }
    return Hidden(value) if sensitive is True and isinstance(value, str) else value


def _part(marks: Any, key: str | int) -> Any:
    if isinstance(marks, list) and isinstance(key, int):
        return marks[key] if key < len(marks) else None
    return marks.get(key) if isinstance(marks, dict) else marks


def _union(expressions: Any) -> Any:
    """The plan sorts a set's blocks its own way, so an argument counts as written if any of them has it."""
    if not isinstance(expressions, list):
        return expressions
    return {name: each for block in expressions for name, each in block.items()}


def _blocks(module: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    for block in module.get("resources", []):
        yield prefix + block["address"], block
    for name, call in module.get("module_calls", {}).items():
        yield from _blocks(call.get("module", {}), f"{prefix}module.{name}.")


def _provider(block: Json, plan: Json, region: str | None) -> Fields:
    """Its settings, as far as they are constants or the root module's variables. `region` is the last resort."""

    def value(expression: Any) -> object:
        if not isinstance(expression, dict):
            return None
        match expression.get("references"):
            case [str(name)] if name.startswith("var.") and "module_address" not in block:
                return plan.get("variables", {}).get(name.removeprefix("var."), {}).get("value")
        return expression.get("constant_value")

    settings = {name: value(expression) for name, expression in block.get("expressions", {}).items()}
    return Fields(settings | {"region": settings.get("region") or region})


def _looked_up(module: Json) -> Iterator[tuple[str, Ami]]:
    """What EC2 answered to each `data "aws_ami"`."""
    for entry in _entries(module):
        if (entry["mode"], entry["type"]) == ("data", "aws_ami"):
            found = entry["values"]
            owner, name, alias = (found.get(key) or "" for key in ("owner_id", "name", "image_owner_alias"))
            yield entry["address"], Ami(found.get("id"), owner, name, alias)


def _kept(entry: Json, block: Json, looked_up: Mapping[str, Ami]) -> Ami | None:
    """A machine that ignores newer images keeps one that no lookup gives now. It is judged by its lookup."""
    change = entry["change"]
    if "create" in change.get("actions", ["create"]):
        return None
    if (change.get("before") or {}).get("ami") != change["after"].get("ami"):
        return None
    module = f"{entry['module_address']}." if "module_address" in entry else ""
    match block.get("expressions", {}).get("ami", {}).get("references"):
        case [_, str(lookup)]:
            return looked_up.get(module + lookup)
    return None
