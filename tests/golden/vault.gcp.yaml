triptych:index:Instance$gcp:compute/address:Address::bastion-0:
  inputs: {addressType: EXTERNAL, name: shop-prod-02ed10-bastion-0, region: asia-northeast1}
triptych:index:Instance$gcp:compute/address:Address::bastion-0-in-public:
  dependencies: [Subnetwork main-public]
  inputs: {addressType: INTERNAL, name: shop-prod-02ed10-bastion-0-in-public, region: asia-northeast1, subnetwork: projects/sandbox/regions/asia-northeast1/subnetworks/shop-prod-02ed10-main-public}
triptych:index:Instance$gcp:compute/address:Address::store-0-in-vault:
  dependencies: [Subnetwork main-vault]
  inputs: {addressType: INTERNAL, name: shop-prod-02ed10-store-0-in-vault, region: asia-northeast1, subnetwork: projects/sandbox/regions/asia-northeast1/subnetworks/shop-prod-02ed10-main-vault}
triptych:index:Instance$gcp:compute/disk:Disk::bastion-0-sessions:
  inputs: {name: shop-prod-02ed10-bastion-0-sessions-disk, size: 200, type: pd-standard, zone: asia-northeast1-a}
  protect: true
triptych:index:Instance$gcp:compute/disk:Disk::store-0-data:
  inputs: {name: shop-prod-02ed10-store-0-data-disk, provisionedIops: 6000, provisionedThroughput: 250, size: 500, type: hyperdisk-balanced, zone: asia-northeast1-b}
  protect: true
triptych:index:Instance$gcp:compute/firewall:Firewall::bastion-from-office:
  dependencies: [Network main]
  inputs:
    allows:
    - ports: ['22']
      protocol: tcp
    direction: INGRESS
    name: shop-prod-02ed10-bastion-from-office
    network: projects/sandbox/global/networks/shop-prod-02ed10-main
    sourceRanges: [203.0.113.0/24]
    targetTags: [shop-prod-02ed10-bastion-members]
triptych:index:Instance$gcp:compute/firewall:Firewall::store-from-bastion:
  dependencies: [Network main]
  inputs:
    allows:
    - ports: ['22']
      protocol: tcp
    direction: INGRESS
    name: shop-prod-02ed10-store-from-bastion
    network: projects/sandbox/global/networks/shop-prod-02ed10-main
    sourceTags: [shop-prod-02ed10-bastion-members]
    targetTags: [shop-prod-02ed10-store-members]
triptych:index:Instance$gcp:compute/instance:Instance::bastion-0:
  delete_before_replace: true
  dependencies: [Address bastion-0, Address bastion-0-in-public, Disk bastion-0-sessions, Subnetwork main-public]
  ignore_changes: [metadata]
  inputs:
    allowStoppingForUpdate: true
    attachedDisks:
    - {deviceName: sessions, source: projects/sandbox/zones/asia-northeast1-a/disks/shop-prod-02ed10-bastion-0-sessions-disk}
    bootDisk:
      autoDelete: true
      initializeParams:
        image: ubuntu-os-cloud/ubuntu-2404-lts-amd64
        labels: {triptych-build: eef03feb3226}
        size: 30
        type: pd-balanced
    canIpForward: false
    labels: {triptych-build: eef03feb3226}
    machineType: e2-micro
    metadata: {block-project-ssh-keys: 'true', enable-oslogin: 'false', ssh-keys: 'ops:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com', user-data: I2Nsb3VkLWNvbmZpZwpwYWNrYWdlX3VwZ3JhZGU6IHRydWUK,
      user-data-encoding: base64}
    name: shop-prod-02ed10-bastion-0
    networkInterfaces:
    - accessConfigs:
      - {natIp: 198.19.77.83}
      networkIp: 10.40.14.138
      subnetwork: projects/sandbox/regions/asia-northeast1/subnetworks/shop-prod-02ed10-main-public
    shieldedInstanceConfig: {enableIntegrityMonitoring: true, enableSecureBoot: true, enableVtpm: true}
    tags: [shop-prod-02ed10-main-all, shop-prod-02ed10-bastion-members]
    zone: asia-northeast1-a
  replace_on_changes: ['labels["triptych-build"]']
triptych:index:Instance$gcp:compute/instance:Instance::store-0:
  delete_before_replace: true
  dependencies: [Address store-0-in-vault, Disk store-0-data, Subnetwork main-vault]
  ignore_changes: [metadata]
  inputs:
    allowStoppingForUpdate: true
    attachedDisks:
    - {deviceName: data, source: projects/sandbox/zones/asia-northeast1-b/disks/shop-prod-02ed10-store-0-data-disk}
    bootDisk:
      autoDelete: true
      initializeParams:
        image: ubuntu-os-cloud/ubuntu-2404-lts-amd64
        labels: {triptych-build: bd5d26a75b83}
        size: 50
        type: hyperdisk-balanced
    canIpForward: false
    labels: {triptych-build: bd5d26a75b83}
    machineType: n4-highmem-2
    metadata: {block-project-ssh-keys: 'true', enable-oslogin: 'false', ssh-keys: 'ops:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com'}
    name: shop-prod-02ed10-store-0
    networkInterfaces:
    - {networkIp: 10.40.46.123, nicType: GVNIC, subnetwork: projects/sandbox/regions/asia-northeast1/subnetworks/shop-prod-02ed10-main-vault}
    shieldedInstanceConfig: {enableIntegrityMonitoring: true, enableSecureBoot: true, enableVtpm: true}
    tags: [shop-prod-02ed10-main-all, shop-prod-02ed10-store-members]
    zone: asia-northeast1-b
  protect: true
  replace_on_changes: ['labels["triptych-build"]']
