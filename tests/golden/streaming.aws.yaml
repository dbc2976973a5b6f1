pulumi:providers:aws::main:
  inputs: {region: us-west-2}
triptych:index:Instance$aws:ec2/eip:Eip::console-0:
  dependencies: [NetworkInterface console-0, InternetGateway main]
  inputs:
    domain: vpc
    networkInterface: eni-0ce7fc0488377bb72
    region: us-west-2
    tags: {Name: shop-prod-02ed10-console-0}
  provider: aws main
triptych:index:Instance$aws:ec2/instance:Instance::broker-0:
  delete_before_replace: true
  dependencies: [NetworkInterface broker-0, PlacementGroup broker-spread, Route main-private-1, RouteTableAssociation main-private-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceType: r6id.xlarge
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    placementGroup: shop-prod-02ed10-broker-spread
    primaryNetworkInterface: {networkInterfaceId: eni-05ed1a5a492c7d5c3}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-broker-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-broker-0, triptych-build: 98c4a7e90453}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::broker-1:
  delete_before_replace: true
  dependencies: [NetworkInterface broker-1, PlacementGroup broker-spread, Route main-private-2, RouteTableAssociation main-private-2]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceType: r6id.xlarge
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    placementGroup: shop-prod-02ed10-broker-spread
    primaryNetworkInterface: {networkInterfaceId: eni-0ce95d61e16cf42e5}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-broker-1}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-broker-1, triptych-build: 98c4a7e90453}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::broker-2:
  delete_before_replace: true
  dependencies: [NetworkInterface broker-2, PlacementGroup broker-spread, Route main-private-3, RouteTableAssociation main-private-3]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceType: r6id.2xlarge
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    placementGroup: shop-prod-02ed10-broker-spread
    primaryNetworkInterface: {networkInterfaceId: eni-0a0eefb50cedf086a}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-broker-2}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-broker-2, triptych-build: 98c4a7e90453}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::console-0:
  delete_before_replace: true
  dependencies: [Eip console-0, NetworkInterface console-0, Route main-public, RouteTableAssociation main-public-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceType: t3.small
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0ce7fc0488377bb72}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-console-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-console-0, triptych-build: 03505817fa07}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::load-0:
  delete_before_replace: true
  dependencies: [NetworkInterface load-0, Route main-private-1, RouteTableAssociation main-private-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceMarketOptions:
      marketType: spot
      spotOptions: {instanceInterruptionBehavior: stop, spotInstanceType: persistent}
    instanceType: m6a.large
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-057fdd3a83921514b}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-load-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-load-0, triptych-build: d9ed22ab8d00}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::load-1:
  delete_before_replace: true
  dependencies: [NetworkInterface load-1, Route main-private-2, RouteTableAssociation main-private-2]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-01659584a9086ac60
    ebsOptimized: true
    instanceMarketOptions:
      marketType: spot
      spotOptions: {instanceInterruptionBehavior: stop, spotInstanceType: persistent}
    instanceType: m6a.large
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-064dc3f9ef72a655d}
    region: us-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-load-1}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-load-1, triptych-build: d9ed22ab8d00}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::broker-0:
  dependencies: [SecurityGroup broker-members, SecurityGroup broker-rules, SecurityGroup main-all, Subnet main-private-1]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-0804d91359439d630, sg-04844fc87e147f35d]
    sourceDestCheck: true
    subnetId: subnet-028af519a16f86308
    tags: {Name: shop-prod-02ed10-broker-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::broker-1:
  dependencies: [SecurityGroup broker-members, SecurityGroup broker-rules, SecurityGroup main-all, Subnet main-private-2]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-0804d91359439d630, sg-04844fc87e147f35d]
    sourceDestCheck: true
    subnetId: subnet-0e011bc2aaa7d07cd
    tags: {Name: shop-prod-02ed10-broker-1}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::broker-2:
  dependencies: [SecurityGroup broker-members, SecurityGroup broker-rules, SecurityGroup main-all, Subnet main-private-3]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-0804d91359439d630, sg-04844fc87e147f35d]
    sourceDestCheck: true
    subnetId: subnet-003d5f539b47cfaf3
    tags: {Name: shop-prod-02ed10-broker-2}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::console-0:
  dependencies: [SecurityGroup console-members, SecurityGroup console-rules, SecurityGroup main-all, Subnet main-public-1]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-0e5aec57dd7081e49, sg-0f44ecbdcb62ba426]
    sourceDestCheck: true
    subnetId: subnet-04250bb1786d55143
    tags: {Name: shop-prod-02ed10-console-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::load-0:
  dependencies: [SecurityGroup load-members, SecurityGroup load-rules, SecurityGroup main-all, Subnet main-private-1]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-046a9a5a5634262a1, sg-030df101562b87dab]
    sourceDestCheck: true
    subnetId: subnet-028af519a16f86308
    tags: {Name: shop-prod-02ed10-load-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::load-1:
  dependencies: [SecurityGroup load-members, SecurityGroup load-rules, SecurityGroup main-all, Subnet main-private-2]
  inputs:
    region: us-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-046a9a5a5634262a1, sg-030df101562b87dab]
    sourceDestCheck: true
    subnetId: subnet-0e011bc2aaa7d07cd
    tags: {Name: shop-prod-02ed10-load-1}
  provider: aws main
