# Data with no way out: an isolated subnet behind a bastion, with flow logs and fast protected disks.
region: tokyo
addresses: {office: 203.0.113.0/24}
network:
  cidr: 10.40.0.0/16
  flowLogs: true
  subnets:
    vault: {cidr: 10.40.32.0/20, access: isolated}
defaults: {sshKeys: [files/ops.pub]}
instances:
  bastion:
    size: micro
    public: true
    allow: {office: 22}
    userData: |
      #cloud-config
      package_upgrade: true
    volumes:
      sessions: {size: 200gb, type: hdd}
  store:
    size: {aws: r6i.large, default: 2cpu-16gb}
    subnet: vault
    zone: 2
    disk: 50gb
    protect: true
    allow: {bastion: 22}
    volumes:
      data: {size: 500gb, iops: 6000, throughput: 250}
