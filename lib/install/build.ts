// Turns the source into a program that needs neither the source, nor the network, nor `deno` on PATH. It is always bundled
// first. The bundle, which is what the tests run, is then installed beside a Deno, or compiled into one binary.
import { SERVER_V8_FLAGS } from "../mux/server-process.ts";
import { PASS_ON } from "../mux/shim-folder.ts";
import { decode, shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { headOf, run, type RunResult } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";
import { basename, dirname, namesIn, remove, stat } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import {
  DENO_VARIABLES,
  ENTER_FOLDER,
  INSTALLED_SHELL,
  interpreterLine,
  keepInstalledEnvironment,
} from "../os/script.ts";
import { MARK } from "../os/self.ts";
import { writeAtomically } from "../store/files.ts";
import { VERSION } from "../version.ts";

const BUILD_TIMEOUT = 180_000;
const ALONE = ["--no-config", "--no-lock", "--node-modules-dir=none"];
const RUN_FLAGS = ["run", "-Aq", "--no-config", "--no-npm", "--ext=js"];

function deno(env: Environment, ...args: string[]): Promise<RunResult> {
  return run(Deno.execPath(), args, {
    timeout: BUILD_TIMEOUT,
    env: { ...env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" },
  });
}

/** Deno reads every module that a plain import("…") can reach before it starts. An array hides the module from that. */
function hideImports(path: string): void {
  const code = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(path, code.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import([$1][0])"));
}

/** Has V8 compile all that the launcher loads at once, and so into Deno's code cache, since nearly all of it will run. */
function compileEagerly(folder: string): void {
  const parts = Deno.readTextFileSync(`${folder}/launcher.js`).match(/(?<="\.\/)chunk-\w+\.js(?=";)/g) ?? [];
  for (const path of ["launcher.js", ...parts].map((name) => `${folder}/${name}`)) {
    Deno.writeTextFileSync(path, `//# allFunctionsCalledOnLoad\n${Deno.readTextFileSync(path)}`);
  }
}

/** Lends `use` a folder with the bundle: tmux.js, launcher.js, main.js, and the parts that they load as they need them. */
export async function withBundle<T>(
  env: Environment,
  main: string,
  use: (folder: string) => T | Promise<T>,
): Promise<T> {
  // deno bundle fails if the path of its output holds a quotation mark, as a prefix may.
  const folder = Deno.makeTempDirSync({ prefix: "claude-wez-" });
  const build = async (...args: string[]): Promise<void> => {
    // Never --minify: it drops a `using` declaration whose variable is read only once, and with it the closing of a file.
    const { code, stderr } = await deno(env, "bundle", ...ALONE, "--allow-import", ...args);
    if (code !== 0) throw new Failure(`deno bundle failed:\n${decode(stderr).trim()}`);
  };
  try {
    // Each module costs a start of its own, so tmux is one file, and the launcher few. Splitting keeps packages apart.
    await build("-o", `${folder}/tmux.js`, new URL("lib/tmux/entry.ts", main).href);
    await build("--code-splitting", "--outdir", folder, new URL("lib/launcher/launcher.ts", main).href);
    await build("--code-splitting", "--outdir", folder, main);
    for (const name of namesIn(folder)) hideImports(`${folder}/${name}`);
    compileEagerly(folder);
    return await use(folder);
  } finally {
    remove(folder);
  }
}

/** The code that starts an installed bundle. It loads only the part that the call is for. */
function startCode(folder: string, ownWords: string[]): string {
  const url = `file://${folder.split("/").map(encodeURIComponent).join("/")}/`;
  return `const isTmux = Deno.mainModule.endsWith("/tmux") || Deno.args[0] === "tmux";
const part = isTmux ? "tmux.js" : ${JSON.stringify(ownWords)}.includes(Deno.args[0]) ? "main.js" : "launcher.js";
await import([${JSON.stringify(url)} + part][0]);
`;
}

/**
 * Makes one binary of a bundle. Its code cache is written once, for what is loaded at the start, and that is all of tmux's
 * half. `deno compile` has to download a runtime, unless DENORT_BIN names one.
 */
export async function compile(env: Environment, bundle: string, output: string, target?: string): Promise<void> {
  const parts = namesIn(bundle).flatMap((name) => ["--include", `${bundle}/${name}`]);
  const start = `${bundle}/claude-wez.js`;
  // tmux.js exits if the call is for it.
  Deno.writeTextFileSync(start, `// ${MARK}\nimport "./tmux.js";\nawait import(["./main.js"][0]);\n`);
  // A binary ignores DENO_V8_FLAGS, by which the server otherwise gets these.
  const v8 = `--v8-flags=${SERVER_V8_FLAGS}`;
  const flags = ["-A", "--no-check", v8, ...ALONE, ...parts, ...target ? ["--target", target] : []];
  const { code, stderr, timedOut } = await deno(env, "compile", ...flags, "-o", output, start);
  remove(start);
  if (code === 0) return;
  remove(output);
  const reason = timedOut ? `it took more than ${BUILD_TIMEOUT / 1000} seconds` : decode(stderr).trim();
  throw new Failure(`deno compile failed${target ? ` for ${target}` : ""}:\n${reason}`);
}

/**
 * Puts a bundle and a Deno in `library`, and writes the script that starts them to `output`. A command line that starts
 * with none of `ownWords` is Claude Code's.
 */
export function installBundle(bundle: string, library: string, output: string, ownWords: string[]): void {
  Deno.writeTextFileSync(`${bundle}/pass-on.sh`, PASS_ON);
  const folder = keepBundle(bundle, library);
  const runtime = keepDeno(library);
  const uses = [basename(folder), basename(runtime)];
  const usedBefore = usedBy(`${dirname(output)}/claude-wez`);
  writeAtomically(
    output,
    `${startLines(runtime, folder)}\n// ${MARK}\n// Uses ${uses.join(" ")}\n${startCode(folder, ownWords)}`,
    0o755,
  );
  if (usedBefore[0] === uses[0]) return;
  // The version before stays, since a running program loads its parts as it needs them.
  for (const name of namesIn(library)) {
    if (![...uses, ...usedBefore].includes(name) && !name.startsWith("draft-")) remove(`${library}/${name}`);
  }
}

/** The names in the library that an installed script needs. */
function usedBy(script: string): string[] {
  const head = attempt(() => headOf(script)) ?? "";
  return head.match(/^\/\/ Uses (.*)$/m)?.[1].split(" ") ?? [];
}

/** Copies a bundle to a folder that is named for its contents, so that an upgrade changes no file that is in use. */
function keepBundle(bundle: string, library: string): string {
  const names = namesIn(bundle).sort();
  const contents = names.map((name) => Deno.readTextFileSync(`${bundle}/${name}`));
  const folder = `${library}/${VERSION}-${shortHash(contents.join())}`;
  if (stat(folder)) return folder;
  const draft = `${library}/draft-${Deno.pid}`;
  Deno.mkdirSync(draft, { recursive: true });
  try {
    for (const name of names) Deno.copyFileSync(`${bundle}/${name}`, `${draft}/${name}`);
    Deno.renameSync(draft, folder);
  } finally {
    remove(draft);
  }
  return folder;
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

/** The second line is both a shell command and, to Deno, a comment. */
function startLines(runtime: string, bundle: string): string {
  if (/[\n\r\u2028\u2029]/.test(runtime)) throw new Failure("the prefix has a line break in it; choose another");
  const start = `${DENO_VARIABLES} exec ${quote(runtime, ...RUN_FLAGS)} "$0" "$@"`;
  const passOn = `case \${0##*/} in tmux) . ${quote(`${bundle}/pass-on.sh`)}; pass_on "$@" ;; esac`;
  return `${
    interpreterLine(INSTALLED_SHELL)
  }\n":" //; ${ENTER_FOLDER}; ${passOn}; ${keepInstalledEnvironment()}; ${start}`;
}
