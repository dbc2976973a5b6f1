"""Programs of the kinds that people write beside Triptych. Each is correct, and exports what it passed on."""

import base64
import json

import pulumi
import pulumi_aws as aws
import pulumi_azure_native as azure
import pulumi_gcp as gcp

import triptych


def aws_alias_to_a_balancer():
    zones = aws.get_availability_zones(state="available")
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    subnets = [
        aws.ec2.Subnet(zone, vpc_id=vpc.id, availability_zone_id=zone, cidr_block=f"10.0.{index}.0/24")
        for index, zone in enumerate(zones.zone_ids[:2])
    ]
    aws.ec2.DefaultRouteTable("main", default_route_table_id=vpc.default_route_table_id)
    balancer = aws.lb.LoadBalancer("web", internal=True, subnets=[subnet.id for subnet in subnets])
    domain = aws.route53.get_zone(name="example.com")
    alias = {"name": balancer.dns_name, "zone_id": balancer.zone_id, "evaluate_target_health": True}
    for colour in ("blue", "green"):
        aws.route53.Record(
            colour,
            zone_id=domain.zone_id,
            name=f"www.{domain.name}",
            type="A",
            aliases=[alias],
            set_identifier=colour,
            weighted_routing_policies=[{"weight": 50}],
        )
    return {
        "zone": subnets[1].availability_zone,
        "alias": balancer.zone_id,
        "table": vpc.default_route_table_id,
    }


def aws_bucket_passed_on():
    bucket = aws.s3.Bucket("site")
    aws.s3.BucketObject("index", bucket=bucket.bucket, source=pulumi.StringAsset("hello"))
    statement = {
        "actions": ["s3:GetObject"],
        "resources": [pulumi.Output.concat(bucket.arn, "/*")],
        "principals": [{"type": "Service", "identifiers": ["cloudfront.amazonaws.com"]}],
    }
    policy = aws.iam.get_policy_document_output(statements=[statement])
    aws.s3.BucketPolicy("site", bucket=bucket.id, policy=policy.json)
    return {
        "names": pulumi.Output.concat(bucket.bucket, " ", bucket.id, " ", bucket.arn),
        "origin": bucket.bucket_regional_domain_name,
        "action": policy.json.apply(lambda text: json.loads(text)["Statement"][0]["Action"]),
    }


def aws_server_in_the_default_network():
    vpc = aws.ec2.get_vpc(default=True)
    subnets = aws.ec2.get_subnets(filters=[{"name": "vpc-id", "values": [vpc.id]}])
    image = aws.ssm.get_parameter(
        name="/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
    )
    rule = {"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": [vpc.cidr_block]}
    group = aws.ec2.SecurityGroup("ssh", name_prefix="ssh-", vpc_id=vpc.id, ingress=[rule])
    key = aws.ec2.KeyPair("ops", public_key="ssh-ed25519 AAAA")
    server = aws.ec2.Instance(
        "server",
        ami=image.value,
        instance_type="t3.micro",
        subnet_id=subnets.ids[0],
        key_name=key.key_name,
        vpc_security_group_ids=[group.id],
    )
    bare = aws.ec2.Instance("bare", ami=image.value, instance_type="t3.micro")
    volume = aws.ebs.Volume("data", availability_zone=bare.availability_zone, size=10)
    aws.ec2.VolumeAttachment("data", instance_id=bare.id, volume_id=volume.id, device_name="/dev/sdf")
    return {
        "address": bare.public_ip,
        "ids": f"{vpc.id} {subnets.ids[1]} {image.value} {vpc.cidr_block}",
        "host": server.private_dns,
        "key": key.key_name,
        "group": group.name,
    }


def aws_certificate_validated_by_dns():
    zone = aws.route53.Zone("main", name="example.com")
    aws.route53.Zone("inner", name="example.com", comment="The same name, seen from inside")
    certificate = aws.acm.Certificate("www", domain_name="www.example.com", validation_method="DNS")
    proof = certificate.domain_validation_options[0]
    record = aws.route53.Record(
        "proof",
        zone_id=zone.zone_id,
        name=proof.resource_record_name,
        type=proof.resource_record_type,
        records=[proof.resource_record_value],
        ttl=60,
    )
    aws.acm.CertificateValidation(
        "www", certificate_arn=certificate.arn, validation_record_fqdns=[record.fqdn]
    )
    return {"server": zone.name_servers[1], "fqdn": record.fqdn}


