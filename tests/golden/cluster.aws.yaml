pulumi:providers:aws::main:
  inputs: {region: us-east-1}
triptych:index:Instance$aws:ec2/instance:Instance::client-0:
  delete_before_replace: true
  dependencies: [NetworkInterface client-0, NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, Route main-private-1, RouteTableAssociation main-private-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0f94be22eedad2e28
    ebsOptimized: true
    instanceType: m7g.large
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0bacad4205423de73}
    region: us-east-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-client-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-client-0, triptych-build: 2da9ae83b5ce}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBxdW90ZWQtcHJpbnRhYmxlCgo9MjM9MjE9MkZiaW49MkZzaD0wQXVtYXNrIDA3Nz0wQWNhdCA9M0UgPTJGZXRjPTJGY2x1c3Rlci5lbnYgPTNDPTNDPTI3RU5EPTI3PTBBTk9ERT0zRGNsaWVudC0wPTBBWk9ORT0zRHVzLWVhc3QtMWE9MEFBRERSRVNTPTNEMTAuMC4xOS4zMj0wQURBVEFDRU5URVI9M0RkYzE9MEFTRVJWRVJTPTNEMTAuMC4xOS4yMDQ9MkMxMC4wLjIwLjEwNz0yQzEwLjAuMjcuMTM9MEFUT0tFTj0zRGV4YW1wbGU9MEFFTkQ9MEEKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9jbG91ZC1jb25maWcKTWVyZ2UtVHlwZTogZGljdChyZXBsYWNlKQoKI2Nsb3VkLWNvbmZpZwp1c2VyczoKLSBkZWZhdWx0Ci0gbmFtZTogb3BzCiAgc2hlbGw6IC9iaW4vYmFzaAogIGxvY2tfcGFzc3dkOiB0cnVlCiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBBQUFBQzNOemFDMWxaREkxTlRFNUFBQUFJRmYxOHRrTW91UkZMWWVaMU9EZDZjZkQvc09pYnF5L3ZVWkVnY25pdkdoVyBvcHNAZXhhbXBsZS5jb20KCi0tPV90cmlwdHljaC0tCg==
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
  secret_inputs: [userDataBase64]
triptych:index:Instance$aws:ec2/instance:Instance::client-1:
  delete_before_replace: true
  dependencies: [NetworkInterface client-1, NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, Route main-private-2, RouteTableAssociation main-private-2]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0f94be22eedad2e28
    ebsOptimized: true
    instanceType: m7g.large
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0d1c28c2aba69bf2f}
    region: us-east-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-client-1}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-client-1, triptych-build: 2da9ae83b5ce}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBxdW90ZWQtcHJpbnRhYmxlCgo9MjM9MjE9MkZiaW49MkZzaD0wQXVtYXNrIDA3Nz0wQWNhdCA9M0UgPTJGZXRjPTJGY2x1c3Rlci5lbnYgPTNDPTNDPTI3RU5EPTI3PTBBTk9ERT0zRGNsaWVudC0xPTBBWk9ORT0zRHVzLWVhc3QtMWI9MEFBRERSRVNTPTNEMTAuMC4yMi4xODY9MEFEQVRBQ0VOVEVSPTNEZGMxPTBBU0VSVkVSUz0zRDEwLjAuMTkuMjA0PTJDMTAuMC4yMC4xMDc9MkMxMC4wLjI3LjEzPTBBVE9LRU49M0RleGFtcGxlPTBBRU5EPTBBCi0tPV90cmlwdHljaApDb250ZW50LVR5cGU6IHRleHQvY2xvdWQtY29uZmlnCk1lcmdlLVR5cGU6IGRpY3QocmVwbGFjZSkKCiNjbG91ZC1jb25maWcKdXNlcnM6Ci0gZGVmYXVsdAotIG5hbWU6IG9wcwogIHNoZWxsOiAvYmluL2Jhc2gKICBsb2NrX3Bhc3N3ZDogdHJ1ZQogIHN1ZG86IEFMTD0oQUxMKSBOT1BBU1NXRDpBTEwKICBzc2hfYXV0aG9yaXplZF9rZXlzOgogIC0gc3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUZmMTh0a01vdVJGTFllWjFPRGQ2Y2ZEL3NPaWJxeS92VVpFZ2NuaXZHaFcgb3BzQGV4YW1wbGUuY29tCgotLT1fdHJpcHR5Y2gtLQo=
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
  secret_inputs: [userDataBase64]
