// deno task release: an archive of the compiled program for each system, and their checksums, in dist/.
import { compile } from "../lib/cli/build.ts";
import { remove } from "../lib/os/paths.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
];

/** `build` writes a target's binary to a path, and gives the reason if it can't. */
export async function release(folder, build) {
  remove(folder);
  Deno.mkdirSync(folder, { recursive: true });
  let sums = "";
  for (const target of TARGETS) {
    const reason = await build(`${folder}/claude-wez`, target);
    if (reason !== undefined) throw new Error(`deno compile failed for ${target}:\n${reason}`);
    const name = `claude-wez-${target}.tar.gz`;
    const tar = new Deno.Command("tar", { args: ["-czf", name, "claude-wez"], cwd: folder, stderr: "inherit" });
    if (!(await tar.output()).success) throw new Error(`tar failed for ${target}`);
    remove(`${folder}/claude-wez`);
    sums += `${
      new Uint8Array(await crypto.subtle.digest("SHA-256", Deno.readFileSync(`${folder}/${name}`))).toHex()
    }  ${name}\n`;
  }
  Deno.writeTextFileSync(`${folder}/SHA256SUMS`, sums);
  return sums;
}

if (import.meta.main) {
  try {
    console.log(
      await release(
        "dist",
        (output, target) => compile(Deno.env.toObject(), import.meta.resolve("../main.ts"), output, target),
      ),
    );
  } catch (error) {
    console.error(error.message);
    Deno.exit(1);
  }
}
