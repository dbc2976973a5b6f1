pulumi:providers:aws::main:
  inputs: {region: ap-northeast-1}
triptych:index:Instance$aws:ebs/volume:Volume::bastion-0-sessions:
  inputs:
    availabilityZone: ap-northeast-1a
    encrypted: true
    region: ap-northeast-1
    size: 200
    tags: {Name: shop-prod-02ed10-bastion-0-sessions}
    type: st1
  protect: true
  provider: aws main
triptych:index:Instance$aws:ebs/volume:Volume::store-0-data:
  inputs:
    availabilityZone: ap-northeast-1c
    encrypted: true
    iops: 6000
    region: ap-northeast-1
    size: 500
    tags: {Name: shop-prod-02ed10-store-0-data}
    throughput: 250
    type: gp3
  protect: true
  provider: aws main
triptych:index:Instance$aws:ec2/eip:Eip::bastion-0:
  dependencies: [NetworkInterface bastion-0, InternetGateway main]
  inputs:
    domain: vpc
    networkInterface: eni-04da24477f551afa0
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-bastion-0}
  provider: aws main
triptych:index:Instance$aws:ec2/instance:Instance::bastion-0:
  delete_before_replace: true
  dependencies: [Eip bastion-0, NetworkInterface bastion-0, Route main-public, RouteTableAssociation main-public-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0bf9ac460f90bcb73
    ebsOptimized: true
    instanceType: t3.micro
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-04da24477f551afa0}
    region: ap-northeast-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-bastion-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-bastion-0, triptych-build: eef03feb3226}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBiYXNlNjQKCkkyTnNiM1ZrTFdOdmJtWnBad3B3WVdOcllXZGxYM1Z3WjNKaFpHVTZJSFJ5ZFdVSwotLT1fdHJpcHR5Y2gKQ29udGVudC1UeXBlOiB0ZXh0L2Nsb3VkLWNvbmZpZwpNZXJnZS1UeXBlOiBkaWN0KHJlcGxhY2UpCgojY2xvdWQtY29uZmlnCnVzZXJzOgotIGRlZmF1bHQKLSBuYW1lOiBvcHMKICBzaGVsbDogL2Jpbi9iYXNoCiAgbG9ja19wYXNzd2Q6IHRydWUKICBzdWRvOiBBTEw9KEFMTCkgTk9QQVNTV0Q6QUxMCiAgc3NoX2F1dGhvcml6ZWRfa2V5czoKICAtIHNzaC1lZDI1NTE5IEFBQUFDM056YUMxbFpESTFOVEU1QUFBQUlGZjE4dGtNb3VSRkxZZVoxT0RkNmNmRC9zT2licXkvdlVaRWdjbml2R2hXIG9wc0BleGFtcGxlLmNvbQoKLS09X3RyaXB0eWNoLS0K
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/instance:Instance::store-0:
  delete_before_replace: true
  dependencies: [NetworkInterface store-0, RouteTableAssociation main-vault-2]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0bf9ac460f90bcb73
    ebsOptimized: true
    instanceType: r6i.large
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-071caff8744e66952}
    region: ap-northeast-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-store-0}
      volumeSize: 50
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-store-0, triptych-build: bd5d26a75b83}
    userDataBase64: I2Nsb3VkLWNvbmZpZwp1c2VyczoKLSBkZWZhdWx0Ci0gbmFtZTogb3BzCiAgc2hlbGw6IC9iaW4vYmFzaAogIGxvY2tfcGFzc3dkOiB0cnVlCiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBBQUFBQzNOemFDMWxaREkxTlRFNUFBQUFJRmYxOHRrTW91UkZMWWVaMU9EZDZjZkQvc09pYnF5L3ZVWkVnY25pdkdoVyBvcHNAZXhhbXBsZS5jb20K
  protect: true
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::bastion-0:
  dependencies: [SecurityGroup bastion-members, SecurityGroup bastion-rules, SecurityGroup main-all, Subnet main-public-1]
  inputs:
    region: ap-northeast-1
    securityGroups: [sg-0e5903eb233230cef, sg-01b1b83be8ddd8809, sg-098bc5f36598bb4fc]
    sourceDestCheck: true
    subnetId: subnet-04250bb1786d55143
    tags: {Name: shop-prod-02ed10-bastion-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::store-0:
  dependencies: [SecurityGroup store-members, SecurityGroup store-rules, SecurityGroup main-all, Subnet main-vault-2]
  inputs:
    region: ap-northeast-1
    securityGroups: [sg-0e5903eb233230cef, sg-0a8552a45b378e007, sg-05c26fc97caa544a5]
    sourceDestCheck: true
    subnetId: subnet-0587fa57d8741bfcf
    tags: {Name: shop-prod-02ed10-store-0}
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::bastion-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of bastion
    egress: []
    ingress: []
    name: shop-prod-02ed10-bastion-members
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-bastion-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::bastion-rules:
  dependencies: [Vpc main]
  inputs:
    description: Who may reach bastion
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - cidrBlocks: [203.0.113.0/24]
      description: tcp/22
      fromPort: 22
      protocol: tcp
      toPort: 22
    name: shop-prod-02ed10-bastion-rules
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-bastion-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::store-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of store
    egress: []
    ingress: []
    name: shop-prod-02ed10-store-members
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-store-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::store-rules:
  dependencies: [SecurityGroup bastion-members, Vpc main]
  inputs:
    description: Who may reach store
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - description: tcp/22
      fromPort: 22
      protocol: tcp
      securityGroups: [sg-01b1b83be8ddd8809]
      toPort: 22
    name: shop-prod-02ed10-store-rules
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-store-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/volumeAttachment:VolumeAttachment::bastion-0-sessions:
  delete_before_replace: true
  dependencies: [Volume bastion-0-sessions, Instance bastion-0]
  inputs: {deviceName: /dev/sdx, instanceId: i-00312b1ece583c1aa, region: ap-northeast-1, stopInstanceBeforeDetaching: true, volumeId: vol-02ab0728b8823e8a9}
  provider: aws main
triptych:index:Instance$aws:ec2/volumeAttachment:VolumeAttachment::store-0-data:
  delete_before_replace: true
  dependencies: [Volume store-0-data, Instance store-0]
  inputs: {deviceName: /dev/sdw, instanceId: i-01b588d2ce2372766, region: ap-northeast-1, stopInstanceBeforeDetaching: true, volumeId: vol-0b06946296f96ea4a}
  provider: aws main
triptych:index:Instance::bastion:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:7a0ee4d4199c', disk: '2:8b06afb9689f', size: '2:04b76859797b', tags: '2:44136fa355b3', volumes: '2:74c019b0066a'}
      build: eef03feb3226
      builds:
        bastion-0: {build: eef03feb3226, uniqueId: i-00312b1ece583c1aa}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: efa1f375d761, userData: 34416f4fd52c}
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
      region: ap-northeast-1
      replicas: {}
      subnet: public
      type: t3.micro
      volumeIds: {bastion-0-sessions: vol-02ab0728b8823e8a9}
      volumeNative: 4f53cda18c2b
      volumes:
        sessions: {sizeGb: 200, slot: 18, type: st1}
      zones: [1]
    ids: [vol-02ab0728b8823e8a9, i-00312b1ece583c1aa]