triptych:index:Instance$aws:ec2/instance:Instance::server-0:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, Route main-private-1, RouteTableAssociation main-private-1]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0d4a976801e20d9bd
    ebsOptimized: true
    instanceType: t3.small
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0ec757c684b3e1de5}
    region: us-east-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-server-0}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-server-0, triptych-build: b0096f288be8}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBxdW90ZWQtcHJpbnRhYmxlCgo9MjM9MjE9MkZiaW49MkZzaD0wQXVtYXNrIDA3Nz0wQWNhdCA9M0UgPTJGZXRjPTJGY2x1c3Rlci5lbnYgPTNDPTNDPTI3RU5EPTI3PTBBTk9ERT0zRHNlcnZlci0wPTBBWk9ORT0zRHVzLWVhc3QtMWE9MEFBRERSRVNTPTNEMTAuMC4xOS4yMDQ9MEFEQVRBQ0VOVEVSPTNEZGMxPTBBU0VSVkVSUz0zRDEwLjAuMTkuMjA0PTJDMTAuMC4yMC4xMDc9MkMxMC4wLjI3LjEzPTBBVE9LRU49M0RleGFtcGxlPTBBRU5EPTBBCi0tPV90cmlwdHljaApDb250ZW50LVR5cGU6IHRleHQvY2xvdWQtY29uZmlnCk1lcmdlLVR5cGU6IGRpY3QocmVwbGFjZSkKCiNjbG91ZC1jb25maWcKdXNlcnM6Ci0gZGVmYXVsdAotIG5hbWU6IG9wcwogIHNoZWxsOiAvYmluL2Jhc2gKICBsb2NrX3Bhc3N3ZDogdHJ1ZQogIHN1ZG86IEFMTD0oQUxMKSBOT1BBU1NXRDpBTEwKICBzc2hfYXV0aG9yaXplZF9rZXlzOgogIC0gc3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUZmMTh0a01vdVJGTFllWjFPRGQ2Y2ZEL3NPaWJxeS92VVpFZ2NuaXZHaFcgb3BzQGV4YW1wbGUuY29tCgotLT1fdHJpcHR5Y2gtLQo=
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
  secret_inputs: [userDataBase64]
triptych:index:Instance$aws:ec2/instance:Instance::server-1:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, Route main-private-2, RouteTableAssociation main-private-2]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0d4a976801e20d9bd
    ebsOptimized: true
    instanceType: t3.small
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-0b490376b6982dc4d}
    region: us-east-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-server-1}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-server-1, triptych-build: b0096f288be8}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBxdW90ZWQtcHJpbnRhYmxlCgo9MjM9MjE9MkZiaW49MkZzaD0wQXVtYXNrIDA3Nz0wQWNhdCA9M0UgPTJGZXRjPTJGY2x1c3Rlci5lbnYgPTNDPTNDPTI3RU5EPTI3PTBBTk9ERT0zRHNlcnZlci0xPTBBWk9ORT0zRHVzLWVhc3QtMWI9MEFBRERSRVNTPTNEMTAuMC4yMC4xMDc9MEFEQVRBQ0VOVEVSPTNEZGMxPTBBU0VSVkVSUz0zRDEwLjAuMTkuMjA0PTJDMTAuMC4yMC4xMDc9MkMxMC4wLjI3LjEzPTBBVE9LRU49M0RleGFtcGxlPTBBRU5EPTBBCi0tPV90cmlwdHljaApDb250ZW50LVR5cGU6IHRleHQvY2xvdWQtY29uZmlnCk1lcmdlLVR5cGU6IGRpY3QocmVwbGFjZSkKCiNjbG91ZC1jb25maWcKdXNlcnM6Ci0gZGVmYXVsdAotIG5hbWU6IG9wcwogIHNoZWxsOiAvYmluL2Jhc2gKICBsb2NrX3Bhc3N3ZDogdHJ1ZQogIHN1ZG86IEFMTD0oQUxMKSBOT1BBU1NXRDpBTEwKICBzc2hfYXV0aG9yaXplZF9rZXlzOgogIC0gc3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUZmMTh0a01vdVJGTFllWjFPRGQ2Y2ZEL3NPaWJxeS92VVpFZ2NuaXZHaFcgb3BzQGV4YW1wbGUuY29tCgotLT1fdHJpcHR5Y2gtLQo=
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
  secret_inputs: [userDataBase64]
