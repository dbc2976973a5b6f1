"""AWS and GCP. Their Pulumi providers wrap the Terraform ones, so only the names of types and lists differ."""

from collections.abc import Iterator

from triptych.core.expressions import Text, join
from triptych.core.graph import Graph, Node
from triptych.terraform.arguments import body_of
from triptych.terraform.hcl import Code
from triptych.terraform.resource import Kind, Resource, address, addresses

KINDS = {
    "aws.cloudwatch.LogGroup": Kind("aws_cloudwatch_log_group", "flow_logs"),
    "aws.ebs.Volume": Kind("aws_ebs_volume", "volumes"),
    "aws.ec2.DefaultSecurityGroup": Kind("aws_default_security_group", "firewall"),
    "aws.ec2.Eip": Kind("aws_eip", "addresses"),
    "aws.ec2.EipAssociation": Kind("aws_eip_association", "addresses"),
    "aws.ec2.FlowLog": Kind("aws_flow_log", "flow_logs"),
    "aws.ec2.Instance": Kind("aws_instance", "machines"),
    "aws.ec2.InternetGateway": Kind("aws_internet_gateway", "network"),
    "aws.ec2.NatGateway": Kind("aws_nat_gateway", "network"),
    "aws.ec2.NetworkInterface": Kind("aws_network_interface", "addresses"),
    "aws.ec2.PlacementGroup": Kind("aws_placement_group", "machines"),
    "aws.ec2.Route": Kind("aws_route", "network"),
    "aws.ec2.RouteTable": Kind("aws_route_table", "network"),
    "aws.ec2.RouteTableAssociation": Kind("aws_route_table_association", "network"),
    "aws.ec2.SecurityGroup": Kind("aws_security_group", "firewall"),
    "aws.ec2.Subnet": Kind("aws_subnet", "network"),
    "aws.ec2.VolumeAttachment": Kind("aws_volume_attachment", "volumes"),
    "aws.ec2.Vpc": Kind("aws_vpc", "network"),
    "aws.ec2.get_ami": Kind("aws_ami", "machines"),
    "aws.ec2.get_elastic_ip": Kind("aws_eip", "addresses"),
    "aws.ec2.get_subnet": Kind("aws_subnet", "network"),
    "aws.get_availability_zone": Kind("aws_availability_zone", "network"),
    "aws.iam.InstanceProfile": Kind("aws_iam_instance_profile", "identities"),
    "aws.iam.Role": Kind("aws_iam_role", "identities"),
    "aws.iam.RolePolicy": Kind("aws_iam_role_policy", "identities"),
    "aws.iam.RolePolicyAttachment": Kind("aws_iam_role_policy_attachment", "identities"),
    "aws.lb.Listener": Kind("aws_lb_listener", "load_balancers"),
    "aws.lb.LoadBalancer": Kind("aws_lb", "load_balancers"),
    "aws.lb.TargetGroup": Kind("aws_lb_target_group", "load_balancers"),
    "aws.lb.TargetGroupAttachment": Kind("aws_lb_target_group_attachment", "load_balancers"),
    "aws.organizations.Account": Kind("aws_organizations_account", "organization"),
    "aws.organizations.OrganizationalUnit": Kind("aws_organizations_organizational_unit", "organization"),
    "gcp.compute.Address": Kind("google_compute_address", "addresses"),
    "gcp.compute.Disk": Kind("google_compute_disk", "volumes"),
    "gcp.compute.Firewall": Kind("google_compute_firewall", "firewall"),
    "gcp.compute.ForwardingRule": Kind("google_compute_forwarding_rule", "load_balancers"),
    "gcp.compute.Instance": Kind("google_compute_instance", "machines"),
    "gcp.compute.InstanceGroup": Kind("google_compute_instance_group", "load_balancers"),
    "gcp.compute.InstanceGroupMembership": Kind("google_compute_instance_group_membership", "load_balancers"),
    "gcp.compute.Network": Kind("google_compute_network", "network"),
    "gcp.compute.RegionBackendService": Kind("google_compute_region_backend_service", "load_balancers"),
    "gcp.compute.RegionHealthCheck": Kind("google_compute_region_health_check", "load_balancers"),
    "gcp.compute.ResourcePolicy": Kind("google_compute_resource_policy", "machines"),
    "gcp.compute.Route": Kind("google_compute_route", "network"),
    "gcp.compute.Router": Kind("google_compute_router", "network"),
    "gcp.compute.RouterNat": Kind("google_compute_router_nat", "network"),
    "gcp.compute.Subnetwork": Kind("google_compute_subnetwork", "network"),
    "gcp.organizations.Folder": Kind("google_folder", "organization"),
    "gcp.organizations.Project": Kind("google_project", "organization"),
    "gcp.projects.IAMMember": Kind("google_project_iam_member", "identities"),
    "gcp.serviceaccount.Account": Kind("google_service_account", "identities"),
}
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
    "aws.iam.RolePolicyAttachment": ("/", "role", "policy_arn"),
    "aws.lb.TargetGroupAttachment": (",", "target_group_arn", "target_id", "port"),
    "gcp.projects.IAMMember": (" ", "project", "role", "member"),
}


def resources(graph: Graph) -> Iterator[Resource]:
    for node in graph.nodes.values():
        yield Resource(
            KINDS[node.key.type],
            node.key.name,
            body_of(node.args) | (_HIDE_IMPORTED_DATA if "user_data_base64" in node.args.fields else {}),
            node,
            import_id=None if node.lookup else _import_id(node),
            after=addresses(node.after, KINDS),
            renewed_with=node.renewed_with
            and f"{address(KINDS[node.renewed_with.type], node.renewed_with.name)}.instance_id",
            ignore=[name for path in node.ignore for name in _IGNORED.get(path, [path.replace(".", "[0].")])],
        )


def _import_id(node: Node) -> Text:
    if node.key.type not in _IMPORT_IDS:
        return node.key.ref()
    separator, *names = _IMPORT_IDS[node.key.type]
    values = (node.args.fields[name] for name in names)
    return join(*(str(value) if isinstance(value, int) else value for value in values), separator=separator)
