// docs/other-languages.md says how to add the package. The cloud, the region and the token are the stack's config.
import * as pulumi from "@pulumi/pulumi";
import * as triptych from "pulumi-triptych";

const shop = new triptych.Deployment("shop", {
  secrets: { token: new pulumi.Config().requireSecret("token") },
  instances: {
    web: { count: 3, size: "medium", userData: { template: "web.sh" } },
    db: { size: "4cpu-16gb", allow: { web: [5432] }, volumes: { data: "100gb" } },
  },
  loadBalancers: {
    site: { to: "web", public: true, allow: { internet: [80] } },
  },
});

export const url = pulumi.interpolate`http://${shop.loadBalancers["site"].host}`;
export const database = shop.machines["db-0"].privateIp;