def aws_functions_behind_gateways():
    role = aws.iam.Role("run", name_prefix="run-", assume_role_policy="{}")
    basic = aws.iam.get_policy(name="AWSLambdaBasicExecutionRole")
    aws.iam.RolePolicyAttachment("run", role=role.name, policy_arn=basic.arn)
    for name in ("orders", "users"):
        code = pulumi.AssetArchive({"app.py": pulumi.StringAsset("")})
        function = aws.lambda_.Function(
            name, role=role.arn, runtime="python3.13", handler="app.run", code=code
        )
        aws.lambda_.Alias(name, name="live", function_name=function.name, function_version=function.version)
        api = aws.apigatewayv2.Api(name, protocol_type="HTTP", target=function.invoke_arn)
        stage = aws.apigatewayv2.Stage(name, name="$default", api_id=api.id)
    return {"url": stage.invoke_url, "partition": aws.get_partition().partition, "policy": basic.arn}


def aws_cluster_and_database():
    vpc = aws.ec2.Vpc.get("shared", "vpc-0123456789abcdef0")
    subnets = aws.ec2.get_subnets_output(filters=[{"name": "vpc-id", "values": [vpc.id]}])
    role = aws.iam.get_role(name="cluster")
    cluster = aws.eks.Cluster("main", role_arn=role.arn, vpc_config={"subnet_ids": subnets.ids})
    aws.iam.OpenIdConnectProvider("main", url=cluster.identities[0].oidcs[0].issuer, client_id_lists=["sts"])
    database = aws.rds.Instance("main", instance_class="db.t4g.micro", engine="postgres")
    aws.ec2.SecurityGroupRule(
        "database",
        type="egress",
        protocol="tcp",
        from_port=database.port,
        to_port=database.port,
        cidr_blocks=[vpc.cidr_block],
        security_group_id=cluster.vpc_config.cluster_security_group_id,
    )
    return {
        "role": role.arn,
        "authority": cluster.certificate_authority.data.apply(lambda text: base64.b64decode(text).decode()),
        "database": database.endpoint,
    }


def aws_machines_in_a_network_that_is_looked_up():
    vpc = aws.ec2.get_vpc(tags={"Name": "shared"})
    subnet = aws.ec2.get_subnet(vpc_id=vpc.id, tags={"Name": "apps"})
    subnets = {"apps": {"existing": {"zone1": subnet.id}, "access": "private"}}
    network = triptych.Network("net", cloud="aws", region="london", existing=vpc.id, subnets=subnets)
    profile = aws.iam.InstanceProfile("app", role=aws.iam.Role("app", assume_role_policy="{}").name)
    app = triptych.Instance("app", network=network, subnet="apps", zone=1, identity=profile.name)
    return {"address": app.machines[0].private_ip}


def gcp_machine_from_lookups():
    zone = gcp.compute.get_zones().names[0]
    image = gcp.compute.get_image(family="debian-12", project="debian-cloud")
    subnet = gcp.compute.get_subnetwork(name="default")
    machine = gcp.compute.Instance(
        "app",
        zone=zone,
        machine_type="e2-small",
        boot_disk={"initialize_params": {"image": image.self_link}},
        network_interfaces=[{"subnetwork": subnet.self_link, "access_configs": [{}]}],
        service_account={"email": gcp.compute.get_default_service_account().email, "scopes": []},
    )
    domain = gcp.dns.ManagedZone("main", dns_name="example.com.")
    address = machine.network_interfaces[0].access_configs[0].nat_ip
    for kind, data in (("A", address), ("TXT", machine.instance_id)):
        gcp.dns.RecordSet(kind, managed_zone=domain.name, name="app.example.com.", type=kind, rrdatas=[data])
    return {"zone": zone, "subnet": subnet.self_link, "address": address}