triptych:index:Instance::store:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:b277c639c398', disk: '2:b4e3915cb4ef', size: '2:7c743fb7cd83', tags: '2:44136fa355b3', volumes: '2:ac1e33f97bdf'}
      build: bd5d26a75b83
      builds:
        store-0: {build: bd5d26a75b83, uniqueId: i-01b588d2ce2372766}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197, sshUser: a92c36e66a25,
        subnet: e6f0a1fbb43c, userData: 74234e98afe7}
      disabled: []
      disk: {iops: null, sizeGb: 50, type: gp3}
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
      region: ap-northeast-1
      replicas: {}
      subnet: vault
      type: r6i.large
      volumeIds: {store-0-data: vol-0b06946296f96ea4a}
      volumeNative: 4f53cda18c2b
      volumes:
        data: {sizeGb: 500, slot: 17, type: gp3}
      zones: [2]
    ids: [vol-0b06946296f96ea4a, i-01b588d2ce2372766]
triptych:index:Network$aws:cloudwatch/logGroup:LogGroup::main-flow-logs:
  inputs: {name: shop-prod-02ed10-main-flow-logs, region: ap-northeast-1, retentionInDays: 365}
  provider: aws main
triptych:index:Network$aws:ec2/defaultSecurityGroup:DefaultSecurityGroup::main:
  dependencies: [Vpc main]
  inputs:
    egress: []
    ingress: []
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-default}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/flowLog:FlowLog::main:
  dependencies: [LogGroup main-flow-logs, Vpc main, Role main-flow-logs, RolePolicy main-flow-logs]
  inputs:
    iamRoleArn: arn:aws:iam::123456789012:role/shop-prod-02ed10-main-flow-logs
    logDestination: arn:aws:logs:ap-northeast-1:123456789012:log-group:shop-prod-02ed10-main-flow-logs
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-flow-logs}
    trafficType: ALL
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/internetGateway:InternetGateway::main:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-public:
  dependencies: [InternetGateway main, RouteTable main-public]
  inputs: {destinationCidrBlock: 0.0.0.0/0, gatewayId: igw-0095b5931c04733d5, region: ap-northeast-1, routeTableId: rtb-0610f3bedbe8136c5}
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-isolated:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-isolated}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-1:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-2:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-3:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-public:
  dependencies: [Vpc main]
  inputs:
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-public}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-1:
  dependencies: [RouteTable main-private-1, Subnet main-private-1]
  inputs: {region: ap-northeast-1, routeTableId: rtb-006de8b9d494fbc0b, subnetId: subnet-028af519a16f86308}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-2:
  dependencies: [RouteTable main-private-2, Subnet main-private-2]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0d9fc4050a97ce88c, subnetId: subnet-0e011bc2aaa7d07cd}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-3:
  dependencies: [RouteTable main-private-3, Subnet main-private-3]
  inputs: {region: ap-northeast-1, routeTableId: rtb-09eead08aa53d1793, subnetId: subnet-003d5f539b47cfaf3}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-1:
  dependencies: [RouteTable main-public, Subnet main-public-1]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-04250bb1786d55143}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-2:
  dependencies: [RouteTable main-public, Subnet main-public-2]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0c2ec0010f57d614e}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-3:
  dependencies: [RouteTable main-public, Subnet main-public-3]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-09126af0559f44b95}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-vault-1:
  dependencies: [RouteTable main-isolated, Subnet main-vault-1]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0174309a25617e239, subnetId: subnet-08615f11a656b3582}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-vault-2:
  dependencies: [RouteTable main-isolated, Subnet main-vault-2]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0174309a25617e239, subnetId: subnet-0587fa57d8741bfcf}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-vault-3:
  dependencies: [RouteTable main-isolated, Subnet main-vault-3]
  inputs: {region: ap-northeast-1, routeTableId: rtb-0174309a25617e239, subnetId: subnet-0ecfb5542a502b162}
  provider: aws main
