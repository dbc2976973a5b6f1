// Two Deployments that start at once, and a third that waits for both. EDITS changes them.
import * as pulumi from "@pulumi/pulumi";
import * as triptych from "pulumi-triptych";

const edits = JSON.parse(process.env.EDITS ?? "{}");

class CloudProvider extends pulumi.ProviderResource {}
const { plugin, settings, version } = edits.provider;
const providers = [new CloudProvider(plugin, "explicit", settings, { version })];
const parent = edits.moved ? new pulumi.ComponentResource("test:index:Team", "team") : undefined;
const provider = edits.second ? new CloudProvider("triptych", "second", {}, { version: edits.second }) : undefined;

const data = new triptych.Deployment(
  "data",
  { network: { cidr: edits.cidr }, instances: { db: {}, unwanted: undefined as any } },
  { providers, protect: edits.protect, parent },
);
const lab = { count: 2, rebuild: edits.rebuild };
const spare = new triptych.Deployment("spare", { instances: { lab } }, { provider });

const address = data.machines["db-0"].privateIp;
new triptych.Deployment("app", {
  addresses: { admin: [address.apply((ip) => edits.admin ?? ip)] },
  secrets: { unused: "hunter2" },
  instances: {
    api: { allow: { admin: [22, "udp/53"] }, userData: pulumi.interpolate`#!/bin/sh\necho ${address}` },
  },
}, { dependsOn: [spare] });

// It is known at once, so the stack has outputs before it has a state.
export const greeting = "hello";

function refusedByTheCompiler() {
  // @ts-expect-error A count decides which resources exist.
  new triptych.Deployment("a", { instances: { web: { count: pulumi.output(1) } } });
  // @ts-expect-error There is no such field.
  new triptych.Deployment("b", { instances: { web: { cout: 1 } } });
  // @ts-expect-error There is no such choice.
  new triptych.Deployment("c", { network: { nat: "perzone" } });
}
