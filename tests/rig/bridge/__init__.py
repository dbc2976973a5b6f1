"""The bridge: Pulumi plugins for `aws` and `gcp` that hand every call to the real Terraform provider.

It imitates pulumi-terraform-bridge, and shares nothing with the sandbox's stand-ins or with the export.
It is not pulumi-aws or pulumi-gcp: `additions.py` has all that it takes from them. Tests start at `live.Bridged`.

Of their own logic it imitates only `tagsAll`, GCP's copies of labels, secret outputs, automatic names and deleting
first. Their patches to single resources are unchecked, and it lacks state upgrades, custom timeouts and defaults inside
sets. It cannot serve Azure, because azure-native is not built on Terraform.

Its detailed diffs were compared once with 220 cases that pulumi-terraform-bridge records (commit 59de6c6). 218 agree,
and the other two do not record whether a map was null or empty.
"""
