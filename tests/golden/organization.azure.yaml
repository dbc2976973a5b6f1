triptych:index:Organization$azure-native:management:ManagementGroup::networking:
  dependencies: [ManagementGroup platform]
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/platform}
    displayName: Networking
    groupId: networking
triptych:index:Organization$azure-native:management:ManagementGroup::platform:
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/mg-root}
    displayName: Platform
    groupId: platform
triptych:index:Organization$azure-native:management:ManagementGroup::playground:
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/mg-root}
    displayName: Playground
    groupId: playground
triptych:index:Organization$azure-native:management:ManagementGroup::production:
  dependencies: [ManagementGroup workloads]
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/workloads}
    displayName: Production
    groupId: production
triptych:index:Organization$azure-native:management:ManagementGroup::security:
  dependencies: [ManagementGroup platform]
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/platform}
    displayName: Security
    groupId: security
triptych:index:Organization$azure-native:management:ManagementGroup::staging:
  dependencies: [ManagementGroup workloads]
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/workloads}
    displayName: Staging
    groupId: staging
triptych:index:Organization$azure-native:management:ManagementGroup::workloads:
  inputs:
    details:
      parent: {id: /providers/Microsoft.Management/managementGroups/mg-root}
    displayName: Workloads
    groupId: workloads
triptych:index:Organization$azure-native:management:ManagementGroupSubscription::audit-logs:
  delete_before_replace: true
  dependencies: [ManagementGroup security]
  inputs: {groupId: security, subscriptionId: 11111111-2222-3333-4444-555555555555}
  replace_on_changes: [groupId, subscriptionId]
triptych:index:Organization::organization:
  ignore_changes: ['*']
  outputs:
    deployed:
      accounts:
        audit-logs: {billing: '', handle: 11111111-2222-3333-4444-555555555555, isNew: false, name: Audit logs, parent: security}
      cloud: azure
      leftBehind: {}
      root: mg-root
      tags: {}
      units:
        networking: {name: Networking, parent: platform}
        platform: {name: Platform, parent: ''}
        playground: {name: Playground, parent: ''}
        production: {name: Production, parent: workloads}
        security: {name: Security, parent: platform}
        staging: {name: Staging, parent: workloads}
        workloads: {name: Workloads, parent: ''}
    ids: [/providers/Microsoft.Management/managementGroups/platform, /providers/Microsoft.Management/managementGroups/networking, /providers/Microsoft.Management/managementGroups/security, /providers/Microsoft.Management/managementGroups/playground,
      /providers/Microsoft.Management/managementGroups/workloads, /providers/Microsoft.Management/managementGroups/production, /providers/Microsoft.Management/managementGroups/staging, /providers/Microsoft.Management/managementGroups/security/subscriptions/11111111-2222-3333-4444-555555555555]
