"""Pairs what the Pulumi engine recorded with what a real Terraform provider planned or sent.

It shares no code and no table with the exporter: types are matched by rule, and Azure's resources by id. On the other
clouds `compare` names the instance, and a wrong one shows as a difference in its values.
"""

import base64
import binascii
import json
import re
from dataclasses import dataclass
from functools import reduce

from tests.rig.documents import merge_patch

_MAPS = {"tags", "labels", "metadata"}
_CHOSEN_BY_THE_CLOUD = (
    "id",
    "arn",
    "privateIp",
    "publicIp",
    "address",
    "dnsName",
    "principalId",
    "zoneId",
    "ipAddress",
    "ipv6CidrBlock",
)
# The names that Pulumi's providers give to some properties of Azure's API, or of Terraform's providers.
_API_NAMES = {
    "aRecords": "ARecords",
    "aaaaRecords": "AAAARecords",
    "ttl": "TTL",
    "aliases": "alias",
    "prves": "prf",
    "networkRuleSet": "networkAcls",
    "enableHttpsTrafficOnly": "supportsHttpsTrafficOnly",
}

_IRREGULAR_TYPES = {
    "Account": "google_service_account",
    "IAMMember": "google_project_iam_member",
    "InstanceConnectEndpoint": "aws_ec2_instance_connect_endpoint",
    "LoadBalancer": "aws_lb",
    "RoleAssignment": "azurerm_role_assignment",
    "VPNTunnel": "google_compute_vpn_tunnel",
}

# Inputs that the provider does not get, and why.
DIFFERENCES = {
    "aws": {"Instance.ami": "each store has its own image ids; the lookups are compared instead"},
    "gcp": {},
    "azure": {
        "FlowLog.format.type": "azurerm leaves out JSON, the only format",
        "VirtualMachine.storageProfile.dataDisks.deleteOption": "azurerm leaves out Detach, the default",
        "VirtualMachine.storageProfile.osDisk.deleteOption": "azurerm deletes the disk itself",
        "VirtualNetwork.enableDdosProtection": "the SDK fills in false, the default",
        "VirtualNetwork.enableVmProtection": "the SDK fills in false, the default",
        "RoleAssignment.roleAssignmentName": "each provider makes up a GUID",
        "VirtualMachine.billingProfile.maxPrice": "azurerm leaves out -1, the default",
        **{
            f"{holder}.subnet.{name}NetworkPolicies": "the SDK adds it to a reference"
            for holder in ("NetworkInterface.ipConfigurations", "LoadBalancer.frontendIPConfigurations")
            for name in ("privateEndpoint", "privateLinkService")
        },
    },
}


@dataclass
class Twin:
    type: str
    address: str
    inputs: dict  # Pulumi's, with each id and address replaced by that of the same resource under Terraform
    values: dict  # the provider's plan or, on Azure, its requests


def snake(name):
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def address_of(resource, applied):
    package, module, kind = resource["type"].split(":")
    if package == "azure-native" and kind != "RoleAssignment":
        ids = {at: each["attributes"]["id"].lower() for at, each in applied.instances.items()}
        found = [at for at, each in ids.items() if each == resource["id"].lower()]
        [address] = [at for at in found if "_association." not in at]
        return address
    words = [package.replace("gcp", "google"), module.partition("/")[0], snake(kind)]
    by_rule = "_".join(words).replace("_ec2_", "_")
    return f"{_IRREGULAR_TYPES.get(kind, by_rule)}.{resource['listed_as'].partition('.')[2]}"


def twins(stack, applied):
    same = _same_things(stack, applied)
    pattern = re.compile(
        rf"(?<![\w.])({'|'.join(map(re.escape, sorted(same, key=len, reverse=True)))})(?![\w.])"
    )
    for resource in stack.resources:
        address, inputs = address_of(resource, applied), resource["inputs"]
        if resource["type"].startswith("azure"):
            url = applied.instances[address]["attributes"]["id"]
            values = flatten(reduce(merge_patch, (write.body for write in applied.requests[url])))
            # Names and scopes travel in the URL, not in the body.
            values |= {
                key: name
                for key, name in inputs.items()
                if key.endswith(("Name", "scope", "recordType")) and f"/{name.strip('/')}/" in f"{url}/"
            }
        else:
            change = applied.first_plan.resources[address]
            values = _completed(
                change["after"], change["after_unknown"], applied.instances[address]["attributes"]
            )
        yield Twin(
            resource["type"].rpartition(":")[2],
            address,
            _each_text(inputs, lambda text: pattern.sub(lambda found: same[found[0]], _plain(text))),
            _each_text(values, _plain),
        )


