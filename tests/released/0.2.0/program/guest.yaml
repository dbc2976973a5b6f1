network:
  cidr: 10.0.0.0/16
  existing:
    aws: vpc-0123456789abcdef0
    gcp: projects/hub/global/networks/shared
    azure: /subscriptions/s/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/shared
  subnets:
    public:
      existing:
        aws: {zone1: subnet-0a1}
        gcp: projects/hub/regions/europe-west3/subnetworks/apps
        azure: /subscriptions/s/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/shared/subnets/apps
instances:
  guest:
    public: true
    publicIp:
      azure: /subscriptions/s/resourceGroups/hub/providers/Microsoft.Network/publicIPAddresses/app
      aws: 203.0.113.7
      gcp: 203.0.113.8
    identity:
      aws: app
      gcp: app@hub.iam.gserviceaccount.com
      azure: /subscriptions/s/resourcegroups/hub/providers/Microsoft.ManagedIdentity/userAssignedIdentities/app
    image:
      id: {aws: ami-0123456789abcdef0, gcp: acme/base, azure: "acme:base:gen2"}
      cloudInit: true
      secureBoot: true
    allow: {network: 443}
