// Runs one operation on a program: `node drive.js OPERATION MODULE`. An inline program is its own language host.
import { LocalWorkspace } from "@pulumi/pulumi/automation";

async function main(operation: string, module: string) {
  const program = async () => ({ ...require(module) });
  const stack = await LocalWorkspace.selectStack({ projectName: "shop", stackName: "dev", program }, { workDir: "." });
  await stack[operation as "up" | "preview"]({ color: "never", onOutput: (text: string) => process.stdout.write(text) });
}

main(process.argv[2], process.argv[3]).then(
  () => process.exit(0),
  (error) => {
    console.error(error.commandResult?.stderr ?? error);
    process.exit(1);
  },
);
