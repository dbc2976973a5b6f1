# The least that is useful: one private Ubuntu machine, with outbound access and nothing inbound.
region: london
instances: {app: {}}
