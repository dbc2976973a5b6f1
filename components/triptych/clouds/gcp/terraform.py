"""GCP in Terraform."""

from triptych.plan.model import Plan
from triptych.terraform.bridged import Bridge
from triptych.terraform.driver import AccountCheck, ProviderSettings, TagRule, TerraformDriver, of_type
from triptych.terraform.hcl import Body
from triptych.terraform.provider import is_account

_LABELS = TagRule(
    r"^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{Nd}_-]{0,62}$",
    r"^[\p{Ll}\p{Lo}\p{Nd}_-]{0,63}$",
    "GCP takes up to 63 lower-case letters, digits, _ and -, and a key starts with a letter.",
)
# These are the config keys of pulumi-gcp 10.2.
_SETTINGS = ProviderSettings(
    account_key="project",
    account_example="PROJECT_ID",
    exported={
        **of_type("text", "project", "billingProject", "impersonateServiceAccount"),
        **of_type("text", "universeDomain", ".*CustomEndpoint"),
        **of_type("texts", "impersonateServiceAccountDelegates"),
        **of_type("switch", "preferGlobalEndpoints", "preferRegionalEndpoints", "userProjectOverride"),
        **of_type("credential", "accessToken", "credentials"),
        "externalCredentials": {
            "audience": "text",
            "serviceAccountEmail": "text",
            "identityToken": "credential",
        },
    },
    renamed={},
    others=(
        *("addPulumiAttributionLabel", "pulumiAttributionLabelAdditionStrategy", "defaultLabels"),
        *("batching", "deletionPolicy", "pollInterval", "requestReason", "requestTimeout", "scopes"),
        *("disableGlobalProjectWarning", "disableGooglePartnerName", "googlePartnerName"),
        *("region", "skipRegionValidation", "zone"),
    ),
)
_BRIDGE = Bridge(
    repeated_blocks={
        "access_configs": "access_config",
        "alias_ip_ranges": "alias_ip_range",
        "alias_ipv6_ranges": "alias_ipv6_range",
        "allows": "allow",
        "attached_disks": "attached_disk",
        "backends": "backend",
        "custom_metrics": "custom_metrics",
        "denies": "deny",
        "guest_accelerators": "guest_accelerator",
        "guest_os_features": "guest_os_features",
        "ipv6_access_configs": "ipv6_access_config",
        "negative_caching_policies": "negative_caching_policy",
        "network_interfaces": "network_interface",
        "node_affinities": "node_affinities",
        "scratch_disks": "scratch_disk",
        "secondary_ip_ranges": "secondary_ip_range",
        "subject_alt_names": "subject_alt_names",
        "subnetworks": "subnetwork",
    },
    plurals=("query_string_blacklists", "query_string_whitelists", "source_ip_ranges_to_nats"),
    lists_of_one=("health_checks", "resource_policies"),
    unique_id="instance_id",
)


def _account_check(plan: Plan, arguments: Body) -> AccountCheck | None:
    if not plan.network:
        return None  # A tree is placed by its parent's id, whatever the provider's project.
    conditions = is_account(arguments.get("project"), "project")
    # `google_client_config` would put an access token in the state.
    return AccountCheck("google_compute_zones", {"region": plan.network.region.name}, conditions)


TERRAFORM = TerraformDriver(
    source="hashicorp/google",
    versions="~> 7.33",
    settings=_SETTINGS,
    provider_block=lambda arguments: arguments,
    account_check=_account_check,
    check_child_module=lambda plan, report: None,
    tag_rules=lambda plan: [_LABELS],
    resources=_BRIDGE.resources,
    fact_expressions=lambda plan: {},
    canonical_id=str,
    released_by_update={"google_compute_router_nat": ["google_compute_subnetwork"]},
)
