"""Flow logs are a setting of each subnet, and go to Cloud Logging."""

from triptych.clouds.gcp import gcp


def flow_log_config() -> "gcp.compute.SubnetworkLogConfigArgs":
    return gcp.compute.SubnetworkLogConfigArgs(
        aggregation_interval="INTERVAL_10_MIN", flow_sampling=1.0, metadata="INCLUDE_ALL_METADATA"
    )
