"""Virtual network flow logs, kept in a storage account that only Azure's own services can reach."""

from collections.abc import Iterator
from typing import cast

from triptych.clouds.azure import azure
from triptych.clouds.azure.keys import group_and_name, network_key, resource_group
from triptych.core.expressions import Digest, join
from triptych.core.graph import Node, key
from triptych.plan.model import FLOW_LOG_DAYS, NetworkPlan


def flow_log_nodes(network: NetworkPlan) -> Iterator[Node]:
    name = f"{network.name}-flow-logs"
    storage = key(azure.storage.StorageAccount, name)
    yield Node(
        storage,
        azure.storage.StorageAccountArgs(
            # The name must be unique in all of Azure, and the group's id holds the subscription's.
            account_name=join("flowlogs", Digest((resource_group(network).key.ref(),))),
            resource_group_name=resource_group(network),
            location=network.region.name,
            kind="StorageV2",
            sku=azure.storage.SkuArgs(name="Standard_LRS"),
            enable_https_traffic_only=True,
            minimum_tls_version="TLS1_2",
            allow_blob_public_access=False,
            network_rule_set=azure.storage.NetworkRuleSetArgs(
                default_action=cast("azure.storage.DefaultAction", "Deny"), bypass="AzureServices"
            ),
            tags=network.tags(),
        ),
    )
    # A subscription has one watcher a region. Unless there is one, Azure makes it along with the first network.
    default = "NetworkWatcherRG", f"NetworkWatcher_{network.region.name}"
    watchers_group, watcher = group_and_name(network.watcher) if network.watcher else default
    yield Node(
        key(azure.network.FlowLog, network.name),
        azure.network.FlowLogArgs(
            flow_log_name=network.physical(name),
            network_watcher_name=watcher,
            resource_group_name=watchers_group,
            location=network.region.name,
            target_resource_id=network_key(network).ref(),
            storage_id=storage.ref(),
            enabled=True,
            format=azure.network.FlowLogFormatParametersArgs(type="JSON", version=2),
            retention_policy=azure.network.RetentionPolicyParametersArgs(enabled=True, days=FLOW_LOG_DAYS),
            tags=network.tags(),
        ),
    )
