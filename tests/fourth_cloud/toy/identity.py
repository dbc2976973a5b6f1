"""The toy cloud's machines have no identity."""

from triptych.core.errors import Refusal
from triptych.plan.groups.groups import IdentityDriver


def _native_roles(roles):
    raise Refusal("Toy Cloud has no roles", "Remove `roles`.")


def _existing_id(identity):
    raise Refusal("Toy Cloud has no identities", "Remove `identity`.")


IDENTITY = IdentityDriver(native_roles=_native_roles, existing_id=_existing_id, nodes=lambda *_: ())
