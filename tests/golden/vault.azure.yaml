triptych:index:Instance$azure-native:compute:Disk::bastion-0-sessions:
  dependencies: [ResourceGroup main]
  inputs:
    creationData: {createOption: Empty}
    diskName: shop-prod-02ed10-bastion-0-sessions-disk
    diskSizeGB: 200
    location: japaneast
    networkAccessPolicy: DenyAll
    publicNetworkAccess: Disabled
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard_LRS}
    zones: ['1']
  protect: true
  replace_on_changes: [zones]
triptych:index:Instance$azure-native:compute:Disk::store-0-data:
  dependencies: [ResourceGroup main]
  inputs:
    creationData: {createOption: Empty}
    diskIOPSReadWrite: 6000
    diskMBpsReadWrite: 250
    diskName: shop-prod-02ed10-store-0-data-disk
    diskSizeGB: 500
    location: japaneast
    networkAccessPolicy: DenyAll
    publicNetworkAccess: Disabled
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: PremiumV2_LRS}
    zones: ['2']
  protect: true
  replace_on_changes: [zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::bastion-0:
  delete_before_replace: true
  dependencies: [Disk bastion-0-sessions, NetworkInterface bastion-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2ats_v2}
    location: japaneast
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-bastion-0}
    osProfile:
      adminUsername: ops
      computerName: bastion-0
      customData: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBiYXNlNjQKCkkyTnNiM1ZrTFdOdmJtWnBad3B3WVdOcllXZGxYM1Z3WjNKaFpHVTZJSFJ5ZFdVSwotLT1fdHJpcHR5Y2gKQ29udGVudC1UeXBlOiB0ZXh0L2Nsb3VkLWNvbmZpZwpNZXJnZS1UeXBlOiBkaWN0KHJlcGxhY2UpCgojY2xvdWQtY29uZmlnCnVzZXJzOgotIGRlZmF1bHQKLSBuYW1lOiBvcHMKICBzaGVsbDogL2Jpbi9iYXNoCiAgbG9ja19wYXNzd2Q6IHRydWUKICBzdWRvOiBBTEw9KEFMTCkgTk9QQVNTV0Q6QUxMCiAgc3NoX2F1dGhvcml6ZWRfa2V5czoKICAtIHNzaC1lZDI1NTE5IEFBQUFDM056YUMxbFpESTFOVEU1QUFBQUlGZjE4dGtNb3VSRkxZZVoxT0RkNmNmRC9zT2licXkvdlVaRWdjbml2R2hXIG9wc0BleGFtcGxlLmNvbQoKLS09X3RyaXB0eWNoLS0K
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    resourceGroupName: shop-prod-02ed10-main
    securityProfile:
      securityType: TrustedLaunch
      uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}
    storageProfile:
      dataDisks:
      - caching: None
        createOption: Attach
        deleteOption: Detach
        lun: 18
        managedDisk: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-bastion-0-sessions-disk}
      imageReference: {offer: ubuntu-24_04-lts, publisher: Canonical, sku: server, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-bastion-0-os
    tags: {triptych-build: eef03feb3226}
    vmName: shop-prod-02ed10-bastion-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::store-0:
  delete_before_replace: true
  dependencies: [Disk store-0-data, NetworkInterface store-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_E2as_v5}
    location: japaneast
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-store-0}
    osProfile:
      adminUsername: ops
      computerName: store-0
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    resourceGroupName: shop-prod-02ed10-main
    securityProfile:
      securityType: TrustedLaunch
      uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}
    storageProfile:
      dataDisks:
      - caching: None
        createOption: Attach
        deleteOption: Detach
        lun: 17
        managedDisk: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-store-0-data-disk}
      imageReference: {offer: ubuntu-24_04-lts, publisher: Canonical, sku: server, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 50
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-store-0-os
    tags: {triptych-build: bd5d26a75b83}
    vmName: shop-prod-02ed10-store-0
    zones: ['2']
  protect: true
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::bastion-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-bastion-members, location: japaneast, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::store-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-store-members, location: japaneast, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:NetworkInterface::bastion-0:
  dependencies: [ApplicationSecurityGroup bastion-members, NetworkSecurityGroup bastion-rules, PublicIPAddress bastion-0, ApplicationSecurityGroup main-all, Subnet main-public, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-bastion-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      publicIPAddress: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/publicIPAddresses/shop-prod-02ed10-bastion-0}
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/public, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: japaneast
    networkInterfaceName: shop-prod-02ed10-bastion-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-bastion-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::store-0:
  dependencies: [ApplicationSecurityGroup store-members, NetworkSecurityGroup store-rules, ApplicationSecurityGroup main-all, Subnet main-vault, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-store-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/vault, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: japaneast
    networkInterfaceName: shop-prod-02ed10-store-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-store-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::bastion-rules:
  dependencies: [ResourceGroup main]
  inputs:
    location: japaneast
    networkSecurityGroupName: shop-prod-02ed10-bastion-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['22']
      direction: Inbound
      name: allow-office-tcp
      priority: 100
      protocol: Tcp
      sourceAddressPrefixes: [203.0.113.0/24]
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::store-rules:
  dependencies: [ApplicationSecurityGroup bastion-members, ResourceGroup main]
  inputs:
    location: japaneast
    networkSecurityGroupName: shop-prod-02ed10-store-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['22']
      direction: Inbound
      name: allow-bastion-tcp
      priority: 100
      protocol: Tcp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-bastion-members}
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
    - {access: Allow, destinationAddressPrefix: VirtualNetwork, destinationPortRange: '*', direction: Outbound, name: outbound-allow-network, priority: 4095, protocol: '*', sourceAddressPrefix: VirtualNetwork,
      sourcePortRange: '*'}
    - {access: Deny, destinationAddressPrefix: Internet, destinationPortRange: '*', direction: Outbound, name: outbound-deny-internet, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:PublicIPAddress::bastion-0:
  dependencies: [ResourceGroup main]
  inputs:
    location: japaneast
    publicIPAllocationMethod: Static
    publicIpAddressName: shop-prod-02ed10-bastion-0
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard}
    zones: ['1', '2', '3']
triptych:index:Instance::bastion:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:7a0ee4d4199c', disk: '2:fe411c6e7f0f', size: '2:5bd4296e196d', tags: '2:44136fa355b3', volumes: '2:907cf3cad602'}
      build: eef03feb3226
      builds:
        bastion-0: {build: eef03feb3226, uniqueId: 73d622ba-eb6b-4758-bbc0-451d926c7b75}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: efa1f375d761, userData: 34416f4fd52c}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: Premium_LRS}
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
      region: japaneast
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: public
      type: Standard_B2ats_v2
      volumeIds: {bastion-0-sessions: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-bastion-0-sessions-disk}
      volumeNative: 4f53cda18c2b
      volumes:
        sessions: {sizeGb: 200, slot: 18, type: Standard_LRS}
      zones: [1]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-bastion-0-sessions-disk, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-bastion-0]
