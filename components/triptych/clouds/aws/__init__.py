"""All that Triptych knows of AWS."""

import os
from typing import TYPE_CHECKING

from triptych.core.driver import Driver
from triptych.core.symbols import Symbol

__all__ = ["DRIVER", "aws"]

if TYPE_CHECKING:
    import pulumi_aws as aws
else:
    aws = Symbol("aws")

DRIVER = Driver(
    name="aws",
    title="AWS",
    plugin="aws",
    region_key="aws:region",
    native_keys=("aws",),
    url_schemes=("s3", "awskms"),
    credential_prefixes=("AWS_",),
    sandbox_environment=lambda home: {
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
    },
)