def gcp_site_behind_a_global_address():
    bucket = gcp.storage.Bucket("site", location="EU")
    agent = gcp.storage.get_project_service_account()
    gcp.storage.BucketIAMMember("read", bucket=bucket.name, role="roles/storage.admin", member=agent.member)
    backend = gcp.compute.BackendBucket("site", bucket_name=bucket.name)
    routes = gcp.compute.URLMap("site", default_service=backend.self_link)
    proxy = gcp.compute.TargetHttpProxy("site", url_map=routes.self_link)
    address = gcp.compute.GlobalAddress("site")
    gcp.compute.GlobalForwardingRule("site", target=proxy.self_link, ip_address=address.address)
    return {"address": address.address, "url": bucket.url, "number": gcp.organizations.get_project().number}


def gcp_service_with_databases():
    for name in ("orders", "users"):
        database = gcp.sql.DatabaseInstance(
            name, database_version="POSTGRES_16", settings={"tier": "db-f1-micro"}
        )
        gcp.sql.User(name, name="app", instance=database.name)
    variable = {"name": "DATABASE", "value": database.connection_name}
    container = {"image": "app", "envs": [variable]}
    service = gcp.cloudrunv2.Service("app", location="europe-west2", template={"containers": [container]})
    for name in ("ann", "bob"):
        member = f"user:{name}@example.com"
        gcp.cloudrunv2.ServiceIamMember(name, name=service.name, role="roles/run.invoker", member=member)
    return {"url": service.uri, "address": database.ip_addresses[0].ip_address}


def gcp_cluster_and_its_config():
    network = gcp.compute.Network("main")
    found = gcp.compute.get_network_output(name=network.id.apply(lambda path: path.rpartition("/")[2]))
    cluster = gcp.container.Cluster("main", network=found.self_link, initial_node_count=1)
    authority = cluster.master_auth.cluster_ca_certificate
    return {
        "is_same": pulumi.Output.all(found.self_link, network.self_link).apply(
            lambda both: both[0] == both[1]
        ),
        "config": pulumi.Output.concat("https://", cluster.endpoint, " ", authority),
    }


def azure_static_site():
    group = azure.resources.ResourceGroup("site")
    where = {"resource_group_name": group.name}
    account = azure.storage.StorageAccount("site", **where, sku={"name": "Standard_LRS"}, kind="StorageV2")
    site = azure.storage.StorageAccountStaticWebsite("site", **where, account_name=account.name)
    page = azure.storage.Blob(
        "index",
        **where,
        account_name=account.name,
        container_name=site.container_name,
        source=pulumi.StringAsset("hello"),
    )
    keys = azure.storage.list_storage_account_keys_output(**where, account_name=account.name)
    return {"key": keys.keys[0].value, "site": account.primary_endpoints.web, "page": page.url}


def azure_cluster_with_a_registry():
    group = azure.resources.ResourceGroup("main")
    where = {"resource_group_name": group.name}
    subnet = azure.network.get_subnet(
        resource_group_name="hub", virtual_network_name="hub", subnet_name="apps"
    )
    cluster = azure.containerservice.ManagedCluster(
        "main",
        **where,
        identity={"type": "SystemAssigned"},
        agent_pool_profiles=[{"name": "nodes", "vnet_subnet_id": subnet.id}],
    )
    registry = azure.containerregistry.Registry("main", **where, sku={"name": "Basic"})
    pull = "/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d"
    principal = cluster.identity.principal_id
    azure.authorization.RoleAssignment(
        "pull", scope=registry.id, principal_id=principal, role_definition_id=pull
    )
    credentials = azure.containerservice.list_managed_cluster_user_credentials_output(
        **where, resource_name=cluster.name
    )
    return {
        "subnet": subnet.id,
        "principal": principal,
        "registry": registry.login_server,
        "config": credentials.kubeconfigs[0].value.apply(lambda text: base64.b64decode(text).decode()),
    }


def azure_secret_in_a_vault():
    group = azure.resources.ResourceGroup("main")
    where = {"resource_group_name": group.name}
    tenant = azure.authorization.get_client_config().tenant_id
    properties = {"tenant_id": tenant, "sku": {"family": "A", "name": "standard"}}
    vault = azure.keyvault.Vault("main", **where, properties=properties)
    secret = azure.keyvault.Secret("token", **where, vault_name=vault.name, properties={"value": "hush"})
    again = azure.keyvault.get_vault_output(**where, vault_name=vault.name)
    return {
        "vault": vault.properties.vault_uri,
        "secret": secret.properties.secret_uri,
        "is_same": pulumi.Output.all(again.id, vault.id).apply(lambda both: both[0] == both[1]),
    }
