triptych:index:Instance$azure-native:compute:VirtualMachine::client-0:
  delete_before_replace: true
  dependencies: [NetworkInterface client-0, NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_D2ps_v5}
    location: eastus
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-client-0}
    osProfile:
      adminUsername: ops
      computerName: client-0
      customData: IyEvYmluL3NoCnVtYXNrIDA3NwpjYXQgPiAvZXRjL2NsdXN0ZXIuZW52IDw8J0VORCcKTk9ERT1jbGllbnQtMApaT05FPTEKQUREUkVTUz0xMC4wLjE5LjY1CkRBVEFDRU5URVI9ZGMxClNFUlZFUlM9MTAuMC4yNi4yMjMsMTAuMC4yNi4xNDMsMTAuMC4yNi42OQpUT0tFTj1leGFtcGxlCkVORAo=
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    resourceGroupName: shop-prod-02ed10-main
    storageProfile:
      dataDisks: []
      imageReference: {offer: ubuntu-24_04-lts, publisher: Canonical, sku: server-arm64, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-client-0-os
    tags: {triptych-build: 2da9ae83b5ce}
    vmName: shop-prod-02ed10-client-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
  secret_inputs: [osProfile]
triptych:index:Instance$azure-native:compute:VirtualMachine::client-1:
  delete_before_replace: true
  dependencies: [NetworkInterface client-1, NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_D2ps_v5}
    location: eastus
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-client-1}
    osProfile:
      adminUsername: ops
      computerName: client-1
      customData: IyEvYmluL3NoCnVtYXNrIDA3NwpjYXQgPiAvZXRjL2NsdXN0ZXIuZW52IDw8J0VORCcKTk9ERT1jbGllbnQtMQpaT05FPTIKQUREUkVTUz0xMC4wLjI1LjE2MgpEQVRBQ0VOVEVSPWRjMQpTRVJWRVJTPTEwLjAuMjYuMjIzLDEwLjAuMjYuMTQzLDEwLjAuMjYuNjkKVE9LRU49ZXhhbXBsZQpFTkQK
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    resourceGroupName: shop-prod-02ed10-main
    storageProfile:
      dataDisks: []
      imageReference: {offer: ubuntu-24_04-lts, publisher: Canonical, sku: server-arm64, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-client-1-os
    tags: {triptych-build: 2da9ae83b5ce}
    vmName: shop-prod-02ed10-client-1
    zones: ['2']
  replace_on_changes: ['tags["triptych-build"]', zones]
  secret_inputs: [osProfile]
triptych:index:Instance$azure-native:compute:VirtualMachine::server-0:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2als_v2}
    location: eastus
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-server-0}
    osProfile:
      adminUsername: ops
      computerName: server-0
      customData: IyEvYmluL3NoCnVtYXNrIDA3NwpjYXQgPiAvZXRjL2NsdXN0ZXIuZW52IDw8J0VORCcKTk9ERT1zZXJ2ZXItMApaT05FPTEKQUREUkVTUz0xMC4wLjI2LjIyMwpEQVRBQ0VOVEVSPWRjMQpTRVJWRVJTPTEwLjAuMjYuMjIzLDEwLjAuMjYuMTQzLDEwLjAuMjYuNjkKVE9LRU49ZXhhbXBsZQpFTkQK
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    plan: {name: 9-base, product: rockylinux-x86_64, publisher: resf}
    resourceGroupName: shop-prod-02ed10-main
    storageProfile:
      dataDisks: []
      imageReference: {offer: rockylinux-x86_64, publisher: resf, sku: 9-base, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-server-0-os
    tags: {triptych-build: b0096f288be8}
    vmName: shop-prod-02ed10-server-0
    zones: ['1']
  replace_on_changes: ['tags["triptych-build"]', zones]
  secret_inputs: [osProfile]
triptych:index:Instance$azure-native:compute:VirtualMachine::server-1:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2als_v2}
    location: eastus
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-server-1}
    osProfile:
      adminUsername: ops
      computerName: server-1
      customData: IyEvYmluL3NoCnVtYXNrIDA3NwpjYXQgPiAvZXRjL2NsdXN0ZXIuZW52IDw8J0VORCcKTk9ERT1zZXJ2ZXItMQpaT05FPTIKQUREUkVTUz0xMC4wLjI2LjE0MwpEQVRBQ0VOVEVSPWRjMQpTRVJWRVJTPTEwLjAuMjYuMjIzLDEwLjAuMjYuMTQzLDEwLjAuMjYuNjkKVE9LRU49ZXhhbXBsZQpFTkQK
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    plan: {name: 9-base, product: rockylinux-x86_64, publisher: resf}
    resourceGroupName: shop-prod-02ed10-main
    storageProfile:
      dataDisks: []
      imageReference: {offer: rockylinux-x86_64, publisher: resf, sku: 9-base, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-server-1-os
    tags: {triptych-build: b0096f288be8}
    vmName: shop-prod-02ed10-server-1
    zones: ['2']
  replace_on_changes: ['tags["triptych-build"]', zones]
  secret_inputs: [osProfile]
triptych:index:Instance$azure-native:compute:VirtualMachine::server-2:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, ResourceGroup main]
  ignore_changes: [osProfile]
  inputs:
    hardwareProfile: {vmSize: Standard_B2als_v2}
    location: eastus
    networkProfile:
      networkInterfaces:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkInterfaces/shop-prod-02ed10-server-2}
    osProfile:
      adminUsername: ops
      computerName: server-2
      customData: IyEvYmluL3NoCnVtYXNrIDA3NwpjYXQgPiAvZXRjL2NsdXN0ZXIuZW52IDw8J0VORCcKTk9ERT1zZXJ2ZXItMgpaT05FPTMKQUREUkVTUz0xMC4wLjI2LjY5CkRBVEFDRU5URVI9ZGMxClNFUlZFUlM9MTAuMC4yNi4yMjMsMTAuMC4yNi4xNDMsMTAuMC4yNi42OQpUT0tFTj1leGFtcGxlCkVORAo=
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - {keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW ops@example.com, path: /home/ops/.ssh/authorized_keys}
    plan: {name: 9-base, product: rockylinux-x86_64, publisher: resf}
    resourceGroupName: shop-prod-02ed10-main
    storageProfile:
      dataDisks: []
      imageReference: {offer: rockylinux-x86_64, publisher: resf, sku: 9-base, version: latest}
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        deleteOption: Delete
        diskSizeGB: 30
        managedDisk: {storageAccountType: Premium_LRS}
        name: shop-prod-02ed10-server-2-os
    tags: {triptych-build: b0096f288be8}
    vmName: shop-prod-02ed10-server-2
    zones: ['3']
  replace_on_changes: ['tags["triptych-build"]', zones]
  secret_inputs: [osProfile]
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::client-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-client-members, location: eastus, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:ApplicationSecurityGroup::server-members:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-server-members, location: eastus, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Instance$azure-native:network:NetworkInterface::client-0:
  dependencies: [ApplicationSecurityGroup client-members, NetworkSecurityGroup client-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-client-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: eastus
    networkInterfaceName: shop-prod-02ed10-client-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-client-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::client-1:
  dependencies: [ApplicationSecurityGroup client-members, NetworkSecurityGroup client-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-client-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: eastus
    networkInterfaceName: shop-prod-02ed10-client-1
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-client-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::server-0:
  dependencies: [ApplicationSecurityGroup server-members, NetworkSecurityGroup server-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-server-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: eastus
    networkInterfaceName: shop-prod-02ed10-server-0
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-server-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::server-1:
  dependencies: [ApplicationSecurityGroup server-members, NetworkSecurityGroup server-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-server-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: eastus
    networkInterfaceName: shop-prod-02ed10-server-1
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-server-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkInterface::server-2:
  dependencies: [ApplicationSecurityGroup server-members, NetworkSecurityGroup server-rules, ApplicationSecurityGroup main-all, Subnet main-private, ResourceGroup main]
  inputs:
    ipConfigurations:
    - applicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-server-members}
      name: primary
      privateIPAllocationMethod: Dynamic
      subnet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main/subnets/private, privateEndpointNetworkPolicies: Disabled,
        privateLinkServiceNetworkPolicies: Enabled}
    location: eastus
    networkInterfaceName: shop-prod-02ed10-server-2
    networkSecurityGroup: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/networkSecurityGroups/shop-prod-02ed10-server-rules}
    resourceGroupName: shop-prod-02ed10-main
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::client-rules:
  dependencies: [ApplicationSecurityGroup main-all, ResourceGroup main]
  inputs:
    location: eastus
    networkSecurityGroupName: shop-prod-02ed10-client-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRange: '*'
      direction: Inbound
      name: allow-instances-all
      priority: 100
      protocol: '*'
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-main-all}
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRange: '*'
      direction: Inbound
      name: allow-office-icmp
      priority: 101
      protocol: Icmp
      sourceAddressPrefixes: [198.51.100.7/32, 203.0.113.0/24]
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['22']
      direction: Inbound
      name: allow-office-tcp
      priority: 102
      protocol: Tcp
      sourceAddressPrefixes: [198.51.100.7/32, 203.0.113.0/24]
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance$azure-native:network:NetworkSecurityGroup::server-rules:
  dependencies: [ApplicationSecurityGroup client-members, ApplicationSecurityGroup server-members, ResourceGroup main]
  inputs:
    location: eastus
    networkSecurityGroupName: shop-prod-02ed10-server-rules
    resourceGroupName: shop-prod-02ed10-main
    securityRules:
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['4647']
      direction: Inbound
      name: allow-client-tcp
      priority: 100
      protocol: Tcp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-client-members}
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRange: '*'
      direction: Inbound
      name: allow-office-icmp
      priority: 101
      protocol: Icmp
      sourceAddressPrefixes: [198.51.100.7/32, 203.0.113.0/24]
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['22']
      direction: Inbound
      name: allow-office-tcp
      priority: 102
      protocol: Tcp
      sourceAddressPrefixes: [198.51.100.7/32, 203.0.113.0/24]
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: [4647-4648]
      direction: Inbound
      name: allow-server-tcp
      priority: 103
      protocol: Tcp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-server-members}
      sourcePortRange: '*'
    - access: Allow
      destinationAddressPrefix: '*'
      destinationPortRanges: ['4648']
      direction: Inbound
      name: allow-server-udp
      priority: 104
      protocol: Udp
      sourceApplicationSecurityGroups:
      - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/applicationSecurityGroups/shop-prod-02ed10-server-members}
      sourcePortRange: '*'
    - {access: Deny, destinationAddressPrefix: '*', destinationPortRange: '*', direction: Inbound, name: deny-the-rest, priority: 4096, protocol: '*', sourceAddressPrefix: '*', sourcePortRange: '*'}
