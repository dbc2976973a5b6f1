"""The resources in a real provider's plan, respelt as Pulumi's so that the same evaluators read them."""

import json
import re
from pathlib import Path

import triptych
from tests.clouds.firewall.evaluators.base import Resource, Stack
from tests.clouds.firewall.far_ends import SECRETS
from tests.clouds.firewall.pulumi_stacks import PROJECT, scaled_names

_CONVENTIONS = PROJECT / "policies" / "conventions.yaml"
_PROVIDERS = {
    "aws": {"aws": {"region": "eu-central-1"}},
    "gcp": {"google": {}},
    "azure": {"azurerm": {"features": {}}},
}
_TYPE_PREFIX = re.compile(r"^(aws_vpc_(?=security_group)|aws_|google_compute_|azurerm_(linux_)?)")
_KINDS = {
    "Lb": "LoadBalancer",
    "LbListener": "Listener",
    "LbTargetGroup": "TargetGroup",
    "LbTargetGroupAttachment": "TargetGroupAttachment",
    "AutoscalingGroup": "Group",
    "Ec2InstanceConnectEndpoint": "InstanceConnectEndpoint",
    "VpnTunnel": "VPNTunnel",
}
_SINGLE_BLOCKS = {
    "primaryNetworkInterface",
    "serviceAccount",
    "healthCheck",
    "healthChecks",
    "tcpHealthCheck",
    "httpHealthCheck",
    "httpsHealthCheck",
    "launchTemplate",
    "autoHealingPolicies",
    "bgp",
    "automaticInstanceRepair",
}
_RENAMED = {
    "RouteTable": {"route": "routes"},
    "Firewall": {"allow": "allows", "deny": "denies"},
    "Instance": {"networkInterface": "networkInterfaces", "accessConfig": "accessConfigs"},
    "RouterNat": {"subnetwork": "subnetworks", "sourceIpRangesToNat": "sourceIpRangesToNats"},
    "NetworkSecurityGroup": {"securityRule": "securityRules"},
    "NetworkInterface": {
        "ipConfiguration": "ipConfigurations",
        "privateIpAddressVersion": "privateIPAddressVersion",
        "ipForwardingEnabled": "enableIPForwarding",
    },
    "LoadBalancer": {
        "subnetMapping": "subnetMappings",
        "frontendIpConfiguration": "frontendIPConfigurations",
    },
    "Listener": {"defaultAction": "defaultActions"},
    "RegionBackendService": {"backend": "backends"},
    "LbRule": {"floatingIpEnabled": "enableFloatingIP"},
    "Group": {"vpcZoneIdentifier": "vpcZoneIdentifiers"},
    "RegionInstanceTemplate": {"networkInterface": "networkInterfaces", "accessConfig": "accessConfigs"},
    "RegionInstanceGroupManager": {"version": "versions"},
    "ExternalVpnGateway": {"interface": "interfaces"},
    "VirtualMachineScaleSet": {
        "ipConfiguration": "ipConfigurations",
        "enableIpForwarding": "enableIPForwarding",
        "automaticInstanceRepair": "automaticRepairsPolicy",
        "publicIpAddress": "publicIPAddressConfiguration",
    },
    "BastionHost": {"ipConfiguration": "ipConfigurations", "tunnelingEnabled": "enableTunneling"},
    "LocalNetworkGateway": {"gatewayAddress": "gatewayIpAddress"},
    "VirtualNetworkGateway": {"bgpEnabled": "enableBgp"},
    "VirtualNetworkGatewayConnection": {"bgpEnabled": "enableBgp"},
}
_BALANCER_PARTS = {
    "LbRule": "loadBalancingRules",
    "LbProbe": "probes",
    "LbBackendAddressPool": "backendAddressPools",
}


