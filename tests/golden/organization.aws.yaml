pulumi:providers:aws::organization:
  inputs: {region: us-east-1}
triptych:index:Organization$aws:organizations/account:Account::audit-logs:
  dependencies: [OrganizationalUnit security]
  ignore_changes: [email]
  inputs: {closeOnDeletion: false, email: audit-logs@example.com, name: Audit logs, parentId: ou-ab12-6d6fbb3b}
  provider: aws organization
  retain_on_delete: true
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::networking:
  dependencies: [OrganizationalUnit platform]
  inputs: {name: Networking, parentId: ou-ab12-af0a6130}
  provider: aws organization
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::platform:
  inputs: {name: Platform, parentId: r-ab12}
  provider: aws organization
  retain_on_delete: true
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::playground:
  inputs: {name: Playground, parentId: r-ab12}
  provider: aws organization
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::production:
  dependencies: [OrganizationalUnit workloads]
  inputs: {name: Production, parentId: ou-ab12-21a740d5}
  provider: aws organization
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::security:
  dependencies: [OrganizationalUnit platform]
  inputs: {name: Security, parentId: ou-ab12-af0a6130}
  provider: aws organization
  retain_on_delete: true
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::staging:
  dependencies: [OrganizationalUnit workloads]
  inputs: {name: Staging, parentId: ou-ab12-21a740d5}
  provider: aws organization
triptych:index:Organization$aws:organizations/organizationalUnit:OrganizationalUnit::workloads:
  inputs: {name: Workloads, parentId: r-ab12}
  provider: aws organization
triptych:index:Organization::organization:
  ignore_changes: ['*']
  outputs:
    deployed:
      accounts:
        audit-logs: {billing: '', handle: audit-logs@example.com, isNew: true, name: Audit logs, parent: security}
      cloud: aws
      leftBehind: {}
      root: r-ab12
      tags: {}
      units:
        networking: {name: Networking, parent: platform}
        platform: {name: Platform, parent: ''}
        playground: {name: Playground, parent: ''}
        production: {name: Production, parent: workloads}
        security: {name: Security, parent: platform}
        staging: {name: Staging, parent: workloads}
        workloads: {name: Workloads, parent: ''}
    ids: [ou-ab12-af0a6130, ou-ab12-78ca8085, ou-ab12-6d6fbb3b, ou-ab12-7241a76a, ou-ab12-21a740d5, ou-ab12-383f651d, ou-ab12-ff689cab, '950558473073']
