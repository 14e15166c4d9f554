// The two ways to turn the source into a program that needs neither the source, nor the network, nor `deno` on PATH.
import { decode, shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { headOf, type Output, run } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";
import { basename, dirname, namesIn, remove, stat } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { MARK } from "../os/self.ts";
import { writeAtomically } from "../store/files.ts";
import { VERSION } from "../version.ts";

const BUILD_TIMEOUT = 180_000;
/** Linux reads no more of a `#!` line, and before 5.1 only half as much. */
const MAX_SHEBANG = Deno.build.os === "linux" && /^([234]|5\.0)\./.test(Deno.osRelease()) ? 127 : 255;
const ALONE = ["--no-config", "--no-lock", "--node-modules-dir=none"];
const RUN_FLAGS = ["run", "-Aq", "--no-config", "--no-npm", "--ext=js"];
/** Saves a thread's start. Unlike most of V8's flags, it leaves the code cache that other Deno programs share valid. */
const TUNING = "--v8-flags=--no-concurrent-sparkplug";

function deno(env: Environment, ...args: string[]): Promise<Output> {
  return run(Deno.execPath(), args, {
    timeout: BUILD_TIMEOUT,
    env: { ...env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" },
  });
}

/** Gives the reason if it can't be done here: `deno compile` has to download its runtime. */
export async function compile(
  env: Environment,
  main: string,
  output: string,
  target?: string,
): Promise<string | undefined> {
  const flags = ["-A", "--no-check", ...ALONE, ...target ? ["--target", target] : []];
  const { code, stderr } = await deno(env, "compile", ...flags, "-o", output, main);
  if (code === 0) return undefined;
  remove(output);
  return decode(stderr).trim();
}

/** Puts the code and a Deno in `library`, and writes the script that starts them to `output`. */
export async function bundle(env: Environment, main: string, library: string, output: string): Promise<void> {
  const draft = `${library}/draft-${Deno.pid}`;
  Deno.mkdirSync(draft, { recursive: true });
  // deno bundle fails if the path of its output holds a quotation mark.
  const built = Deno.makeTempDirSync();
  try {
    const build = async (...args: string[]): Promise<void> => {
      const { code, stderr } = await deno(env, "bundle", ...ALONE, "--allow-import", ...args);
      if (code !== 0) throw new Failure(`deno bundle failed:\n${decode(stderr).trim()}`);
    };
    // Each module costs a start of its own, so tmux's half is one file. The rest is split, or the MCP SDK would load always.
    await build("--minify", "-o", `${built}/tmux.js`, new URL("lib/tmux/entry.ts", main).href);
    await build("--minify", "--code-splitting", "--outdir", built, main);
    const names = namesIn(built).sort();
    for (const name of names) Deno.copyFileSync(`${built}/${name}`, `${draft}/${name}`);
    const contents = names.map((name) => Deno.readTextFileSync(`${draft}/${name}`));
    const folder = `${library}/${VERSION}-${shortHash(contents.join())}`;
    if (!stat(folder)) Deno.renameSync(draft, folder);
    const runtime = keepDeno(library);
    const url = `file://${folder.split("/").map(encodeURIComponent).join("/")}/`;
    // Deno reads every module that a plain import("…") can reach before it starts. The array hides this one.
    const script = `import ${JSON.stringify(`${url}tmux.js`)};\nawait import([${
      JSON.stringify(`${url}main.js`)
    }][0]);\n`;
    const inUse = attempt(() => headOf(`${dirname(output)}/claude-wez`).match(/^\/\/ Uses (.*)$/m)![1].split(" ")) ??
      [];
    const uses = [basename(folder), basename(runtime)];
    writeAtomically(output, `${startLines(runtime)}\n// ${MARK}\n// Uses ${uses.join(" ")}\n${script}`, 0o755);
    // The version before stays, since a running program loads its parts as it needs them.
    if (inUse[0] === uses[0]) return;
    for (const name of namesIn(library)) {
      if (![...uses, ...inUse].includes(name) && !name.startsWith("draft-")) remove(`${library}/${name}`);
    }
  } finally {
    for (const folder of [draft, built]) remove(folder);
  }
}

/** The Deno that is running may be in npx's cache, or be upgraded away. */
function keepDeno(library: string): string {
  const path = `${library}/deno-${Deno.version.deno}`;
  if (stat(path)) return path;
  const draft = `${library}/draft-deno-${Deno.pid}`;
  try {
    Deno.linkSync(Deno.execPath(), draft);
  } catch {
    Deno.copyFileSync(Deno.execPath(), draft);
  }
  Deno.renameSync(draft, path);
  return path;
}

/** A `#!` line can't quote. For a path that needs quoting, the second line is both a shell command and a comment. */
function startLines(runtime: string): string {
  const isTunable = new Deno.Command(runtime, { args: ["eval", "--no-config", TUNING, ""] }).outputSync().success;
  const flags = [...RUN_FLAGS, ...isTunable ? [TUNING] : []];
  const direct = `#!/usr/bin/env -S ${runtime} ${flags.join(" ")}`;
  const hasSplitting = attempt(() =>
    new Deno.Command("/usr/bin/env", { args: ["-S", "/bin/sh -c :"] }).outputSync().success
  );
  if (hasSplitting && quote(runtime) === runtime && direct.length <= MAX_SHEBANG) return direct;
  if (/[\n\r\u2028\u2029]/.test(runtime)) throw new Failure("the prefix has a line break in it; choose another");
  return `#!/bin/sh\n":" //; exec ${quote(runtime, ...flags)} "$0" "$@"`;
}
