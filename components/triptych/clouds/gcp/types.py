"""Every type of resource that Triptych makes or looks up on GCP."""

from triptych.clouds.gcp import gcp
from triptych.core.resource_types import ResourceType, ResourceTypes

TYPES = ResourceTypes(
    ResourceType(gcp.compute.Network, "network", "google_compute_network"),
    ResourceType(gcp.compute.Route, "network", "google_compute_route"),
    ResourceType(gcp.compute.Router, "network", "google_compute_router"),
    ResourceType(gcp.compute.RouterNat, "network", "google_compute_router_nat"),
    ResourceType(gcp.compute.Subnetwork, "network", "google_compute_subnetwork"),
    ResourceType(gcp.compute.Firewall, "firewall", "google_compute_firewall"),
    ResourceType(gcp.compute.Address, "addresses", "google_compute_address"),
    ResourceType(gcp.compute.Instance, "machines", "google_compute_instance"),
    ResourceType(gcp.compute.ResourcePolicy, "machines", "google_compute_resource_policy"),
    ResourceType(gcp.compute.Disk, "volumes", "google_compute_disk"),
    ResourceType(
        gcp.projects.IAMMember,
        "identities",
        "google_project_iam_member",
        import_id="{project} {role} {member}",
    ),
    ResourceType(gcp.serviceaccount.Account, "identities", "google_service_account"),
    ResourceType(gcp.compute.ForwardingRule, "load_balancers", "google_compute_forwarding_rule"),
    ResourceType(gcp.compute.InstanceGroup, "load_balancers", "google_compute_instance_group"),
    ResourceType(
        gcp.compute.InstanceGroupMembership, "load_balancers", "google_compute_instance_group_membership"
    ),
    ResourceType(gcp.compute.RegionBackendService, "load_balancers", "google_compute_region_backend_service"),
    ResourceType(gcp.compute.RegionHealthCheck, "load_balancers", "google_compute_region_health_check"),
    ResourceType(gcp.organizations.Folder, "organization", "google_folder"),
    ResourceType(gcp.organizations.Project, "organization", "google_project"),
)