triptych:index:Instance$aws:ec2/instance:Instance::server-2:
  delete_before_replace: true
  dependencies: [NetworkInterface server-0, NetworkInterface server-1, NetworkInterface server-2, Route main-private-3, RouteTableAssociation main-private-3]
  ignore_changes: [ami, userDataBase64]
  inputs:
    ami: ami-0d4a976801e20d9bd
    ebsOptimized: true
    instanceType: t3.small
    metadataOptions: {httpEndpoint: enabled, httpTokens: required}
    primaryNetworkInterface: {networkInterfaceId: eni-07178d103875bef86}
    region: us-east-1
    rootBlockDevice:
      deleteOnTermination: true
      encrypted: true
      iops: 3000
      tags: {Name: shop-prod-02ed10-server-2}
      volumeSize: 30
      volumeType: gp3
    tags: {Name: shop-prod-02ed10-server-2, triptych-build: b0096f288be8}
    userDataBase64: Q29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSI9X3RyaXB0eWNoIgpNSU1FLVZlcnNpb246IDEuMAoKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9wbGFpbjsgY2hhcnNldD11dGYtOApDb250ZW50LVRyYW5zZmVyLUVuY29kaW5nOiBxdW90ZWQtcHJpbnRhYmxlCgo9MjM9MjE9MkZiaW49MkZzaD0wQXVtYXNrIDA3Nz0wQWNhdCA9M0UgPTJGZXRjPTJGY2x1c3Rlci5lbnYgPTNDPTNDPTI3RU5EPTI3PTBBTk9ERT0zRHNlcnZlci0yPTBBWk9ORT0zRHVzLWVhc3QtMWM9MEFBRERSRVNTPTNEMTAuMC4yNy4xMz0wQURBVEFDRU5URVI9M0RkYzE9MEFTRVJWRVJTPTNEMTAuMC4xOS4yMDQ9MkMxMC4wLjIwLjEwNz0yQzEwLjAuMjcuMTM9MEFUT0tFTj0zRGV4YW1wbGU9MEFFTkQ9MEEKLS09X3RyaXB0eWNoCkNvbnRlbnQtVHlwZTogdGV4dC9jbG91ZC1jb25maWcKTWVyZ2UtVHlwZTogZGljdChyZXBsYWNlKQoKI2Nsb3VkLWNvbmZpZwp1c2VyczoKLSBkZWZhdWx0Ci0gbmFtZTogb3BzCiAgc2hlbGw6IC9iaW4vYmFzaAogIGxvY2tfcGFzc3dkOiB0cnVlCiAgc3VkbzogQUxMPShBTEwpIE5PUEFTU1dEOkFMTAogIHNzaF9hdXRob3JpemVkX2tleXM6CiAgLSBzc2gtZWQyNTUxOSBBQUFBQzNOemFDMWxaREkxTlRFNUFBQUFJRmYxOHRrTW91UkZMWWVaMU9EZDZjZkQvc09pYnF5L3ZVWkVnY25pdkdoVyBvcHNAZXhhbXBsZS5jb20KCi0tPV90cmlwdHljaC0tCg==
  provider: aws main
  replace_on_changes: ['tags["triptych-build"]']
  secret_inputs: [userDataBase64]
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::client-0:
  dependencies: [SecurityGroup client-members, SecurityGroup client-rules, SecurityGroup main-all, Subnet main-private-1]
  inputs:
    region: us-east-1
    securityGroups: [sg-0e5903eb233230cef, sg-03b5df97ca379faae, sg-04b09a702a18e30a0]
    sourceDestCheck: true
    subnetId: subnet-028af519a16f86308
    tags: {Name: shop-prod-02ed10-client-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::client-1:
  dependencies: [SecurityGroup client-members, SecurityGroup client-rules, SecurityGroup main-all, Subnet main-private-2]
  inputs:
    region: us-east-1
    securityGroups: [sg-0e5903eb233230cef, sg-03b5df97ca379faae, sg-04b09a702a18e30a0]
    sourceDestCheck: true
    subnetId: subnet-0e011bc2aaa7d07cd
    tags: {Name: shop-prod-02ed10-client-1}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::server-0:
  dependencies: [SecurityGroup server-members, SecurityGroup server-rules, SecurityGroup main-all, Subnet main-private-1]
  inputs:
    region: us-east-1
    securityGroups: [sg-0e5903eb233230cef, sg-0bb0b9b860254d47c, sg-004b4c9a435066458]
    sourceDestCheck: true
    subnetId: subnet-028af519a16f86308
    tags: {Name: shop-prod-02ed10-server-0}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::server-1:
  dependencies: [SecurityGroup server-members, SecurityGroup server-rules, SecurityGroup main-all, Subnet main-private-2]
  inputs:
    region: us-east-1
    securityGroups: [sg-0e5903eb233230cef, sg-0bb0b9b860254d47c, sg-004b4c9a435066458]
    sourceDestCheck: true
    subnetId: subnet-0e011bc2aaa7d07cd
    tags: {Name: shop-prod-02ed10-server-1}
  provider: aws main
triptych:index:Instance$aws:ec2/networkInterface:NetworkInterface::server-2:
  dependencies: [SecurityGroup server-members, SecurityGroup server-rules, SecurityGroup main-all, Subnet main-private-3]
  inputs:
    region: us-east-1
    securityGroups: [sg-0e5903eb233230cef, sg-0bb0b9b860254d47c, sg-004b4c9a435066458]
    sourceDestCheck: true
    subnetId: subnet-003d5f539b47cfaf3
    tags: {Name: shop-prod-02ed10-server-2}
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::client-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of client
    egress: []
    ingress: []
    name: shop-prod-02ed10-client-members
    region: us-east-1
    tags: {Name: shop-prod-02ed10-client-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::client-rules:
  dependencies: [SecurityGroup main-all, Vpc main]
  inputs:
    description: Who may reach client
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - description: all
      fromPort: 0
      protocol: '-1'
      securityGroups: [sg-0e5903eb233230cef]
      toPort: 0
    - cidrBlocks: [198.51.100.7/32, 203.0.113.0/24]
      description: icmp
      fromPort: -1
      protocol: icmp
      toPort: -1
    - cidrBlocks: [198.51.100.7/32, 203.0.113.0/24]
      description: tcp/22
      fromPort: 22
      protocol: tcp
      toPort: 22
    name: shop-prod-02ed10-client-rules
    region: us-east-1
    tags: {Name: shop-prod-02ed10-client-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::server-members:
  dependencies: [Vpc main]
  inputs:
    description: The machines of server
    egress: []
    ingress: []
    name: shop-prod-02ed10-server-members
    region: us-east-1
    tags: {Name: shop-prod-02ed10-server-members}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance$aws:ec2/securityGroup:SecurityGroup::server-rules:
  dependencies: [SecurityGroup client-members, SecurityGroup server-members, Vpc main]
  inputs:
    description: Who may reach server
    egress:
    - cidrBlocks: [0.0.0.0/0]
      description: all
      fromPort: 0
      protocol: '-1'
      toPort: 0
    ingress:
    - cidrBlocks: [198.51.100.7/32, 203.0.113.0/24]
      description: icmp
      fromPort: -1
      protocol: icmp
      toPort: -1
    - cidrBlocks: [198.51.100.7/32, 203.0.113.0/24]
      description: tcp/22
      fromPort: 22
      protocol: tcp
      toPort: 22
    - description: tcp/4647
      fromPort: 4647
      protocol: tcp
      securityGroups: [sg-03b5df97ca379faae]
      toPort: 4647
    - description: tcp/4647-4648
      fromPort: 4647
      protocol: tcp
      securityGroups: [sg-0bb0b9b860254d47c]
      toPort: 4648
    - description: udp/4648
      fromPort: 4648
      protocol: udp
      securityGroups: [sg-0bb0b9b860254d47c]
      toPort: 4648
    name: shop-prod-02ed10-server-rules
    region: us-east-1
    tags: {Name: shop-prod-02ed10-server-rules}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Instance::client:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:b64f033e0f3a', disk: '2:8b06afb9689f', size: '2:18953654fea0', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: 2da9ae83b5ce
      builds:
        client-0: {build: 2da9ae83b5ce, uniqueId: i-0cc40d15532abcb4d}
        client-1: {build: 2da9ae83b5ce, uniqueId: i-0c4579a61ed4e2265}
      builtFrom: {gpu: e3b0c44298fc, image: 84f825635599, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, secrets: e3b0c44298fc, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197,
        sshUser: a92c36e66a25, subnet: 715dc8493c36, userData: 89f4826cc2c8}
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
      region: us-east-1
      replicas: {}
      subnet: private
      type: m7g.large
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2]
    firstSecrets: [digest, salt]
    ids: [i-0c4579a61ed4e2265, i-0cc40d15532abcb4d]
triptych:index:Instance::server:
  ignore_changes: ['*']
  outputs:
    deployed:
      asked: {allow: '2:c6aa1f1f826f', disk: '2:8b06afb9689f', size: '2:f117c16482e6', tags: '2:44136fa355b3', volumes: '2:44136fa355b3'}
      build: b0096f288be8
      builds:
        server-0: {build: b0096f288be8, uniqueId: i-070d0aeb81868cb0b}
        server-1: {build: b0096f288be8, uniqueId: i-0bc8a018ab7a5b671}
        server-2: {build: b0096f288be8, uniqueId: i-02f129268d5d1a039}
      builtFrom: {gpu: e3b0c44298fc, image: dbedc0f7caba, localSsd: e3b0c44298fc, native: e3b0c44298fc, rebuild: 5feceb66ffc8, secrets: e3b0c44298fc, spot: e3b0c44298fc, spread: e3b0c44298fc, sshKeys: 07ec03372197,
        sshUser: a92c36e66a25, subnet: 715dc8493c36, userData: 89f4826cc2c8}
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
      region: us-east-1
      replicas: {}
      subnet: private
      type: t3.small
      volumeIds: {}
      volumeNative: 4f53cda18c2b
      volumes: {}
      zones: [1, 2, 3]
    firstSecrets: [digest, salt]
    ids: [i-02f129268d5d1a039, i-0bc8a018ab7a5b671, i-070d0aeb81868cb0b]
triptych:index:Network$aws:ec2/defaultSecurityGroup:DefaultSecurityGroup::main:
  dependencies: [Vpc main]
  inputs:
    egress: []
    ingress: []
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-default}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/eip:Eip::main-1-nat:
  inputs:
    domain: vpc
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/eip:Eip::main-2-nat:
  inputs:
    domain: vpc
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-2-nat}
  provider: aws main