triptych:index:Instance::bastion:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:7a0ee4d4199c', disk: '2:47e2c355230c', size: '2:7d3291b61b57', tags: '2:44136fa355b3', volumes: '2:18c43e264499'}
      build: eef03feb3226
      builds:
        bastion-0: {build: eef03feb3226, uniqueId: '5994446168478760977'}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: efa1f375d761, userData: 34416f4fd52c}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: pd-balanced}
      firstKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      format: 2
      identity: null
      ignoreDrift: []
      namePrefix: shop-prod-02ed10
      native: 44136fa355b3
      ownedIps: {}
      privateIps: {}
      protectVolumes: true
      public: true
      rebuild: 0
      region: asia-northeast1
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: public
      type: e2-micro
      volumeIds: {bastion-0-sessions: projects/sandbox/zones/asia-northeast1-a/disks/shop-prod-02ed10-bastion-0-sessions-disk}
      volumeNative: 4f53cda18c2b
      volumes:
        sessions: {sizeGb: 200, slot: 18, type: pd-standard}
      zones: [1]
    ids: [projects/sandbox/zones/asia-northeast1-a/disks/shop-prod-02ed10-bastion-0-sessions-disk, projects/sandbox/zones/asia-northeast1-a/instances/shop-prod-02ed10-bastion-0]
triptych:index:Instance::store:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:b277c639c398', disk: '2:57f405ce87a8', size: '2:c0894578daa1', tags: '2:44136fa355b3', volumes: '2:1ea1d3bf66a7'}
      build: bd5d26a75b83
      builds:
        store-0: {build: bd5d26a75b83, uniqueId: '5375349422238878013'}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: e6f0a1fbb43c, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 50, type: hyperdisk-balanced}
      firstKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      format: 2
      identity: null
      ignoreDrift: []
      namePrefix: shop-prod-02ed10
      native: 44136fa355b3
      ownedIps: {}
      privateIps: {}
      protectVolumes: true
      public: false
      rebuild: 0
      region: asia-northeast1
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: vault
      type: n4-highmem-2
      volumeIds: {store-0-data: projects/sandbox/zones/asia-northeast1-b/disks/shop-prod-02ed10-store-0-data-disk}
      volumeNative: 4f53cda18c2b
      volumes:
        data: {sizeGb: 500, slot: 17, type: hyperdisk-balanced}
      zones: [2]
    ids: [projects/sandbox/zones/asia-northeast1-b/disks/shop-prod-02ed10-store-0-data-disk, projects/sandbox/zones/asia-northeast1-b/instances/shop-prod-02ed10-store-0]
triptych:index:Network$gcp:compute/network:Network::main:
  inputs: {autoCreateSubnetworks: false, name: shop-prod-02ed10-main}
triptych:index:Network$gcp:compute/subnetwork:Subnetwork::main-private:
  dependencies: [Network main]
  inputs:
    ipCidrRange: 10.40.16.0/20
    logConfig: {aggregationInterval: INTERVAL_10_MIN, flowSampling: 1, metadata: INCLUDE_ALL_METADATA}
    name: shop-prod-02ed10-main-private
    network: projects/sandbox/global/networks/shop-prod-02ed10-main
    privateIpGoogleAccess: false
    region: asia-northeast1
triptych:index:Network$gcp:compute/subnetwork:Subnetwork::main-public:
  dependencies: [Network main]
  inputs:
    ipCidrRange: 10.40.0.0/20
    logConfig: {aggregationInterval: INTERVAL_10_MIN, flowSampling: 1, metadata: INCLUDE_ALL_METADATA}
    name: shop-prod-02ed10-main-public
    network: projects/sandbox/global/networks/shop-prod-02ed10-main
    privateIpGoogleAccess: true
    region: asia-northeast1
triptych:index:Network$gcp:compute/subnetwork:Subnetwork::main-vault:
  dependencies: [Network main]
  inputs:
    ipCidrRange: 10.40.32.0/20
    logConfig: {aggregationInterval: INTERVAL_10_MIN, flowSampling: 1, metadata: INCLUDE_ALL_METADATA}
    name: shop-prod-02ed10-main-vault
    network: projects/sandbox/global/networks/shop-prod-02ed10-main
    privateIpGoogleAccess: false
    region: asia-northeast1
triptych:index:Network::main:
  ignore_changes: ['*']
  outputs:
    deployed:
      cidr: 10.40.0.0/16
      cloud: gcp
      existing: null
      format: 2
      namePrefix: shop-prod-02ed10
      region: asia-northeast1
      subnets: {private: 10.40.16.0/20, public: 10.40.0.0/20, vault: 10.40.32.0/20}
    ids: [projects/sandbox/global/networks/shop-prod-02ed10-main]
