"""Provider resources without Triptych and without the SDKs, to try the stand-in providers alone."""

import pulumi

from triptych.testing import run

GROUP = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg"
ZONE = "europe-west3-a"


def make(kind, logical_name="it", /, after=(), **inputs):
    """Registers `aws.ec2.Vpc` without the SDK, which would catch some of these mistakes first."""
    cloud, module, name = kind.split(".")
    path = module if cloud == "azure-native" else f"{module}/{name[0].lower()}{name[1:]}"
    outputs = dict.fromkeys(["name", "address", "email", "principalId"])
    options = pulumi.ResourceOptions(depends_on=list(after))
    return pulumi.CustomResource(f"{cloud}:{path}:{name}", logical_name, outputs | inputs, options)


def aws_subnet(cidr="10.0.4.0/22", **inputs):
    return make("aws.ec2.Subnet", vpcId=make("aws.ec2.Vpc").id, cidrBlock=cidr, **inputs)


def gcp_subnet():
    network = make("gcp.compute.Network", name="net")
    return make(
        "gcp.compute.Subnetwork", network=network.name, region="europe-west3", ipCidrRange="10.0.4.0/22"
    )


def gcp_machine(name, interface, **inputs):
    inputs |= {"machineType": "e2-small", "bootDisk": {}, "networkInterfaces": [interface]}
    return make("gcp.compute.Instance", name, name=name, zone=ZONE, **inputs)


def azure_group():
    return make("azure-native.resources.ResourceGroup", resourceGroupName="rg", location="uksouth").name


def azure_interface(group):
    network = make("azure-native.network.VirtualNetwork", resourceGroupName=group, virtualNetworkName="net")
    where = {"resourceGroupName": group, "virtualNetworkName": network.name}
    subnet = make("azure-native.network.Subnet", **where, subnetName="a", addressPrefix="10.0.4.0/22")
    configuration = {"name": "primary", "subnet": {"id": subnet.id}}
    return make(
        "azure-native.network.NetworkInterface", resourceGroupName=group, ipConfigurations=[configuration]
    )


def outputs_by_kind(program, **options):
    return {
        each.type.rpartition(":")[2]: each.outputs | {"id": each.id}
        for each in run(program, **options).resources
    }
