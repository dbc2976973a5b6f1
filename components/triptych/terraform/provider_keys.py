"""Every key of the Pulumi providers' config, by whether it decides which account is used.

From the config of pulumi-aws 7.51, pulumi-gcp 10.2 and pulumi-azure-native 3.29. Those that are carried over have
the same names in Terraform's providers, in snake case.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from triptych.core.driver import Cloud

Kind = (
    Literal["text", "texts", "path", "paths", "switch", "map", "credential", "endpoints"]
    | Mapping[str, "Kind"]
)
"""A mapping is a block, or a list of blocks."""


@dataclass(frozen=True)
class ProviderKeys:
    account_key: str
    """The key that names the account outright."""
    account_example: str
    choosing: Mapping[str, Kind]
    others: frozenset[str]


def _of_kind(kind: Kind, names: str) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), kind)


def _others(names: str) -> frozenset[str]:
    return frozenset([*names.split(), "version", "pluginDownloadURL"])  # The engine reads these two.


_ROLE = _of_kind("text", "duration policy roleArn sessionName") | _of_kind("texts", "policyArns")
PROVIDER_KEYS: dict[Cloud, ProviderKeys] = {
    "aws": ProviderKeys(
        "allowedAccountIds",
        '["123456789012"]',
        {
            **_of_kind("text", "profile stsRegion ec2MetadataServiceEndpoint ec2MetadataServiceEndpointMode"),
            **_of_kind("texts", "allowedAccountIds forbiddenAccountIds"),
            **_of_kind("paths", "sharedConfigFiles sharedCredentialsFiles"),
            **_of_kind("switch", "useDualstackEndpoint useFipsEndpoint"),
            **_of_kind("credential", "accessKey secretKey token"),
            "assumeRoles": _ROLE
            | {"externalId": "text", "sourceIdentity": "text", "tags": "map", "transitiveTagKeys": "texts"},
            "assumeRoleWithWebIdentity": _ROLE
            | {"webIdentityToken": "credential", "webIdentityTokenFile": "path"},
            "endpoints": "endpoints",
        },
        _others(
            "customCaBundle defaultTags httpProxy httpsProxy ignoreTags insecure maxRetries noProxy region retryMode"
            " s3UsEast1RegionalEndpoint s3UsePathStyle skipCredentialsValidation skipMetadataApiCheck"
            " skipRegionValidation skipRequestingAccountId tagPolicyCompliance tokenBucketRateLimiterCapacity"
            " userAgents"
        ),
    ),
    "gcp": ProviderKeys(
        "project",
        "PROJECT_ID",
        {
            **_of_kind("text", "project billingProject impersonateServiceAccount universeDomain"),
            **_of_kind("texts", "impersonateServiceAccountDelegates"),
            **_of_kind("switch", "preferGlobalEndpoints preferRegionalEndpoints userProjectOverride"),
            **_of_kind("credential", "accessToken credentials"),
            "externalCredentials": _of_kind("text", "audience serviceAccountEmail")
            | {"identityToken": "credential"},
        },
        _others(
            "addPulumiAttributionLabel batching defaultLabels deletionPolicy disableGlobalProjectWarning"
            " disableGooglePartnerName googlePartnerName pollInterval pulumiAttributionLabelAdditionStrategy"
            " region requestReason requestTimeout scopes skipRegionValidation zone"
        ),
    ),
    "azure": ProviderKeys(
        "subscriptionId",
        "GUID",
        {
            **_of_kind("text", "subscriptionId tenantId clientId environment metadataHost msiEndpoint"),
            **_of_kind("text", "oidcRequestUrl"),
            **_of_kind("texts", "auxiliaryTenantIds"),
            **_of_kind("path", "clientCertificatePath oidcTokenFilePath"),
            **_of_kind("switch", "useMsi useOidc"),
            **_of_kind("credential", "clientCertificatePassword clientSecret oidcRequestToken oidcToken"),
        },
        _others(
            "disableInstanceDiscovery disablePulumiPartnerId location partnerId useDefaultAzureCredential"
        ),
    ),
}
