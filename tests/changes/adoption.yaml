# A hand-made deployment whose network, addresses and disk are kept.
network:
  existing:
    aws: vpc-0123456789abcdef0
    gcp: projects/acme-shop/global/networks/legacy
    azure: /subscriptions/0b1f6471/resourceGroups/legacy/providers/Microsoft.Network/virtualNetworks/legacy
  subnets:
    public:
      existing:
        aws: {zone2: subnet-0aaaaaaaaaaaaaaa2}
        gcp: projects/acme-shop/regions/europe-west3/subnetworks/front
        azure: /subscriptions/0b1f6471/resourceGroups/legacy/providers/Microsoft.Network/virtualNetworks/legacy/subnets/front
instances:
  files:
    zone: 2
    public: true
    privateIp: 10.20.0.15
    publicIp:
      default: 203.0.113.7
      azure: /subscriptions/0b1f6471/resourceGroups/legacy/providers/Microsoft.Network/publicIPAddresses/files
    volumes:
      data:
        size: 200gb
        existing:
          files-0:
            aws: vol-0123456789abcdef0
            gcp: projects/acme-shop/zones/europe-west3-b/disks/files-data
            azure: /subscriptions/0b1f6471/resourceGroups/legacy/providers/Microsoft.Compute/disks/files-data
