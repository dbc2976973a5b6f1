triptych:index:Instance$azure-native:compute:VirtualMachine::broker-0:
  delete_before_replace: true
  dependencies: [VirtualMachineScaleSet broker-spread, NetworkInterface broker-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_E4ads_v6}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-broker-0}
    osProfile:
      adminUsername: ops
      computerName: broker-0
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
        name: shop-prod-02ed10-broker-0-os
    tags: {triptych-build: 98c4a7e90453}
    virtualMachineScaleSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachineScaleSets/shop-prod-02ed10-broker-spread}
    vmName: shop-prod-02ed10-broker-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::broker-1:
  delete_before_replace: true
  dependencies: [VirtualMachineScaleSet broker-spread, NetworkInterface broker-1, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_E4ads_v6}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-broker-1}
    osProfile:
      adminUsername: ops
      computerName: broker-1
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
        name: shop-prod-02ed10-broker-1-os
    tags: {triptych-build: 98c4a7e90453}
    virtualMachineScaleSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachineScaleSets/shop-prod-02ed10-broker-spread}
    vmName: shop-prod-02ed10-broker-1
    zones: ['2']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::broker-2:
  delete_before_replace: true
  dependencies: [VirtualMachineScaleSet broker-spread, NetworkInterface broker-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_E8ads_v6}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-broker-2}
    osProfile:
      adminUsername: ops
      computerName: broker-2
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
        name: shop-prod-02ed10-broker-2-os
    tags: {triptych-build: 98c4a7e90453}
    virtualMachineScaleSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachineScaleSets/shop-prod-02ed10-broker-spread}
    vmName: shop-prod-02ed10-broker-2
    zones: ['3']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::console-0:
  delete_before_replace: true
  dependencies: [NetworkInterface console-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2als_v2}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-console-0}
    osProfile:
      adminUsername: ops
      computerName: console-0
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
        name: shop-prod-02ed10-console-0-os
    tags: {triptych-build: 03505817fa07}
    vmName: shop-prod-02ed10-console-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::load-0:
  delete_before_replace: true
  dependencies: [NetworkInterface load-0, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    billingProfile: {maxPrice: -1}
    evictionPolicy: Deallocate
    hardwareProfile: {vmSize: Standard_D2as_v5}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-load-0}
    osProfile:
      adminUsername: ops
      computerName: load-0
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINRn+0ZuB05CdgewLKnb6NH31RRtpzvgjahFYI9uNL4t, path: /home/ops/.ssh/authorized_keys}
    priority: Spot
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
        name: shop-prod-02ed10-load-0-os
    tags: {triptych-build: d9ed22ab8d00}
    vmName: shop-prod-02ed10-load-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachine::load-1:
  delete_before_replace: true
  dependencies: [NetworkInterface load-1, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    billingProfile: {maxPrice: -1}
    evictionPolicy: Deallocate
    hardwareProfile: {vmSize: Standard_D2as_v5}
    location: westus2
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-load-1}
    osProfile:
      adminUsername: ops
      computerName: load-1
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINRn+0ZuB05CdgewLKnb6NH31RRtpzvgjahFYI9uNL4t, path: /home/ops/.ssh/authorized_keys}
    priority: Spot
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
        name: shop-prod-02ed10-load-1-os
    tags: {triptych-build: d9ed22ab8d00}
    vmName: shop-prod-02ed10-load-1
    zones: ['2']
  replace_on_changes: ['tags["triptych-build"]', zones]
