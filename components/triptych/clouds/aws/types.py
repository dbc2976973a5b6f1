"""Every type of resource that Triptych makes or looks up on AWS."""

from triptych.clouds.aws import aws
from triptych.core.resource_types import ResourceType, ResourceTypes

TYPES = ResourceTypes(
    ResourceType(aws.ec2.InternetGateway, "network", "aws_internet_gateway"),
    ResourceType(aws.ec2.NatGateway, "network", "aws_nat_gateway"),
    ResourceType(
        aws.ec2.Route, "network", "aws_route", import_id="{route_table_id}_{destination_cidr_block}"
    ),
    ResourceType(aws.ec2.RouteTable, "network", "aws_route_table"),
    ResourceType(
        aws.ec2.RouteTableAssociation,
        "network",
        "aws_route_table_association",
        import_id="{subnet_id}/{route_table_id}",
    ),
    ResourceType(aws.ec2.Subnet, "network", "aws_subnet", native="subnet"),
    ResourceType(aws.ec2.Vpc, "network", "aws_vpc", native="network"),
    ResourceType(aws.ec2.get_subnet, "network", "aws_subnet"),
    ResourceType(aws.get_availability_zone, "network", "aws_availability_zone"),
    ResourceType(
        aws.ec2.DefaultSecurityGroup,
        "firewall",
        "aws_default_security_group",
        role="firewall",
        fields={"allow": ("ingress",)},
    ),
    ResourceType(
        aws.ec2.SecurityGroup,
        "firewall",
        "aws_security_group",
        role="firewall",
        fields={"allow": ("ingress",)},
    ),
    ResourceType(aws.ec2.Eip, "addresses", "aws_eip"),
    ResourceType(aws.ec2.EipAssociation, "addresses", "aws_eip_association"),
    ResourceType(
        aws.ec2.NetworkInterface,
        "addresses",
        "aws_network_interface",
        role="interface",
        native="interface",
        private_ip="privateIp",
    ),
    ResourceType(aws.ec2.get_elastic_ip, "addresses", "aws_eip"),
    ResourceType(
        aws.ec2.Instance,
        "machines",
        "aws_instance",
        role="machine",
        native="instance",
        fields={
            "size": ("instanceType",),
            "disk": ("rootBlockDevice.volumeSize", "rootBlockDevice.volumeType", "rootBlockDevice.iops"),
        },
        boot_disk_tags="rootBlockDevice.tags",
        size_argument="instance_type",
        first_boot=("ami", "user_data", "user_data_base64"),
    ),
    ResourceType(aws.ec2.PlacementGroup, "machines", "aws_placement_group"),
    ResourceType(aws.ec2.get_ami, "machines", "aws_ami"),
    ResourceType(
        aws.ebs.Volume,
        "volumes",
        "aws_ebs_volume",
        role="volume",
        native="volume",
        fields={"volumes": ("size", "type", "iops", "throughput")},
    ),
    ResourceType(
        aws.ec2.VolumeAttachment,
        "volumes",
        "aws_volume_attachment",
        import_id="{device_name}:{volume_id}:{instance_id}",
    ),
    ResourceType(aws.iam.InstanceProfile, "identities", "aws_iam_instance_profile"),
    ResourceType(aws.iam.Role, "identities", "aws_iam_role"),
    ResourceType(aws.iam.RolePolicy, "identities", "aws_iam_role_policy", import_id="{role}:{name}"),
    ResourceType(
        aws.iam.RolePolicyAttachment,
        "identities",
        "aws_iam_role_policy_attachment",
        import_id="{role}/{policy_arn}",
    ),
    ResourceType(aws.lb.Listener, "load_balancers", "aws_lb_listener", native="listener"),
    ResourceType(aws.lb.LoadBalancer, "load_balancers", "aws_lb", native="balancer"),
    ResourceType(aws.lb.TargetGroup, "load_balancers", "aws_lb_target_group", native="backend"),
    ResourceType(
        aws.lb.TargetGroupAttachment,
        "load_balancers",
        "aws_lb_target_group_attachment",
        import_id="{target_group_arn},{target_id},{port}",
    ),
    ResourceType(aws.cloudwatch.LogGroup, "flow_logs", "aws_cloudwatch_log_group"),
    ResourceType(aws.ec2.FlowLog, "flow_logs", "aws_flow_log"),
    ResourceType(aws.organizations.Account, "organization", "aws_organizations_account"),
    ResourceType(
        aws.organizations.OrganizationalUnit, "organization", "aws_organizations_organizational_unit"
    ),
    tags_path="tags",
    tag_copies=("tagsAll",),
)