triptych:index:Instance$aws:ec2/placementGroup:PlacementGroup::broker-spread:
  inputs: {name: shop-prod-02ed10-broker-spread, region: us-west-2, strategy: spread}
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::broker-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of broker
    egress: []
    ingress: []
    name: shop-prod-02ed10-broker-members
    region: us-west-2
    tags: {Name: shop-prod-02ed10-broker-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::broker-rules:
  dependencies: [SecurityGroup broker-members, SecurityGroup load-members, Vpc main]
  inputs:
    description: Who may reach broker
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - description: tcp/9092
      fromPort: 9092
      protocol: tcp
      securityGroups: [sg-0804d91359439d630, sg-046a9a5a5634262a1]
      toPort: 9092
    - description: tcp/33145
      fromPort: 33145
      protocol: tcp
      securityGroups: [sg-0804d91359439d630]
      toPort: 33145
    name: shop-prod-02ed10-broker-rules
    region: us-west-2
    tags: {Name: shop-prod-02ed10-broker-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::console-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of console
    egress: []
    ingress: []
    name: shop-prod-02ed10-console-members
    region: us-west-2
    tags: {Name: shop-prod-02ed10-console-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::console-rules:
  dependencies: [Vpc main]
  inputs:
    description: Who may reach console
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - cidrBlocks: [203.0.113.0/24]
      description: tcp/443
      fromPort: 443
      protocol: tcp
      toPort: 443
    name: shop-prod-02ed10-console-rules
    region: us-west-2
    tags: {Name: shop-prod-02ed10-console-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::load-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of load
    egress: []
    ingress: []
    name: shop-prod-02ed10-load-members
    region: us-west-2
    tags: {Name: shop-prod-02ed10-load-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::load-rules:
  dependencies: [Vpc main]
  inputs:
    description: Who may reach load
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress: []
    name: shop-prod-02ed10-load-rules
    region: us-west-2
    tags: {Name: shop-prod-02ed10-load-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance::broker:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:334a3ffc2a9d', disk: '2:8b06afb9689f', size: '2:96617f809296', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 98c4a7e90453
      builds:
        broker-0: {build: 98c4a7e90453, uniqueId: i-0042e052855e43d3f}
        broker-1: {build: 98c4a7e90453, uniqueId: i-062babc88ccbd7085}
        broker-2: {build: 98c4a7e90453, uniqueId: i-092ff6845b979396f}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: 5bd8372f8209, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: 9e266d3b5b54, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
        subnet: 715dc8493c36, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: gp3}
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
      region: us-west-2
      replicas:
        broker-2:
          build: 98c4a7e90453
          disk: {iops: null, sizeGb: 30, type: gp3}
          rebuild: 0
          type: r6id.2xlarge
          volumes: {}
      subnet: private
      type: r6id.xlarge
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2, 3]
    ids: [i-092ff6845b979396f, i-062babc88ccbd7085, i-0042e052855e43d3f]
triptych:index:Instance::console:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:25611b0ae039', disk: '2:8b06afb9689f', size: '2:f117c16482e6', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 03505817fa07
      builds:
        console-0: {build: 03505817fa07, uniqueId: i-0694deadc9bc2ec51}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
        subnet: efa1f375d761, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: gp3}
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
      region: us-west-2
      replicas: {}
      subnet: public
      type: t3.small
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1]
    ids: [i-0694deadc9bc2ec51]
triptych:index:Instance::load:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:44136fa355b3', disk: '2:8b06afb9689f', size: '2:018e90051ccb', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: d9ed22ab8d00
      builds:
        load-0: {build: d9ed22ab8d00, uniqueId: i-03421111f38f54739}
        load-1: {build: d9ed22ab8d00, uniqueId: i-04c670dbee318f10c}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: 50c095fc9e74, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
        subnet: 715dc8493c36, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 30, type: gp3}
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
      region: us-west-2
      replicas: {}
      subnet: private
      type: m6a.large
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2]
    ids: [i-04c670dbee318f10c, i-03421111f38f54739]
