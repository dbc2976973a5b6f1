triptych:index:Instance$azure-native:compute:VirtualMachine::app-0:
  delete_before_replace: true
  dependencies: [NetworkInterface app-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2als_v2}
    location: uksouth
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-app-0}
    osProfile:
      adminUsername: ops
      computerName: app-0
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINRn+0ZuB05CdgewLKnb6NH31RRtpzvgjahFYI9uNL4t, path: /home/ops/.ssh/authorized_keys}
    resourceGroupName: shop-prod-02ed10-main
    securityProfile:
      securityType: TrustedLaunch
      uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}
    storageProfile:
      dataDisks: []
      imageReference: {offer: ubuntu-24_04-lts, publisher: Canonical, sku: server, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-app-0-os
    tags: {triptych-build: 45a31955d246}
    vmName: shop-prod-02ed10-app-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::app-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-app-members, location: uksouth, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:NetworkInterface::app-0:
  dependencies: [ApplicationSecurityGroup app-members, NetworkSecurityGroup app-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-app-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: uksouth
    networkInterfaceName: shop-prod-02ed10-app-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-app-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::app-rules:
  dependencies: [ResourceGroup main]
  inputs:
    location: uksouth
    networkSecurityGroupName: shop-prod-02ed10-app-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance::app:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:44136fa355b3', disk: '2:fe411c6e7f0f', size: '2:35699c2b7c91', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 45a31955d246
      builds:
        app-0: {build: 45a31955d246, uniqueId: 81a91291-1ebc-40a5-a8ca-f5832df9e933}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
        subnet: 715dc8493c36, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: Premium_LRS}
      firstKeys: []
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
      region: uksouth
      replicas: {}
      sshKeys: []
      subnet: private
      type: Standard_B2als_v2
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-app-0]
triptych:index:Network$azure-native:network:ApplicationSecurityGroup::main-all:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-main-all, location: uksouth, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:NatGateway::main-nat:
  dependencies: [PublicIPAddress main-nat, ResourceGroup main]
  inputs:
    location: uksouth
    natGatewayName: shop-prod-02ed10-main-nat
    publicIpAddresses:
    - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/publicIPAddresses/shop-prod-02ed10-main-nat}
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard}
triptych:index:Network$azure-native:network:PublicIPAddress::main-nat:
  dependencies: [ResourceGroup main]
  inputs:
    location: uksouth
    publicIPAllocationMethod: Static
    publicIpAddressName: shop-prod-02ed10-main-nat
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard}
triptych:index:Network$azure-native:network:Subnet::main-private:
  dependencies: [NatGateway main-nat, Subnet main-public, VirtualNetwork main, ResourceGroup main]
  inputs:
    addressPrefix: 10.0.16.0/20
    defaultOutboundAccess: false
    natGateway: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/natGateways/shop-prod-02ed10-main-nat}
    privateEndpointNetworkPolicies: Disabled
    privateLinkServiceNetworkPolicies: Enabled
    resourceGroupName: shop-prod-02ed10-main
    subnetName: private
    virtualNetworkName: shop-prod-02ed10-main
triptych:index:Network$azure-native:network:Subnet::main-public:
  dependencies: [VirtualNetwork main, ResourceGroup main]
  inputs: {addressPrefix: 10.0.0.0/20, defaultOutboundAccess: false, privateEndpointNetworkPolicies: Disabled, privateLinkServiceNetworkPolicies: Enabled, resourceGroupName: shop-prod-02ed10-main, subnetName: public,
    virtualNetworkName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:VirtualNetwork::main:
  dependencies: [ResourceGroup main]
  inputs:
    addressSpace:
      addressPrefixes: [10.0.0.0/16]
    enableDdosProtection: false
    enableVmProtection: false
    location: uksouth
    resourceGroupName: shop-prod-02ed10-main
    virtualNetworkName: shop-prod-02ed10-main
triptych:index:Network$azure-native:resources:ResourceGroup::main:
  ignore_changes: [location]
  inputs: {location: uksouth, resourceGroupName: shop-prod-02ed10-main}
  retain_on_delete: true
triptych:index:Network::main:
  ignore_changes: ['*']
  outputs:
    deployed:
      cidr: 10.0.0.0/16
      cloud: azure
      existing: null
      format: 2
      namePrefix: shop-prod-02ed10
      region: uksouth
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main]
