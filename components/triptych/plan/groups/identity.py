from triptych.plan.groups.groups import IdentityDriver as IdentityDriver
