pulumi:providers:aws::main:
  inputs: {region: eu-west-2}
triptych:index:Instance$aws:ec2/instance:Instance::app-0:
  delete_before_replace: true
  dependencies: [NetworkInterface app-0, Route main-private-1, RouteTableAssociation main-private-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0aaba4f93054961f7
    ebsOptimized: true
    instanceType: t3.small
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0c7a957e208e2b583}
    region: eu-west-2
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-app-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-app-0, triptych-build: 45a31955d246}
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::app-0:
  dependencies: [SecurityGroup app-members, SecurityGroup app-rules, SecurityGroup main-all, Subnet main-private-1]
  inputs:
    region: eu-west-2
    securityGroups: [sg-0e5903eb233230cef, sg-09455f8824bb7a834, sg-065172bff96822457]
    sourceDestCheck: true
    subnetId: subnet-028af519a16f86308
    tags: {Name: shop-prod-02ed10-app-0}
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::app-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of app
    egress: []
    ingress: []
    name: shop-prod-02ed10-app-members
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-app-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::app-rules:
  dependencies: [Vpc main]
  inputs:
    description: Who may reach app
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress: []
    name: shop-prod-02ed10-app-rules
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-app-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance::app:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:44136fa355b3', disk: '2:8b06afb9689f', size: '2:f117c16482e6', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 45a31955d246
      builds:
        app-0: {build: 45a31955d246, uniqueId: i-0f998f2f8ee4eacae}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: e3b0c44298fc, sshUser: a92c36e66a25,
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
      region: eu-west-2
      replicas: {}
      subnet: private
      type: t3.small
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1]
    ids: [i-0f998f2f8ee4eacae]
triptych:index:Network$aws:ec2/defaultSecurityGroup:DefaultSecurityGroup::main:
  dependencies: [Vpc main]
  inputs:
    egress: []
    ingress: []
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-default}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/eip:Eip::main-1-nat:
  inputs:
    domain: vpc
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/internetGateway:InternetGateway::main:
  dependencies: [Vpc main]
  inputs:
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/natGateway:NatGateway::main-1-nat:
  dependencies: [Eip main-1-nat, Route main-public, RouteTableAssociation main-public-1, Subnet main-public-1]
  inputs:
    allocationId: eipalloc-09427b2a84aa44a97
    region: eu-west-2
    subnetId: subnet-04250bb1786d55143
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-1:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-1]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: eu-west-2, routeTableId: rtb-006de8b9d494fbc0b}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-2:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-2]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: eu-west-2, routeTableId: rtb-0d9fc4050a97ce88c}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-3:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-3]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: eu-west-2, routeTableId: rtb-09eead08aa53d1793}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-public:
  dependencies: [InternetGateway main, RouteTable main-public]
  inputs: {destinationCidrBlock: 0.0.0.0/0, gatewayId: igw-0095b5931c04733d5, region: eu-west-2, routeTableId: rtb-0610f3bedbe8136c5}
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-1:
  dependencies: [Vpc main]
  inputs:
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-2:
  dependencies: [Vpc main]
  inputs:
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-3:
  dependencies: [Vpc main]
  inputs:
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-public:
  dependencies: [Vpc main]
  inputs:
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-public}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-1:
  dependencies: [RouteTable main-private-1, Subnet main-private-1]
  inputs: {region: eu-west-2, routeTableId: rtb-006de8b9d494fbc0b, subnetId: subnet-028af519a16f86308}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-2:
  dependencies: [RouteTable main-private-2, Subnet main-private-2]
  inputs: {region: eu-west-2, routeTableId: rtb-0d9fc4050a97ce88c, subnetId: subnet-0e011bc2aaa7d07cd}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-3:
  dependencies: [RouteTable main-private-3, Subnet main-private-3]
  inputs: {region: eu-west-2, routeTableId: rtb-09eead08aa53d1793, subnetId: subnet-003d5f539b47cfaf3}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-1:
  dependencies: [RouteTable main-public, Subnet main-public-1]
  inputs: {region: eu-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-04250bb1786d55143}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-2:
  dependencies: [RouteTable main-public, Subnet main-public-2]
  inputs: {region: eu-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0c2ec0010f57d614e}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-3:
  dependencies: [RouteTable main-public, Subnet main-public-3]
  inputs: {region: eu-west-2, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-09126af0559f44b95}
  provider: aws main
triptych:index:Network$aws:ec2/securityGroup:SecurityGroup::main-all:
  dependencies: [Vpc main]
  inputs:
    description: Every machine in the network
    egress: []
    ingress: []
    name: shop-prod-02ed10-main-all
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-all}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2a
    cidrBlock: 10.0.16.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2b
    cidrBlock: 10.0.20.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2c
    cidrBlock: 10.0.24.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2a
    cidrBlock: 10.0.0.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-public-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2b
    cidrBlock: 10.0.4.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-public-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZone: eu-west-2c
    cidrBlock: 10.0.8.0/22
    region: eu-west-2
    tags: {Name: shop-prod-02ed10-main-public-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/vpc:Vpc::main:
  inputs:
    cidrBlock: 10.0.0.0/16
    enableDnsHostnames: true
    region: eu-west-2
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
      region: eu-west-2
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [vpc-06da45395d5789ede]