triptych:index:Instance::store:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:788a934ec1a2', disk: '2:b24a639410ab', size: '2:e45820c5472f', tags: '2:44136fa355b3', volumes: '2:7fbb8d69fb88'}
      build: bd5d26a75b83
      builds:
        store-0: {build: bd5d26a75b83, uniqueId: d62af725-dc56-487e-877f-6bb4edda49ac}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: e6f0a1fbb43c, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 50, type: Premium_LRS}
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
      region: japaneast
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: vault
      type: Standard_E2as_v5
      volumeIds: {store-0-data: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-store-0-data-disk}
      volumeNative: 4f53cda18c2b
      volumes:
        data: {sizeGb: 500, slot: 17, type: PremiumV2_LRS}
      zones: [2]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/disks/shop-prod-02ed10-store-0-data-disk, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-store-0]
triptych:index:Network$azure-native:network:ApplicationSecurityGroup::main-all:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-main-all, location: japaneast, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:FlowLog::main:
  dependencies: [VirtualNetwork main, StorageAccount main-flow-logs]
  inputs:
    enabled: true
    flowLogName: shop-prod-02ed10-main-flow-logs
    format: {type: JSON, version: 2}
    location: japaneast
    networkWatcherName: NetworkWatcher_japaneast
    resourceGroupName: NetworkWatcherRG
    retentionPolicy: {days: 365, enabled: true}
    storageId: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Storage/storageAccounts/flowlogs5bdcabd3811b
    targetResourceId: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main
triptych:index:Network$azure-native:network:Subnet::main-private:
  dependencies: [Subnet main-vault, VirtualNetwork main, ResourceGroup main]
  inputs: {addressPrefix: 10.40.16.0/20, defaultOutboundAccess: false, privateEndpointNetworkPolicies: Disabled, privateLinkServiceNetworkPolicies: Enabled, resourceGroupName: shop-prod-02ed10-main, subnetName: private,
    virtualNetworkName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:Subnet::main-public:
  dependencies: [VirtualNetwork main, ResourceGroup main]
  inputs: {addressPrefix: 10.40.0.0/20, defaultOutboundAccess: false, privateEndpointNetworkPolicies: Disabled, privateLinkServiceNetworkPolicies: Enabled, resourceGroupName: shop-prod-02ed10-main, subnetName: public,
    virtualNetworkName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:Subnet::main-vault:
  dependencies: [Subnet main-public, VirtualNetwork main, ResourceGroup main]
  inputs: {addressPrefix: 10.40.32.0/20, defaultOutboundAccess: false, privateEndpointNetworkPolicies: Disabled, privateLinkServiceNetworkPolicies: Enabled, resourceGroupName: shop-prod-02ed10-main, subnetName: vault,
    virtualNetworkName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:VirtualNetwork::main:
  dependencies: [ResourceGroup main]
  inputs:
    addressSpace:
      addressPrefixes: [10.40.0.0/16]
    enableDdosProtection: false
    enableVmProtection: false
    location: japaneast
    resourceGroupName: shop-prod-02ed10-main
    virtualNetworkName: shop-prod-02ed10-main
triptych:index:Network$azure-native:resources:ResourceGroup::main:
  ignore_changes: [location]
  inputs: {location: japaneast, resourceGroupName: shop-prod-02ed10-main}
  retain_on_delete: true
triptych:index:Network$azure-native:storage:StorageAccount::main-flow-logs:
  dependencies: [ResourceGroup main]
  inputs:
    accountName: flowlogs5bdcabd3811b
    allowBlobPublicAccess: false
    enableHttpsTrafficOnly: true
    kind: StorageV2
    location: japaneast
    minimumTlsVersion: TLS1_2
    networkRuleSet: {bypass: AzureServices, defaultAction: Deny}
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard_LRS}
triptych:index:Network::main:
  ignore_changes: ['*']
  outputs:
    deployed:
      cidr: 10.40.0.0/16
      cloud: azure
      existing: null
      format: 2
      namePrefix: shop-prod-02ed10
      region: japaneast
      subnets: {private: 10.40.16.0/20, public: 10.40.0.0/20, vault: 10.40.32.0/20}
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main]
