"""AWS and GCP. Their Pulumi providers wrap the Terraform ones, so only the names of types and lists differ."""

from collections.abc import Iterator

from triptych.expressions import Text, join
from triptych.graph import Args, Graph, Node
from triptych.terraform.hcl import Block, Code
from triptych.terraform.resource import Kind, Resource, addresses

KINDS = {
    "aws.cloudwatch.LogGroup": Kind("aws_cloudwatch_log_group", "flow_logs"),
    "aws.ebs.Volume": Kind("aws_ebs_volume", "volumes"),
    "aws.ec2.DefaultSecurityGroup": Kind("aws_default_security_group", "firewall"),
    "aws.ec2.Eip": Kind("aws_eip", "addresses"),
    "aws.ec2.FlowLog": Kind("aws_flow_log", "flow_logs"),
    "aws.ec2.Instance": Kind("aws_instance", "machines"),
    "aws.ec2.InternetGateway": Kind("aws_internet_gateway", "network"),
    "aws.ec2.NatGateway": Kind("aws_nat_gateway", "network"),
    "aws.ec2.NetworkInterface": Kind("aws_network_interface", "addresses"),
    "aws.ec2.Route": Kind("aws_route", "network"),
    "aws.ec2.RouteTable": Kind("aws_route_table", "network"),
    "aws.ec2.RouteTableAssociation": Kind("aws_route_table_association", "network"),
    "aws.ec2.SecurityGroup": Kind("aws_security_group", "firewall"),
    "aws.ec2.Subnet": Kind("aws_subnet", "network"),
    "aws.ec2.VolumeAttachment": Kind("aws_volume_attachment", "volumes"),
    "aws.ec2.Vpc": Kind("aws_vpc", "network"),
    "aws.ec2.get_ami": Kind("aws_ami", "machines"),
    "aws.get_availability_zone": Kind("aws_availability_zone", "network"),
    "aws.iam.Role": Kind("aws_iam_role", "flow_logs"),
    "aws.iam.RolePolicy": Kind("aws_iam_role_policy", "flow_logs"),
    "gcp.compute.Address": Kind("google_compute_address", "addresses"),
    "gcp.compute.Disk": Kind("google_compute_disk", "volumes"),
    "gcp.compute.Firewall": Kind("google_compute_firewall", "firewall"),
    "gcp.compute.Instance": Kind("google_compute_instance", "machines"),
    "gcp.compute.Network": Kind("google_compute_network", "network"),
    "gcp.compute.Router": Kind("google_compute_router", "network"),
    "gcp.compute.RouterNat": Kind("google_compute_router_nat", "network"),
    "gcp.compute.Subnetwork": Kind("google_compute_subnetwork", "network"),
}
# Every repeated block is listed, so that a new one fails here rather than in a user's plan.
_REPEATED_BLOCKS = {
    "access_configs": "access_config",
    "allows": "allow",
    "attached_disks": "attached_disk",
    "egress": "egress",
    "filters": "filter",
    "ingress": "ingress",
    "network_interfaces": "network_interface",
    "subnetworks": "subnetwork",
}
_PLURALS = {"source_ip_ranges_to_nats": "source_ip_ranges_to_nat"}
# An imported instance reads its data into `user_data`, and clearing that would stop the machine.
_IGNORED = {"user_data_base64": ["user_data", "user_data_base64"]}
# It may hold a secret, which every plan would then print.
_HIDE_IMPORTED_DATA = {"user_data": Code("sensitive(null)")}
# These are imported by some of their arguments; everything else by its id.
_IMPORT_IDS = {
    "aws.ec2.Route": ("_", "route_table_id", "destination_cidr_block"),
    "aws.ec2.RouteTableAssociation": ("/", "subnet_id", "route_table_id"),
    "aws.ec2.VolumeAttachment": (":", "device_name", "volume_id", "instance_id"),
    "aws.iam.RolePolicy": (":", "role", "name"),
}


def resources(graph: Graph) -> Iterator[Resource]:
    for node in graph.nodes.values():
        yield Resource(
            KINDS[node.key.type],
            node.key.name,
            _body(node.args) | (_HIDE_IMPORTED_DATA if "user_data_base64" in node.args.fields else {}),
            node,
            import_id=None if node.lookup else _import_id(node),
            after=addresses(node.after, KINDS),
            ignore=[name for path in node.ignore for name in _IGNORED.get(path, [path.replace(".", "[0].")])],
        )


def _body(args: Args) -> dict[str, object]:
    body: dict[str, object] = {}
    for name, value in args.fields.items():
        if isinstance(value, Args):
            body[name] = Block(_body(value))
        elif value and isinstance(value, list) and isinstance(value[0], Args):
            body[_REPEATED_BLOCKS[name]] = [Block(_body(item)) for item in value]
        else:
            body[_PLURALS.get(name, name)] = value
    return body


def _import_id(node: Node) -> Text:
    if node.key.type not in _IMPORT_IDS:
        return node.key.ref()
    separator, *names = _IMPORT_IDS[node.key.type]
    return join(*(node.args.fields[name] for name in names), separator=separator)
