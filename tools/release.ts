// deno task release: an archive of the compiled program for each system, and their checksums, in dist/.
import { compile, withBundle } from "../lib/install/build.ts";
import { remove } from "../lib/os/paths.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
];

const MAIN = import.meta.resolve("../main.ts");

/** Compiles a bundle into a target's archive, and gives the archive's line for SHA256SUMS. */
async function archive(env, bundle, folder, target) {
  await compile(env, bundle, `${folder}/claude-wez`, target);
  const name = `claude-wez-${target}.tar.gz`;
  const tar = new Deno.Command("tar", { args: ["-czf", name, "claude-wez"], cwd: folder, stderr: "inherit" });
  if (!(await tar.output()).success) throw new Error(`tar failed for ${target}`);
  remove(`${folder}/claude-wez`);
  const digest = await crypto.subtle.digest("SHA-256", Deno.readFileSync(`${folder}/${name}`));
  return `${new Uint8Array(digest).toHex()}  ${name}\n`;
}

/** Every binary is compiled from one bundle, made as the installer makes it. */
export function release(env, folder, targets = TARGETS) {
  remove(folder);
  Deno.mkdirSync(folder, { recursive: true });
  return withBundle(env, MAIN, async (bundle) => {
    let sums = "";
    for (const target of targets) sums += await archive(env, bundle, folder, target);
    Deno.writeTextFileSync(`${folder}/SHA256SUMS`, sums);
    return sums;
  });
}

if (import.meta.main) {
  try {
    console.log(await release(Deno.env.toObject(), "dist"));
  } catch (error) {
    console.error(error.message);
    Deno.exit(1);
  }
}
