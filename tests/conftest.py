import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# No test may find real credentials, or ask a metadata address for them.
for name in [
    name for name in os.environ if name.startswith(("AWS_", "GOOGLE_", "ARM_", "AZURE_", "PULUMI_"))
]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="test",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    GOOGLE_OAUTH_ACCESS_TOKEN="dummy",
    GCE_METADATA_HOST="127.0.0.1:9",
    ARM_USE_MSI="false",
    ARM_USE_CLI="false",
    ARM_USE_OIDC="false",
    PULUMI_SKIP_UPDATE_CHECK="true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION="true",
)
