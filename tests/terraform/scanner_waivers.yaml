# All that trivy finds in the examples and in `shop`, the tests' blueprint with one of everything, and why each is waived.
# A block is named EXAMPLE/NAME. test_scan.py fails on a finding that is not here, and on a waiver that is not needed.

- checks: [AWS-0104]
  blocks: ["*_rules"]
  why: "Outbound is open by design wherever there is a way out. On AWS an `isolated` subnet has no route out."

- checks: [AWS-0017, AWS-0027, GCP-0033, GCP-0034]
  blocks: ["*"]
  why: "Disks and logs are encrypted with the cloud's keys, unless `native` names your own."

- checks: [AWS-0178, GCP-0029, GCP-0076]
  blocks: ["cluster/*", "database/*", "kubernetes/*", "minimal/*", "streaming/*", "web/*"]
  why: "Flow logs cost money, and so need `flowLogs: true`, as in `vault`."

- checks: [AWS-0053]
  blocks: ["kubernetes/ingress_lb", "shop/front_lb"]
  why: "These load balancers say `public: true`."

- checks: [AZU-0076, GCP-0031]
  blocks: ["*/web", "*/bastion", "streaming/console"]
  why: "These groups say `public: true`."

- checks: [AZU-0047]
  blocks: ["*/web_rules"]
  why: "These groups open ports 80 and 443 to the internet."

- checks: [AZU-0075, GCP-0043]
  blocks: ["kubernetes/node", "shop/gate"]
  why: "These groups say `forwarding: true`."

- checks: [AZU-0057]
  blocks: ["*/main_flow_logs"]
  why: "The account that holds the flow logs keeps no log of its own requests. Only Azure's services can reach it."

- checks: [AZU-0058, AZU-0061]
  blocks: ["*/main_flow_logs"]
  why: "Flow logs are kept in one region and encrypted once, as on the other clouds."

- checks: [GCP-0036]
  blocks: ["*"]
  why: "OS Login would turn off `sshKeys`, which give the same login on every cloud."

- checks: [GCP-0041, GCP-0045, GCP-0067]
  blocks: ["shop/model"]
  why: "A machine with a GPU is not a Shielded VM, because Secure Boot refuses unsigned drivers."

- checks: [GCP-0071]
  blocks: ["vault/store_from_bastion"]
  why: "A false alarm of SSH from the internet: the rule's only source is the bastion's network tag."

- checks: [GCP-0072, GCP-0074]
  blocks: ["kubernetes/node_from_pods", "shop/web_from_office"]
  why: "The first says `all`. The second admits ICMP, which has no ports."

- checks: [GCP-0073]
  blocks: ["vault/store_from_bastion", "cluster/server_from_server"]
  why: "A false alarm: these are not the default network's rules, and each admits one network tag."

- checks: [GCP-0075]
  blocks: ["vault/main", "*/main"]
  why: "These subnets have no way out, and Google's APIs would be one."

- checks: [GCP-0079]
  blocks: ["organization/audit_logs"]
  why: "A new project inherits its organization's audit settings."