triptych:index:Instance::client:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:b64f033e0f3a', disk: '2:fe411c6e7f0f', size: '2:5248bb5aaa6c', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 2da9ae83b5ce
      builds:
        client-0: {build: 2da9ae83b5ce, uniqueId: fa9e8903-1ad2-46ec-92b4-dc30ea5e8039}
        client-1: {build: 2da9ae83b5ce, uniqueId: ffd8bb8d-23d9-4d6f-a8ed-8840686af2c9}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, secrets: e3b0c44298fc, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197,
        sshUser: a92c36e66a25, subnet: 715dc8493c36, userData: 89f4826cc2c8}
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
      public: false
      rebuild: 0
      region: eastus
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: private
      type: Standard_D2ps_v5
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2]
    firstSecrets: [digest, salt]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-client-1, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-client-0]
triptych:index:Instance::server:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:c6aa1f1f826f', disk: '2:fe411c6e7f0f', size: '2:35699c2b7c91', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: b0096f288be8
      builds:
        server-0: {build: b0096f288be8, uniqueId: 3f948d0a-d15b-4aec-8563-dfb336fa29df}
        server-1: {build: b0096f288be8, uniqueId: b305f79c-0e47-495f-a873-58b09080e9d5}
        server-2: {build: b0096f288be8, uniqueId: 879d8f2c-3a9f-4b20-b7aa-22f40463cf33}
      builtFrom: {gpu: e3b0c44298fc, image: dbedc0f7caba, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, secrets: e3b0c44298fc, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197,
        sshUser: a92c36e66a25, subnet: 715dc8493c36, userData: 89f4826cc2c8}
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
      public: false
      rebuild: 0
      region: eastus
      replicas: {}
      sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFf18tkMouRFLYeZ1ODd6cfD/sOibqy/vUZEgcnivGhW]
      subnet: private
      type: Standard_B2als_v2
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2, 3]
    firstSecrets: [digest, salt]
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-server-2, /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-server-1,
      /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Compute/virtualMachines/shop-prod-02ed10-server-0]