def from_plans(blueprints, server, folder):
    """{name: stack} for {name: path}, each exported as a module of one root, since providers are slow to start."""
    for name, path in blueprints.items():
        triptych.export(path, folder / name, cloud=server.name, child=True, conventions=_CONVENTIONS)
    root = {
        "provider": _PROVIDERS[server.name],
        "module": {name: {"source": f"./{name}"} | _secrets(folder / name) for name in blueprints},
        "output": {name: {"value": f"${{module.{name}}}"} for name in blueprints},
    }
    Path(folder, "main.tf.json").write_text(json.dumps(root))
    tofu = server.tofu(folder).init()
    # A first plan hides every rule that holds an unknown id, so this reads the second.
    tofu.apply()
    planned = tofu.plan(refresh=False).json["planned_values"]
    modules = {
        each["address"].removeprefix("module."): each for each in planned["root_module"]["child_modules"]
    }
    return {
        name: _stack(server.name, modules[name], planned["outputs"][name]["value"]) for name in blueprints
    }


def _secrets(module):
    text = "".join(each.read_text() for each in module.glob("*.tf"))
    return {f"secret_{name}": value for name, value in SECRETS.items() if f'"secret_{name}"' in text}


def _stack(cloud, module, outputs):
    resources = []
    for each in module["resources"]:
        if each["mode"] == "managed":
            kind = _TYPE_PREFIX.sub("", each["type"]).title().replace("_", "")
            kind = _KINDS.get(kind, kind)
            resources.append(
                Resource(kind, each["values"]["id"], _respell(each["values"], _RENAMED.get(kind, {})))
            )
    stack = Stack(
        cloud, resources, outputs.get("machines", {}), outputs.get("loadBalancers", {}), scaled_names(outputs)
    )
    if cloud == "azure":
        _nest_references(stack)
        _fold_associations(stack)
    return stack


def _respell(value, renamed):
    if isinstance(value, list):
        return [_respell(each, renamed) for each in value]
    if not isinstance(value, dict):
        return value
    fields = {}
    for key, each in value.items():
        if each not in (None, "", []):
            name = re.sub(r"_(.)", lambda match: match[1].upper(), key)
            is_single = name in _SINGLE_BLOCKS and isinstance(each, list)
            fields[renamed.get(name, name)] = _respell(each[0] if is_single else each, renamed)
    return fields


def _references(ids):
    return [{"id": each} for each in ids]


def _nest_references(stack):
    """azurerm flattens the documents of Azure's API, which azure-native keeps."""
    for resource in stack.resources:
        inputs = resource.inputs
        match resource.kind:
            case "VirtualNetwork":
                inputs["addressSpace"] = {"addressPrefixes": inputs["addressSpace"]}
            case "Subnet":
                inputs["defaultOutboundAccess"] = inputs["defaultOutboundAccessEnabled"]
            case "PublicIp":
                resource.kind, inputs["sku"] = "PublicIPAddress", {"name": inputs["sku"]}
                resource.assigned = inputs["ipAddress"]
            case "RouteTable":
                inputs["routeTableName"] = inputs["name"]
                inputs["disableBgpRoutePropagation"] = not inputs["bgpRoutePropagationEnabled"]
                inputs.pop("routes", None)  # the routes' own resources say the same
            case "Route":
                inputs["nextHopIpAddress"] = inputs["nextHopInIpAddress"]
            case "LoadBalancer":
                (front,) = inputs["frontendIPConfigurations"]
                front["publicIPAddress"] = {"id": front.get("publicIpAddressId")}
                resource.assigned = front.get("privateIpAddress")
            case "LbRule":
                (pool,) = inputs["backendAddressPoolIds"]
                front = f"{inputs['loadbalancerId']}/frontendIPConfigurations/{inputs['frontendIpConfigurationName']}"
                inputs["backendAddressPool"], inputs["frontendIPConfiguration"] = _references([pool, front])
                inputs["probe"] = {"id": inputs.get("probeId")}
            case "VirtualMachine":
                inputs["networkProfile"] = {"networkInterfaces": _references(inputs["networkInterfaceIds"])}
            case "NetworkInterface":
                for each in inputs["ipConfigurations"]:
                    each["subnet"] = {"id": each["subnetId"]}
                    each["publicIPAddress"] = {"id": each.get("publicIpAddressId")}
            case "VirtualMachineScaleSet":
                inputs["virtualMachineProfile"] = _machine_profile(inputs)
            case "BastionHost":
                inputs["sku"] = {"name": inputs["sku"]}
                for each in inputs["ipConfigurations"]:
                    each["subnet"] = {"id": each["subnetId"]}
            case "VirtualNetworkPeering":
                inputs["remoteVirtualNetwork"] = {"id": inputs["remoteVirtualNetworkId"]}
            case "VirtualNetworkGatewayConnection":
                inputs["virtualNetworkGateway1"] = {"id": inputs["virtualNetworkGatewayId"]}
                inputs["localNetworkGateway2"] = {"id": inputs["localNetworkGatewayId"]}
            case "NetworkSecurityGroup":
                for rule in inputs.get("securityRules", []):
                    for side in ("source", "destination"):
                        members = rule.get(f"{side}ApplicationSecurityGroupIds", [])
                        rule[f"{side}ApplicationSecurityGroups"] = _references(members)