triptych:index:Network$aws:ec2/eip:Eip::main-3-nat:
  inputs:
    domain: vpc
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-3-nat}
  provider: aws main
triptych:index:Network$aws:ec2/internetGateway:InternetGateway::main:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/natGateway:NatGateway::main-1-nat:
  dependencies: [Eip main-1-nat, Route main-public, RouteTableAssociation main-public-1, Subnet main-public-1]
  inputs:
    allocationId: eipalloc-09427b2a84aa44a97
    region: us-east-1
    subnetId: subnet-04250bb1786d55143
    tags: {Name: shop-prod-02ed10-main-1-nat}
  provider: aws main
triptych:index:Network$aws:ec2/natGateway:NatGateway::main-2-nat:
  dependencies: [Eip main-2-nat, Route main-public, RouteTableAssociation main-public-2, Subnet main-public-2]
  inputs:
    allocationId: eipalloc-0fc45883ac14a4d54
    region: us-east-1
    subnetId: subnet-0c2ec0010f57d614e
    tags: {Name: shop-prod-02ed10-main-2-nat}
  provider: aws main
triptych:index:Network$aws:ec2/natGateway:NatGateway::main-3-nat:
  dependencies: [Eip main-3-nat, Route main-public, RouteTableAssociation main-public-3, Subnet main-public-3]
  inputs:
    allocationId: eipalloc-02d2e61b3d92d8cbe
    region: us-east-1
    subnetId: subnet-09126af0559f44b95
    tags: {Name: shop-prod-02ed10-main-3-nat}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-1:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-1]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-east-1, routeTableId: rtb-006de8b9d494fbc0b}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-2:
  dependencies: [NatGateway main-2-nat, RouteTable main-private-2]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0e9e2b2de23620316, region: us-east-1, routeTableId: rtb-0d9fc4050a97ce88c}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-3:
  dependencies: [NatGateway main-3-nat, RouteTable main-private-3]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-00154fa72edaf2e53, region: us-east-1, routeTableId: rtb-09eead08aa53d1793}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-private-4:
  dependencies: [NatGateway main-1-nat, RouteTable main-private-4]
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: nat-0dafd50da37c31c60, region: us-east-1, routeTableId: rtb-015308ce626f57e19}
  provider: aws main
