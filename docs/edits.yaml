# The cases from which make_edits.py works out edits.md. Each side of a case is laid over `stack`.
# A row's cases must all have the same effect on a cloud. `appliedAs` names the scenarios of tests/real/edits/table.py
# that apply such an edit with the real providers; those of scaled groups are in tests/real/features.
stack:
  region: frankfurt
  channel: beta
  instances:
    app: {count: 2, size: large}
    db: {count: 3, size: large, volumes: {data: {size: 100gb}}}
    gate: {public: true, forwarding: true}
    web: {scale: {min: 2, max: 4}}

x-roles: &roles
  {aws: [AmazonS3ReadOnlyAccess], gcp: [roles/storage.objectViewer], azure: [Storage Blob Data Reader]}
x-snapshot: &snapshot
  aws: snap-0123456789abcdef0
  gcp: projects/acme-shop/global/snapshots/monday
  azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/a/providers/Microsoft.Compute/snapshots/monday
x-key: &key
  aws: arn:aws:kms:eu-central-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
  gcp: projects/acme-keys/locations/europe-west3/keyRings/disks/cryptoKeys/db
  azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/a/providers/Microsoft.Compute/diskEncryptionSets/db
x-address: &address
  default: 203.0.113.7
  azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/a/providers/Microsoft.Network/publicIPAddresses/a

