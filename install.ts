// Installs claude-wez, from a checkout or from a URL: deno run -A install.ts [--prefix DIR] [--no-tmux] [--compile]
const OLDEST_DENO = "2.8";

if (Deno.version.deno.localeCompare(OLDEST_DENO, "en", { numeric: true }) < 0) {
  console.error(
    `claude-wez: the installer needs Deno ${OLDEST_DENO} or later, and this is ${Deno.version.deno}. ` +
      "Upgrade Deno, or run it with: npx -y deno@latest run -A install.ts",
  );
  Deno.exit(1);
}

// An older Deno would refuse these modules before it ran a line of this one, so their names are not plain strings.
const { install }: typeof import("./lib/cli/install.ts") = await import(import.meta.resolve("./lib/cli/install.ts"));
const { ownClient }: typeof import("./lib/os/own-client.ts") = await import(
  import.meta.resolve("./lib/os/own-client.ts")
);
Deno.exit(await install(ownClient(), Deno.args, import.meta.resolve("./main.ts")));