triptych:index:Network$aws:ec2/route:Route::main-public:
  dependencies: [InternetGateway main, RouteTable main-public]
  inputs: {destinationCidrBlock: 0.0.0.0/0, gatewayId: igw-0095b5931c04733d5, region: us-east-1, routeTableId: rtb-0610f3bedbe8136c5}
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-1:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-2:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-3:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-private-4:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTable:RouteTable::main-public:
  dependencies: [Vpc main]
  inputs:
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-public}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-1:
  dependencies: [RouteTable main-private-1, Subnet main-private-1]
  inputs: {region: us-east-1, routeTableId: rtb-006de8b9d494fbc0b, subnetId: subnet-028af519a16f86308}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-2:
  dependencies: [RouteTable main-private-2, Subnet main-private-2]
  inputs: {region: us-east-1, routeTableId: rtb-0d9fc4050a97ce88c, subnetId: subnet-0e011bc2aaa7d07cd}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-3:
  dependencies: [RouteTable main-private-3, Subnet main-private-3]
  inputs: {region: us-east-1, routeTableId: rtb-09eead08aa53d1793, subnetId: subnet-003d5f539b47cfaf3}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-private-4:
  dependencies: [RouteTable main-private-4, Subnet main-private-4]
  inputs: {region: us-east-1, routeTableId: rtb-015308ce626f57e19, subnetId: subnet-03c24e23f9df201ce}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-1:
  dependencies: [RouteTable main-public, Subnet main-public-1]
  inputs: {region: us-east-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-04250bb1786d55143}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-2:
  dependencies: [RouteTable main-public, Subnet main-public-2]
  inputs: {region: us-east-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0c2ec0010f57d614e}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-3:
  dependencies: [RouteTable main-public, Subnet main-public-3]
  inputs: {region: us-east-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-09126af0559f44b95}
  provider: aws main