triptych:index:Network$azure-native:network:ApplicationSecurityGroup::main-all:
  dependencies: [ResourceGroup main]
  inputs: {applicationSecurityGroupName: shop-prod-02ed10-main-all, location: eastus, resourceGroupName: shop-prod-02ed10-main}
triptych:index:Network$azure-native:network:NatGateway::main-zonal-nat:
  dependencies: [PublicIPAddress main-zonal-nat, ResourceGroup main]
  inputs:
    location: eastus
    natGatewayName: shop-prod-02ed10-main-zonal-nat
    publicIpAddresses:
    - {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/publicIPAddresses/shop-prod-02ed10-main-zonal-nat}
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: StandardV2}
triptych:index:Network$azure-native:network:PublicIPAddress::main-zonal-nat:
  dependencies: [ResourceGroup main]
  inputs:
    location: eastus
    publicIPAllocationMethod: Static
    publicIpAddressName: shop-prod-02ed10-main-zonal-nat
    resourceGroupName: shop-prod-02ed10-main
    sku: {name: StandardV2}
    zones: ['1', '2', '3']
triptych:index:Network$azure-native:network:Subnet::main-private:
  dependencies: [NatGateway main-zonal-nat, Subnet main-public, VirtualNetwork main, ResourceGroup main]
  inputs:
    addressPrefix: 10.0.16.0/20
    defaultOutboundAccess: false
    natGateway: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/natGateways/shop-prod-02ed10-main-zonal-nat}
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
    location: eastus
    resourceGroupName: shop-prod-02ed10-main
    virtualNetworkName: shop-prod-02ed10-main
triptych:index:Network$azure-native:resources:ResourceGroup::main:
  ignore_changes: [location]
  inputs: {location: eastus, resourceGroupName: shop-prod-02ed10-main}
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
      region: eastus
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop-prod-02ed10-main/providers/Microsoft.Network/virtualNetworks/shop-prod-02ed10-main]
