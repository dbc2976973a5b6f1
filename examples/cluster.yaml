# Three servers that know each other's addresses at first boot, and clients that join them with a secret.
region: virginia
addresses: {office: [203.0.113.0/24, 198.51.100.7]}
vars: {datacenter: dc1}
# Never type a real secret here. This stand-in lets you rehearse, and `check` and `up` warn of it until the stack
# has its own, encrypted: `pulumi config set --secret --path secrets.joinToken`.
secrets: {joinToken: example}
network:
  nat: per-zone
  allow: {office: [22, icmp]}
defaults:
  sshKeys: [files/ops.pub]
  userData: {template: files/join.sh}
instances:
  server:
    count: 3
    image: rocky-9
    allow: {self: [4647-4648, udp/4648], client: 4647}
  client:
    count: 2
    size: large
    arch: arm64
    allow: {instances: all}