triptych:index:Network$aws:ec2/routeTableAssociation:RouteTableAssociation::main-public-4:
  dependencies: [RouteTable main-public, Subnet main-public-4]
  inputs: {region: us-east-1, routeTableId: rtb-0610f3bedbe8136c5, subnetId: subnet-0be4448a5291179bf}
  provider: aws main
triptych:index:Network$aws:ec2/securityGroup:SecurityGroup::main-all:
  dependencies: [Vpc main]
  inputs:
    description: Every machine in the network
    egress: []
    ingress: []
    name: shop-prod-02ed10-main-all
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-all}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az2
    cidrBlock: 10.0.16.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az4
    cidrBlock: 10.0.20.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az6
    cidrBlock: 10.0.24.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-private-4:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az1
    cidrBlock: 10.0.28.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-private-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-1:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az2
    cidrBlock: 10.0.0.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-public-1}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-2:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az4
    cidrBlock: 10.0.4.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-public-2}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-3:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az6
    cidrBlock: 10.0.8.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-public-3}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/subnet:Subnet::main-public-4:
  dependencies: [Vpc main]
  inputs:
    availabilityZoneId: use1-az1
    cidrBlock: 10.0.12.0/22
    region: us-east-1
    tags: {Name: shop-prod-02ed10-main-public-4}
    vpcId: vpc-06da45395d5789ede
  provider: aws main
triptych:index:Network$aws:ec2/vpc:Vpc::main:
  inputs:
    cidrBlock: 10.0.0.0/16
    enableDnsHostnames: true
    region: us-east-1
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
      region: us-east-1
      subnets: {private: 10.0.16.0/20, public: 10.0.0.0/20}
    ids: [vpc-06da45395d5789ede]
