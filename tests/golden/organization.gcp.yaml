triptych:index:Organization$gcp:organizations/folder:Folder::networking:
  dependencies: [Folder platform]
  inputs: {deletionProtection: false, displayName: Networking, parent: folders/583073915370}
triptych:index:Organization$gcp:organizations/folder:Folder::platform:
  inputs: {deletionProtection: false, displayName: Platform, parent: organizations/123456789012}
  retain_on_delete: true
triptych:index:Organization$gcp:organizations/folder:Folder::playground:
  inputs: {deletionProtection: false, displayName: Playground, parent: organizations/123456789012}
triptych:index:Organization$gcp:organizations/folder:Folder::production:
  dependencies: [Folder workloads]
  inputs: {deletionProtection: false, displayName: Production, parent: folders/992016901677}
triptych:index:Organization$gcp:organizations/folder:Folder::security:
  dependencies: [Folder platform]
  inputs: {deletionProtection: false, displayName: Security, parent: folders/583073915370}
  retain_on_delete: true
triptych:index:Organization$gcp:organizations/folder:Folder::staging:
  dependencies: [Folder workloads]
  inputs: {deletionProtection: false, displayName: Staging, parent: folders/992016901677}
triptych:index:Organization$gcp:organizations/folder:Folder::workloads:
  inputs: {deletionProtection: false, displayName: Workloads, parent: organizations/123456789012}
triptych:index:Organization$gcp:organizations/project:Project::audit-logs:
  dependencies: [Folder security]
  inputs: {autoCreateNetwork: false, billingAccount: 012345-6789AB-CDEF01, deletionPolicy: ABANDON, folderId: '528061518702', name: Audit logs, projectId: audit-logs}
  retain_on_delete: true
triptych:index:Organization::organization:
  ignore_changes: ['*']
  outputs:
    deployed:
      accounts:
        audit-logs: {billing: 012345-6789AB-CDEF01, handle: audit-logs, isNew: true, name: Audit logs, parent: security}
      cloud: gcp
      leftBehind: {}
      root: organizations/123456789012
      tags: {}
      units:
        networking: {name: Networking, parent: platform}
        platform: {name: Platform, parent: ''}
        playground: {name: Playground, parent: ''}
        production: {name: Production, parent: workloads}
        security: {name: Security, parent: platform}
        staging: {name: Staging, parent: workloads}
        workloads: {name: Workloads, parent: ''}
    ids: [folders/583073915370, folders/433758399550, folders/528061518702, folders/105102070230, folders/992016901677, folders/201662973986, folders/730107586101, projects/audit-logs]