def _machine_profile(scale_set):
    for interface in scale_set["networkInterface"]:
        interface["networkSecurityGroup"] = {"id": interface.get("networkSecurityGroupId")}
        for each in interface["ipConfigurations"]:
            each["subnet"] = {"id": each["subnetId"]}
            for name in ("applicationSecurityGroup", "loadBalancerBackendAddressPool"):
                each[f"{name}s"] = _references(each.get(f"{name}Ids", []))
    extensions = [
        each | {"settings": json.loads(each.get("settings", "{}"))} for each in scale_set.get("extension", [])
    ]
    return {
        "networkProfile": {
            "networkInterfaceConfigurations": scale_set["networkInterface"],
            "healthProbe": {"id": scale_set.get("healthProbeId")},
        },
        "extensionProfile": {"extensions": extensions},
    }


def _fold_associations(stack):
    """What azurerm keeps in a resource of its own is a property of the thing associated."""
    owners = stack.of("Subnet", "NetworkInterface", "NatGateway", "LoadBalancer")
    for resource in stack.resources:
        link = resource.inputs
        match resource.kind:
            case "SubnetNatGatewayAssociation":
                owners[link["subnetId"]]["natGateway"] = {"id": link["natGatewayId"]}
            case "SubnetNetworkSecurityGroupAssociation" | "NetworkInterfaceSecurityGroupAssociation":
                owner = owners[link.get("subnetId") or link["networkInterfaceId"]]
                owner["networkSecurityGroup"] = {"id": link["networkSecurityGroupId"]}
            case "SubnetRouteTableAssociation":
                owners[link["subnetId"]]["routeTable"] = {"id": link["routeTableId"]}
            case "LbRule" | "LbProbe" | "LbBackendAddressPool":
                owners[link["loadbalancerId"]].setdefault(_BALANCER_PARTS[resource.kind], []).append(link)
            case "NetworkInterfaceBackendAddressPoolAssociation":
                for each in owners[link["networkInterfaceId"]]["ipConfigurations"]:
                    if each["name"] == link["ipConfigurationName"]:
                        pools = each.setdefault("loadBalancerBackendAddressPools", [])
                        pools.append({"id": link["backendAddressPoolId"]})
            case "NatGatewayPublicIpAssociation":
                addresses = owners[link["natGatewayId"]].setdefault("publicIpAddresses", [])
                addresses.append({"id": link["publicIpAddressId"]})
            case "NetworkInterfaceApplicationSecurityGroupAssociation":
                for each in owners[link["networkInterfaceId"]]["ipConfigurations"]:
                    if each["privateIPAddressVersion"] == "IPv4":  # it passes over the others: azurerm#32633
                        groups = each.setdefault("applicationSecurityGroups", [])
                        groups.append({"id": link["applicationSecurityGroupId"]})
