"""The bridge: Pulumi plugins for `aws` and `gcp` that hand every call to the real Terraform provider.

It imitates pulumi-terraform-bridge, and shares nothing with the sandbox's stand-ins or with the export.
It is not pulumi-aws or pulumi-gcp: `additions.py` has all that it takes from them. Tests start at `live.Bridged`.
"""
