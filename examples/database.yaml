# PostgreSQL in three zones, with failover by Patroni. Its disks are encrypted with your key and snapshotted,
# and its passwords are in no user data or state. Make the key and the two secrets first, and put their ids here.
# Writers list the three addresses: `host=A,B,C target_session_attrs=read-write sslmode=require`.
region: frankfurt
channel: beta # for secretFiles
addresses: {office: 203.0.113.0/24}
network:
  nat: per-zone # a machine needs a way out to fetch its secrets, even while another zone is down
defaults:
  image: debian-13 # it has PostgreSQL 17, which files/postgres.sh names
  sshKeys: [files/ops.pub]
instances:
  postgres:
    # renamedFrom: db # after a rename, so that nothing is replaced. A volume and a load balancer take it too
    count: 3 # etcd's members are fixed at the first boot, so add one with `etcdctl member add` as well
    size: 4cpu-16gb
    userData: {template: files/postgres.sh}
    allow: {self: [2379-2380, 5432, 8008], app: 5432, bastion: 22}
    volumes:
      data: # with the write-ahead log, so that one snapshot holds both
        size: 500gb
        mount: /srv/postgres
        snapshots: {every: 6h, keep: 14d}
        # To restore one machine's disk, as in docs/how-to/back-up-and-restore.md:
        # from: {postgres-1: SNAPSHOT_ID}
        # generation: {postgres-1: 2}
        # To start on disks that you have, as in docs/how-to/adopt-existing-data.md. Each needs the cluster in its
        # folder `data`, since a member with none could start first and make an empty one:
        # existing: {postgres-0: VOLUME_ID, postgres-1: VOLUME_ID, postgres-2: VOLUME_ID}
      etcd: # apart from the data, because a restore must not take an etcd member back in time
        size: 64gb
        mount: /srv/etcd
    diskKey:
      aws: arn:aws:kms:eu-central-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
      gcp: projects/acme-keys/locations/europe-west3/keyRings/disks/cryptoKeys/postgres
      azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/keys/providers/Microsoft.Compute/diskEncryptionSets/postgres
    secretFiles: # PostgreSQL takes these when the cluster is made. To change one later, also run ALTER ROLE
      superuser:
        aws: arn:aws:secretsmanager:eu-central-1:111122223333:secret:postgres-superuser-a1B2c3
        gcp: projects/acme-keys/secrets/postgres-superuser
        azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/keys/providers/Microsoft.KeyVault/vaults/acme/secrets/postgres-superuser
      replication:
        aws: arn:aws:secretsmanager:eu-central-1:111122223333:secret:postgres-replication-d4E5f6
        gcp: projects/acme-keys/secrets/postgres-replication
        azure: /subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/keys/providers/Microsoft.KeyVault/vaults/acme/secrets/postgres-replication
  app: {allow: {bastion: 22}}
  bastion: {size: micro, public: true, allow: {office: 22}}
loadBalancers:
  # Readers connect here. Its check also holds a rollout back until the last machine serves again.
  reads: {to: postgres, allow: {app: 5432}, health: "http:8008/read-only"}