triptych:index:Instance$azure-native:compute:VirtualMachineScaleSet::broker-spread:
  dependencies: [ResourceGroup main]
  inputs:
    location: westus2
    orchestrationMode: Flexible
    platformFaultDomainCount: 1
    resourceGroupName: shop-prod-02ed10-main
    singlePlacementGroup: false
    vmScaleSetName: shop-prod-02ed10-broker-spread
    zones: ['1', '2', '3']
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::broker-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-broker-members, location: westus2, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::console-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-console-members, location: westus2, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::load-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-load-members, location: westus2, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:NetworkInterface::broker-0:
  dependencies: [ApplicationSecurityGroup broker-members, NetworkSecurityGroup broker-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-broker-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-broker-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-broker-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::broker-1:
  dependencies: [ApplicationSecurityGroup broker-members, NetworkSecurityGroup broker-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-broker-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-broker-1
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-broker-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::broker-2:
  dependencies: [ApplicationSecurityGroup broker-members, NetworkSecurityGroup broker-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-broker-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-broker-2
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-broker-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::console-0:
  dependencies: [ApplicationSecurityGroup console-members, NetworkSecurityGroup console-rules, PublicIPAddress console-0, ApplicationSecurityGroup main-all, Subnet main-public, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-console-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      publicIPAddress: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/publicIPAddresses/shop-prod-02ed10-console-0}
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/public, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-console-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-console-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::load-0:
  dependencies: [ApplicationSecurityGroup load-members, NetworkSecurityGroup load-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-load-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-load-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-load-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::load-1:
  dependencies: [ApplicationSecurityGroup load-members, NetworkSecurityGroup load-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-load-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: westus2
    networkInterfaceName: shop-prod-02ed10-load-1
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-load-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::broker-rules:
  dependencies: [ApplicationSecurityGroup broker-members, ApplicationSecurityGroup load-members, ResourceGroup main]
  inputs:
    location: westus2
    networkSecurityGroupName: shop-prod-02ed10-broker-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['9092', '33145']
      direction: Inbound
      name: allow-broker-tcp
      priority: 100
      protocol: Tcp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-broker-members}
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['9092']
      direction: Inbound
      name: allow-load-tcp
      priority: 101
      protocol: Tcp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-load-members}
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::console-rules:
  dependencies: [ResourceGroup main]
  inputs:
    location: westus2
    networkSecurityGroupName: shop-prod-02ed10-console-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['443']
      direction: Inbound
      name: allow-office-tcp
      priority: 100
      protocol: Tcp
      sourceAddressPrefixes: [203.0.113.0/24]
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::load-rules:
  dependencies: [ResourceGroup main]
  inputs:
    location: westus2
    networkSecurityGroupName: shop-prod-02ed10-load-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:PublicIPAddress::console-0:
  dependencies: [ResourceGroup main]
  inputs:
    location: westus2
    publicIPAllocationMethod: Static
    publicIpAddressName: shop-prod-02ed10-console-0
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard}
    zones: ['1', '2', '3']
triptych:index:Instance::broker:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:334a3ffc2a9d', disk: '2:fe411c6e7f0f', size: '2:7f6adf506d0b', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 98c4a7e90453
      builds:
        broker-0: {build: 98c4a7e90453, uniqueId: 54d2bd93-6eae-405f-b8dc-e04101a72194}
        broker-1: {build: 98c4a7e90453, uniqueId: 1d25cd59-d2c1-46eb-ab21-fdac9e44a9b3}
        broker-2: {build: 98c4a7e90453, uniqueId: 0dfbe34b-45e0-4548-958e-dd90a857fbc1}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: 5bd8372f8209, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: 9e266d3b5b54, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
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
      region: westus2
      replicas:
        broker-2:
          build: 98c4a7e90453
          disk: {iops: null, sizeGb: 30, type: Premium_LRS}
          rebuild: 0
          type: Standard_E8ads_v6
          volumes: {}
      sshKeys: []
      subnet: private
      type: Standard_E4ads_v6
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2, 3]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-broker-2, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-broker-1,
      /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-broker-0]
triptych:index:Instance::console:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:25611b0ae039', disk: '2:fe411c6e7f0f', size: '2:35699c2b7c91', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 03505817fa07
      builds:
        console-0: {build: 03505817fa07, uniqueId: 6b31f7aa-cfda-4917-ab7e-63405f6a2409}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
        subnet: efa1f375d761, userData: 74234e98afe7}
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
      public: true
      rebuild: 0
      region: westus2
      replicas: {}
      sshKeys: []
      subnet: public
      type: Standard_B2als_v2
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-console-0]
triptych:index:Instance::load:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:44136fa355b3', disk: '2:fe411c6e7f0f', size: '2:932f00ed357a', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: d9ed22ab8d00
      builds:
        load-0: {build: d9ed22ab8d00, uniqueId: 11a1dcf7-aec8-410e-bdfa-5cf52144e471}
        load-1: {build: d9ed22ab8d00, uniqueId: 245dcb86-817e-4ff8-a7bc-43260d6f37e5}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: 50c095fc9e74, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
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
      region: westus2
      replicas: {}
      sshKeys: []
      subnet: private
      type: Standard_D2as_v5
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-load-1, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-load-0]
triptych:index:Network$azure-native:network:ApplicationSecurityGroup::main-all:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-main-all, location: westus2, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:NatGateway::main-nat:
  dependencies: [PublicIPAddress main-nat, ResourceGroup main]
  inputs:
    location: westus2
    natGatewayName: shop-prod-02ed10-main-nat
    publicIpAddresses:
    - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/publicIPAddresses/shop-prod-02ed10-main-nat}
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: Standard}
triptych:index:Network$azure-native:network:PublicIPAddress::main-nat:
  dependencies: [ResourceGroup main]
  inputs:
    location: westus2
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
    location: westus2
    resourceGroupName: shop-prod-02ed10-main
    virtualNetworkName: shop-prod-02ed10-main
triptych:index:Network$azure-native:resources:ResourceGroup::main:
  ignore_changes: [location]
  inputs: {location: westus2, resourceGroupName: shop-prod-02ed10-main}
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
      region: westus2
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main]
