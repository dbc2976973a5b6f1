region: frankfurt
channel: beta
addresses: {office: [192.0.2.0/24, 198.51.100.7]}
tags: {team: storefront}
vars: {datacenter: dc1}
network:
  flowLogs: true
  subnets: {vault: {cidr: 10.0.32.0/20, access: isolated}}
  allow: {office: [22, icmp]}
  routes: {pods: {to: 10.200.0.0/24, via: gate-0}}
instances:
  web:
    count: 2
    size: medium
    public: true
    spread: true
    sshKeys: [ops.pub]
    userData: "#cloud-config\npackages: [nginx]\n"
    allow: {internet: [80, 443]}
    tags: {tier: front}
    ansibleGroups: [front]
    ignoreDrift: [allow, tags.owner]
    replicas: {web-1: {rebuild: 1}}
  db:
    size: 4cpu-16gb
    image: debian-13
    sshKeys: [ops.pub]
    sshUser: dba
    userData: {template: join.sh}
    allow: {web: 5432, self: [2379-2380, udp/8472]}
    volumes:
      data: {size: 500gb, iops: 6000, throughput: 250}
      log: {size: 100gb, iops: 4000, slot: 3}
  store:
    image: rocky-9
    subnet: vault
    zone: 2
    disk: 50gb
    protect: true
    allow: {instances: all}
    volumes: {archive: 20gb}
    ignoreDrift: [size, disk, volumes, tags]
  batch: {arch: arm64, size: large, spot: true}
  gate:
    zone: 1
    privateIp: 10.0.16.10
    forwarding: true
    ignoreDrift: [size]
    roles:
      aws: ["arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess"]
      gcp: [roles/compute.viewer]
      azure: [Reader]
    native:
      aws: {instance: {credit_specification: {cpu_credits: standard}}}
      gcp: {instance: {description: The way to the pods, metadata: {serial-port-enable: "false"}}}
      azure: {interface: {enable_accelerated_networking: true}}
      azurerm: {interface: {accelerated_networking_enabled: true}}
  model: {size: 4cpu-15gb, zone: 2, gpu: t4, localSsd: true}
loadBalancers:
  front: {to: web, public: true, allow: {internet: [443, udp/443]}, health: "http:80/healthz"}
  inner: {to: db, privateIp: 10.0.16.50, allow: {web: 5432}}