triptych:index:Network$aws:ec2/securityGroup:SecurityGroup::main-all:
  dependencies: [Vpc main]
  inputs:
    description: Every machine in the network
    egress: []
    ingress: []
    name: shop-prod-02ed10-main-all
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-all}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az4
    cidrBlock: 10.40.16.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az1
    cidrBlock: 10.40.20.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az2
    cidrBlock: 10.40.24.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az4
    cidrBlock: 10.40.0.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-public-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az1
    cidrBlock: 10.40.4.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-public-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az2
    cidrBlock: 10.40.8.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-public-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-vault-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az4
    cidrBlock: 10.40.32.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-vault-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-vault-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az1
    cidrBlock: 10.40.36.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-vault-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-vault-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: apne1-az2
    cidrBlock: 10.40.40.0/22
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main-vault-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/vpc:Vpc::main:
  inputs:
    cidrBlock: 10.40.0.0/16
    enableDnsHostnames: true
    region: ap-northeast-1
    tags: {Name: shop-prod-02ed10-main}
  provider: aws main
triptych:index:Network$aws:iam/role:Role::main-flow-logs:
  inputs: {assumeRolePolicy: "{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [\n    {\n      \"Effect\": \"Allow\",\n      \"Action\": \"sts:AssumeRole\",\n      \"Principal\": {\n        \"Service\":
      \"vpc-flow-logs.amazonaws.com\"\n      }\n    }\n  ]\n}\n", name: shop-prod-02ed10-main-flow-logs}
  provider: aws main
triptych:index:Network$aws:iam/rolePolicy:RolePolicy::main-flow-logs:
  dependencies: [LogGroup main-flow-logs, Role main-flow-logs]
  inputs: {name: write-logs, policy: "{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [\n    {\n      \"Effect\": \"Allow\",\n      \"Action\": [\n        \"logs:CreateLogStream\",\n        \"logs:DescribeLogGroups\",\n
      \       \"logs:DescribeLogStreams\",\n        \"logs:PutLogEvents\"\n      ],\n      \"Resource\": \"arn:aws:logs:ap-northeast-1:123456789012:log-group:shop-prod-02ed10-main-flow-logs:*\"\n    }\n
      \ ]\n}\n", role: shop-prod-02ed10-main-flow-logs}
  provider: aws main
triptych:index:Network::main:
  ignore_changes: ['*']
  outputs:
    deployed:
      cidr: 10.40.0.0/16
      cloud: aws
      existing: null
      format: 2
      namePrefix: shop-prod-02ed10
      region: ap-northeast-1
      subnets: {private: 10.40.16.0/20, public: 10.40.0.0/20, vault: 10.40.32.0/20}
    ids: [vpc-06da45395d5789ede]