rows:
  - edit: Add a group, or raise `count`
    appliedAs: Add a group
    cases:
      - after: {instances: {cache: {}}}
      - after: {instances: {db: {count: 4}}}
  - edit: Lower `count`, or disable one machine under `replicas`
    appliedAs: Disable one machine
    cases:
      - after: {instances: {app: {count: 1}}}
      - after: {instances: {app: {replicas: {app-0: {enabled: false}}}}}
  - edit: Add a subnet, volume or load balancer
    appliedAs: Add a group
    cases:
      - after: {network: {subnets: {more: {cidr: 10.0.32.0/20}}}}
      - after: {instances: {db: {volumes: {logs: 20gb}}}}
      - after: {loadBalancers: {inner: {to: db, allow: {app: 5432}}}}
  - edit: Add the first route to a network with a scaled group
    cases:
      - after: {network: {routes: {pods: {to: 10.200.0.0/24, via: gate-0}}}}
  - edit: Change `allow`, `tags`, `snapshots` or `forwarding`
    appliedAs: Add or remove a rule
    cases:
      - after: {instances: {db: {allow: {app: 5432}}}}
      - after: {instances: {db: {tags: {team: search}}}}
      - after: {instances: {db: {volumes: {data: {snapshots: true}}}}}
      - after: {instances: {db: {forwarding: true}}}
  - edit: Give a group its first `roles`
    appliedAs: Change `roles`
    cases:
      - after: {instances: {app: {roles: *roles}}}
  - edit: Take its last `roles` away
    appliedAs: Change `roles`
    cases:
      - before: {instances: {app: {roles: *roles}}}
  - edit: Change `sshKeys`
    appliedAs: Change `sshKeys`
    cases:
      - before: {instances: {app: {sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB]}}}
        after: {instances: {app: {sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC]}}}
  - edit: Change `size`
    appliedAs: Change `size`
    cases:
      - after: {instances: {db: {size: xlarge}}}
  - edit: Change `arch`, or the `size` of a machine with local SSD
    appliedAs: Change `size`
    cases:
      - after: {instances: {app: {arch: arm64}}}
      - before: {instances: {app: {localSsd: true}}}
        after: {instances: {app: {localSsd: true, size: 2xlarge}}}
  - edit: Change `image`, `userData`, `sshUser`, `spread`, `spot`, `mount` or `rebuild`
    appliedAs: Change `image`
    cases:
      - after: {instances: {db: {image: debian-13}}}
      - after: {instances: {db: {userData: "#!/bin/sh\ndate\n"}}}
      - after: {instances: {db: {sshUser: dev}}}
      - after: {instances: {db: {spread: true}}}
      - after: {instances: {app: {spot: true}}}
      - after: {instances: {db: {volumes: {data: {mount: /srv/data}}}}}
      - after: {instances: {db: {rebuild: 1}}}
  - edit: Move a private machine with no volume to another `subnet` or `zone`
    appliedAs: Change `subnet`
    cases:
      - after: {instances: {app: {public: true}}}
      - after: {instances: {app: {zone: 3}}}
  - edit: Move a public machine
    appliedAs: Change `subnet`
    cases:
      - after: {instances: {gate: {zone: 2}}}
  - edit: Change `privateIp`, or give `publicIp` to a machine that has an address
    appliedAs: Change `privateIp`
    cases:
      - before: {instances: {gate: {privateIp: 10.0.0.10}}}
        after: {instances: {gate: {privateIp: 10.0.0.11}}}
      - after: {instances: {gate: {publicIp: *address}}}
  - edit: Change a load balancer's `public`, `subnet` or `privateIp`
    appliedAs: Change `privateIp`
    cases:
      - before: {loadBalancers: {inner: {to: db, allow: {app: 5432}, privateIp: 10.0.16.40}}}
        after: {loadBalancers: {inner: {to: db, allow: {app: 5432}, privateIp: 10.0.16.50}}}
      - before: {loadBalancers: {inner: {to: db, allow: {app: 5432}}}}
        after: {loadBalancers: {inner: {to: db, allow: {app: 5432}, subnet: public}}}
      - before: {loadBalancers: {inner: {to: db, allow: {app: 5432}}}}
        after: {loadBalancers: {inner: {to: db, allow: {internet: 443}, public: true}}}
  - edit: Grow a volume, or change its `iops` or `throughput`
    appliedAs: Grow a volume
    cases:
      - after: {instances: {db: {volumes: {data: {size: 200gb}}}}}
      - before: {instances: {db: {volumes: {data: {iops: 4000, throughput: 200}}}}}
        after: {instances: {db: {volumes: {data: {iops: 6000, throughput: 250}}}}}
  - edit: Grow a boot disk
    appliedAs: Grow a volume
    cases:
      - after: {instances: {db: {disk: 100gb}}}
  - edit: Shrink a volume, or change its zone, `type`, `slot`, `filesystem` or `diskKey`
    appliedAs: Shrink a volume
    cases:
      - after: {instances: {db: {volumes: {data: {size: 50gb}}}}}
      - after: {instances: {db: {zone: 2}}}
      - before: {instances: {db: {volumes: {data: {size: 200gb}}}}}
        after: {instances: {db: {volumes: {data: {size: 200gb, type: hdd}}}}}
      - after: {instances: {db: {volumes: {data: {slot: 9}}}}}
      - before: {instances: {db: {volumes: {data: {mount: /srv/data}}}}}
        after: {instances: {db: {volumes: {data: {mount: /srv/data, filesystem: xfs}}}}}
      - after: {instances: {db: {diskKey: *key}}}
  - edit: Remove a protected volume, or its machine
    appliedAs: Remove a volume
    cases:
      - after: {instances: {db: {volumes: {data: {enabled: false}}}}}
      - after: {instances: {db: {count: 2}}}
  - edit: Remove an unprotected volume, and so its data
    appliedAs: Remove a volume
    cases:
      - before: {instances: {db: {protect: false}}}
        after: {instances: {db: {protect: false, volumes: {data: {enabled: false}}}}}
  - edit: Restore a volume, with `from` and `generation`
    appliedAs: Raise a volume's
    cases:
      - after: {instances: {db: {volumes: {data: {from: {db-1: *snapshot}, generation: {db-1: 2}}}}}}
  - edit: Rename a group, volume or load balancer, with `renamedFrom`
    appliedAs: Give a group, volume
    cases:
      - after: {instances: {app: {enabled: false}, api: {count: 2, size: large, renamedFrom: app}}}
      - after: {instances: {db: {volumes: {data: {enabled: false}, wal: {size: 100gb, renamedFrom: data}}}}}
      - before: {loadBalancers: {inner: {to: db, allow: {app: 5432}}}}
        after: {loadBalancers: {store: {to: db, allow: {app: 5432}, renamedFrom: inner}}}
  - edit: Change `cloud`, `region`, `namePrefix` or a `cidr`
    appliedAs: Change `cloud`
    cases:
      - {before: {cloud: aws}, after: {cloud: gcp}}
      - after: {region: london}
      - after: {namePrefix: other}
      - after: {network: {cidr: 10.0.0.0/17}}
  - edit: Change a scaled group's `min`, `max` or `cpu`
    cases:
      - after: {instances: {web: {scale: {min: 3, max: 6, cpu: 50}}}}
  - edit: Change a scaled group's `size`, `userData` or `rebuild`
    cases:
      - after: {instances: {web: {size: xlarge}}}
      - after: {instances: {web: {userData: "#!/bin/sh\ndate\n"}}}
      - after: {instances: {web: {rebuild: 1}}}
  - edit: Go from `count` to `scale`, or back
    cases:
      - after: {instances: {app: {scale: 2}}}
      - after: {instances: {web: {count: 2}}}

notes: |
  "Live" means that no machine stops. "Rolls" means that the cloud adds new machines before it takes the old ones away.

  Reordering a file changes nothing, and neither does a newer image or a new release of Triptych. Raise `rebuild` to take the
  newest image. That also lets through a refused change of `size`, `arch`, `disk` or `roles`, by replacing the machines.

  A machine that moves may get new addresses. Peers whose user data names those keep the old ones until you rebuild them.

  **To delete data,** set `protect: false` on the group and run `up`. Then remove the volume or the group, and run `up` again.