def differences(wanted, found, path):
    """The paths of the inputs that `found` does not hold. Lists are compared as sets."""
    is_map = path.rpartition(".")[2] in _MAPS and path != "Group.tags"  # A scaled group's are blocks on AWS.
    if isinstance(wanted, dict) and not is_map:
        found = _only(found)
        return [
            at
            for key, value in wanted.items()
            for at in differences(value, _field(found, key), f"{path}.{key}")
        ]
    if isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        left, paths = list(found), []
        for item in wanted:
            nearest = min(left, key=lambda other: len(differences(item, other, path)))
            paths += differences(item, nearest, path)
            left.remove(nearest)
        return paths
    return [] if found in (wanted, [wanted]) else [path]  # Pulumi gives a list of one as its item


def additions(wanted, found):
    """(name, value) for each setting in `found` that no input asks for."""
    if isinstance(found, list) and found and isinstance(found[0], dict):
        every = reduce(merge_patch, wanted if isinstance(wanted, list) else [wanted], {})
        return [each for item in found for each in additions(every, item)]
    if not isinstance(found, dict):
        return []
    asked = {name: value for key, value in (wanted or {}).items() for name in _spellings(key)}
    return [
        each
        for name, value in found.items()
        for each in (
            additions(asked.get(name), value) if name in asked or isinstance(value, dict) else [(name, value)]
        )
    ]


def arguments(expressions):
    """The names that a resource block sets, at any depth, from the configuration in a plan."""
    if isinstance(expressions, list):
        return list(map(arguments, expressions))
    if expressions.keys() <= {"constant_value", "references"}:
        return True
    return {name: arguments(each) for name, each in expressions.items()}


def flatten(body):
    """azure-native lifts each `properties` into the object that holds it, and lists identities."""
    if isinstance(body, list):
        return list(map(flatten, body))
    if not isinstance(body, dict):
        return body
    return {
        key: list(value or []) if key == "userAssignedIdentities" else flatten(value)
        for key, value in (body | body.get("properties", {})).items()
        if key != "properties"
    }


def _spellings(key):
    return [key, _API_NAMES.get(key), snake(key), snake(key).removesuffix("s"), re.sub("ies$", "y", key)]


def _field(found, key):
    return next((found[name] for name in _spellings(key) if name in found), None)


def _only(block):
    """Terraform holds a nested block as a list of one."""
    return (block[0] if isinstance(block, list) and len(block) == 1 else block) or {}


def _same_things(stack, applied):
    same = {}
    for resource in stack.resources:
        ours = resource["outputs"] | {"id": resource["id"]}
        theirs = applied.instances[address_of(resource, applied)]["attributes"]
        same |= {
            ours[key]: theirs[snake(key)]
            for key in _CHOSEN_BY_THE_CLOUD
            if ours.get(key) and theirs.get(snake(key))
        }
        if "private_ip_address" in theirs:
            configurations = ours.get("ipConfigurations") or ours.get("frontendIPConfigurations") or []
            for configuration in (each for each in configurations[:1] if "privateIPAddress" in each):
                same[configuration["privateIPAddress"]] = theirs["private_ip_address"]
        same |= dict(zip(ours.get("ipv6Addresses") or (), theirs.get("ipv6_addresses") or (), strict=False))
    return same


def _completed(planned, unknown, applied):
    """The planned value, with what was not yet known taken from after the apply."""
    if isinstance(unknown, dict):
        rest = {key: _completed(planned.get(key), inner, applied.get(key)) for key, inner in unknown.items()}
        return planned | rest
    if isinstance(unknown, list) and len(unknown) == len(applied or []) == 1:
        return [_completed(planned[0], unknown[0], applied[0])]
    return applied if "True" in str(unknown) else planned


def _each_text(value, change):
    if isinstance(value, dict) and "plaintext" in value:
        return _each_text(json.loads(value["plaintext"]), change)
    if isinstance(value, dict):
        return {key: _each_text(each, change) for key, each in value.items() if key != "__defaults"}
    if isinstance(value, list):
        return [_each_text(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def _plain(text):
    """Google's links and scopes may be written in full or not."""
    return re.sub("^https://www.googleapis.com/(compute/v1|auth)/", "", _decoded(text))


def _decoded(text):
    """Opens each line of base64, because user data holds addresses. The provider lays JSON out its own way."""
    if text.startswith("{"):
        return json.dumps(json.loads(text), sort_keys=True)

    def decode(line):
        try:
            return f"base64({_decoded(base64.b64decode(line[0]).decode())})"
        except (binascii.Error, UnicodeDecodeError):
            return line[0]

    return re.sub(r"^[A-Za-z0-9+/]{24,}=*$", decode, text, flags=re.MULTILINE)