triptych:index:Network$aws:ec2/defaultSecurityGroup:DefaultSecurityGroup::main:
  dependencies: [Vpc main]
  inputs:
    egress: []
    ingress: []
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-default}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/eip:Eip::main-1-nat:
  inputs:
    domain: vpc
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/internetGateway:InternetGateway::main:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/natGateway:NatGateway::main-1-nat:
  dependencies: [Eip main-1-nat, Route main-public, RouteTableAssociation main-public-1, Subnet main-public-1]
  inputs:
    allocationId: eipalloc-09427b2a84aa44a97
    region: us-west-2
    subnetId: subnet-04250bb1786d55143
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-1:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-1]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-west-2, routeTableId: rtb-006de8b9d494fbc0b}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-2:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-2]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-west-2, routeTableId: rtb-0d9fc4050a97ce88c}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-3:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-3]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-west-2, routeTableId: rtb-09eead08aa53d1793}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-4:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-4]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-west-2, routeTableId: rtb-015308ce626f57e19}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-public:
  dependencies: [InternetGateway main, RouteTable main-public]
  inputs: {destinationCidrBlock: 0.0.0.0/0, gatewayId: igw-0095b5931c04733d5, region: us-west-2, routeTableId: rtb-0610f3bedbe8136c5}
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-1:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-2:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-3:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-4:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-public:
  dependencies: [Vpc main]
  inputs:
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-public}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-1:
  dependencies: [RouteTable main-private-1, Subnet main-private-1]
  inputs: {region: us-west-2, routeTableId: rtb-006de8b9d494fbc0b, subnetId: subnet-028af519a16f86308}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-2:
  dependencies: [RouteTable main-private-2, Subnet main-private-2]
  inputs: {region: us-west-2, routeTableId: rtb-0d9fc4050a97ce88c, subnetId: subnet-0e011bc2aaa7d07cd}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-3:
  dependencies: [RouteTable main-private-3, Subnet main-private-3]
  inputs: {region: us-west-2, routeTableId: rtb-09eead08aa53d1793, subnetId: subnet-003d5f539b47cfaf3}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-4:
  dependencies: [RouteTable main-private-4, Subnet main-private-4]
  inputs: {region: us-west-2, routeTableId: rtb-015308ce626f57e19, subnetId: subnet-03c24e23f9df201ce}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-1:
  dependencies: [RouteTable main-public, Subnet main-public-1]
  inputs: {region: us-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-04250bb1786d55143}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-2:
  dependencies: [RouteTable main-public, Subnet main-public-2]
  inputs: {region: us-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0c2ec0010f57d614e}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-3:
  dependencies: [RouteTable main-public, Subnet main-public-3]
  inputs: {region: us-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-09126af0559f44b95}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-4:
  dependencies: [RouteTable main-public, Subnet main-public-4]
  inputs: {region: us-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0be4448a5291179bf}
  provider: aws main
triptych:index:Network$aws:ec2/securityGroup:SecurityGroup::main-all:
  dependencies: [Vpc main]
  inputs:
    description: Every machine in the network
    egress: []
    ingress: []
    name: shop-prod-02ed10-main-all
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-all}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2a
    cidrBlock: 10.0.16.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2b
    cidrBlock: 10.0.20.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2c
    cidrBlock: 10.0.24.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-4:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2d
    cidrBlock: 10.0.28.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-private-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2a
    cidrBlock: 10.0.0.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-public-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2b
    cidrBlock: 10.0.4.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-public-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2c
    cidrBlock: 10.0.8.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-public-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-4:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: us-west-2d
    cidrBlock: 10.0.12.0/22
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main-public-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/vpc:Vpc::main:
  inputs:
    cidrBlock: 10.0.0.0/16
    enableDnsHostnames: true
    region: us-west-2
    tags: {Name: shop-prod-02ed10-main}
  provider: aws main
triptych:index:Network::main:
  ignore_changes: ['*']
  outputs:
    deployed:
      cidr: 10.0.0.0/16
      cloud: aws
      existing: null
      format: 2
      namePrefix: shop-prod-02ed10
      region: us-west-2
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [vpc-06da45395d5789ede]
