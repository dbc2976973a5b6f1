"""The rules that look at one setting: the region, disk encryption and the metadata service."""

from collections.abc import Iterator

from triptych.catalog import list_places, list_regions
from triptych.policy.arguments import UNRESOLVED, Unknown, quoted
from triptych.policy.conventions import Limits
from triptych.policy.facts import STATE_THE_REGION, CloudResource
from triptych.policy.violation import Finding


def regions(resource: CloudResource, limits: Limits) -> Iterator[Finding]:
    region = resource.facts.region
    if not limits.regions or region is None:
        return
    places = list_places(resource.cloud)
    natives = {name: places.get(name, name) for name in limits.regions.allow}
    if region in natives.values():
        return
    here = {each.name for each in list_regions(resource.cloud)}
    choices = [
        name if name == native else f"{name} ({native})" for name, native in natives.items() if native in here
    ]
    remedy = f"Use {' or '.join(choices)}." if choices else f"No region passes on {resource.cloud}."
    if isinstance(region, Unknown):
        message = f"the region {region.why}, so it cannot be held to `regions`"
        yield Finding(message, f"{STATE_THE_REGION} {remedy}", region is UNRESOLVED)
    else:
        yield Finding(f"the region {quoted(region)} is not allowed by `regions`", remedy)


def encrypted_disks(resource: CloudResource, limits: Limits) -> Iterator[Finding]:
    for argument, unknown in dict.fromkeys(resource.facts.unencrypted):
        fault = f"{argument} {unknown.why if unknown else 'is not true'}"
        remedy = (unknown and unknown.remedy) or f"Set {argument} to true."
        yield Finding(f"{fault}, and `encryptedDisks` asks for encryption", remedy, unknown is UNRESOLVED)


def imdsv2(resource: CloudResource, limits: Limits) -> Iterator[Finding]:
    if imdsv1 := resource.facts.imdsv1:
        argument = "metadata_options.http_tokens"
        fault = f"{argument} {imdsv1.why if isinstance(imdsv1, Unknown) else 'is not `required`'}"
        remedy = (isinstance(imdsv1, Unknown) and imdsv1.remedy) or f"Set {argument} to `required`."
        yield Finding(f"{fault}, and `imdsv2` forbids IMDSv1", remedy, imdsv1 is UNRESOLVED)
