tags: {team: platform}
organization:
  id: {aws: r-ab12, gcp: organizations/123456789012, azure: mg-root}
  children:
    - id: platform
      name: Platform
      children:
        - {id: networking, name: Networking}
      accounts:
        - id: audit-logs
          name: Audit logs
          email: audit-logs@example.com
          billingAccount: 012345-6789AB-CDEF01
          billingScope: /providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/7654321
        - id: legacy
          enabled: {azure: true, default: false}
          existing: {azure: 0b1f6471-1bf0-4dda-aec3-111122223333}
