// deno task test [PATH...]        the quick tests
// deno task test:all [PATH...]    also the twins, the kill tests, the soaks and the GUI
// Runs the formatter, the linter, the type checker and the tests, and ends with one count of the tests.
import { resolve } from "node:path";
import { readText } from "../lib/os/paths.ts";
import { BWRAP, missing, SKIP_MARK, TEST_ALL } from "./support/needs.ts";
import { DENO, findProgram, HAS_REAL_WEZTERM, prepareTools, ROOT, scratchFolder } from "./support/tools.ts";

const CHECKS = [["fmt", "--check"], ["lint"], ["check", "main.ts", "install.ts", "lib/launcher/launcher.ts"]];
/** The tests that look at processes or send input. test:all runs them again, with the code that macOS uses for those. */
const AS_MACOS = [
  "tests/mcp/run-command.test.ts",
  "tests/reconciler/arranging.test.ts",
  "tests/reconciler/user-changes.test.ts",
  "tests/relay/messages.test.ts",
  "tests/server/at-most-once.test.ts",
  "tests/server/callers-context.test.ts",
  "tests/server/concurrency.test.ts",
  "tests/state/secrets.test.ts",
  "tests/teams/claude-code.test.ts",
  "tests/tmux/environment.test.ts",
  "tests/tmux/input.test.ts",
  "tests/tmux/output.test.ts",
  "tests/tmux/popups.test.ts",
  "tests/tmux/programs.test.ts",
  "tests/tmux/targets.test.ts",
  "tests/tmux/transcripts-a-to-h.test.ts",
  "tests/tmux/transcripts-i-to-o.test.ts",
  "tests/tmux/transcripts-p-to-z.test.ts",
];
/** On a busy machine a key can overtake another (docs/teams.md), so test:all runs this file with nothing beside it. */
const ALONE = "tests/reconciler/typing-gui.test.ts";
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&" };

/** `prefix` is a command that runs the rest of the line. */
async function deno(args, env, prefix = []) {
  const [program, ...rest] = [...prefix, DENO, ...args];
  return (await new Deno.Command(program, { args: rest, env, cwd: ROOT }).spawn().status).success;
}

/** macOS's /bin/bash and /bin/sh are both bash 3.2. Where that is on PATH, a mount namespace puts it in their place. */
function asMacOS() {
  const env = { CLAUDE_WEZ_SYSTEM: "macos" };
  const lacking = missing(["bash-3.2", BWRAP]);
  if (lacking.length > 0) return { env, label: `, as on macOS but for its bash, which needs ${lacking.join(" and ")}` };
  const mounts = ["/bin/bash", "/bin/sh"].flatMap((
    shell,
  ) => ["--ro-bind", findProgram("bash-3.2"), Deno.realPathSync(shell)]);
  return { env, label: ", as on macOS with bash 3.2", prefix: ["bwrap", "--dev-bind", "/", "/", ...mounts] };
}

/** The name and the outcome of each test in a JUnit report. */
function resultsIn(report) {
  return report.split("<testcase ").slice(1).map((text) => {
    const name = text.match(/^name="([^"]*)"/)[1].replace(/&\w+;/g, (entity) => ENTITIES[entity]);
    if (name.includes(SKIP_MARK) && name.includes(TEST_ALL.what)) return { name, outcome: "left out" };
    if (text.includes("<skipped")) return { name, outcome: "skipped" };
    return { name, outcome: /<(failure|error)\b/.test(text) ? "failed" : "passed" };
  });
}

async function runTests(files, tools, { label = "", env = {}, prefix } = {}) {
  console.log(`Testing on ${HAS_REAL_WEZTERM ? "real WezTerm" : "the stand-in for WezTerm"}${label}.`);
  const report = `${Deno.makeTempDirSync({ dir: tools })}/report.xml`;
  // The tests mostly wait, so more of them than there are processors can run at once. Real GUIs wait less.
  const jobs = (isAll ? 2 : 3) * navigator.hardwareConcurrency + 1;
  const all = { ...env, CLAUDE_WEZ_TEST_TOOLS: tools, DENO_JOBS: `${jobs}` };
  const isGreen = await deno(
    ["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...files],
    all,
    prefix,
  );
  const results = resultsIn(readText(report) ?? "");
  if (!isGreen && !results.some(({ outcome }) => outcome === "failed")) {
    results.push({ name: "the run itself, outside any test", outcome: "failed" });
  }
  return results.map((result) => ({ ...result, label }));
}

function summarize(results, failedChecks) {
  const those = (outcome) => results.filter((result) => result.outcome === outcome);
  for (const { name, label } of those("skipped")) {
    const [title, reason] = name.split(SKIP_MARK);
    console.log(`skipped${label}: ${title}: ${reason ? `it needs ${reason}` : "it gives no reason"}`);
  }
  if (those("left out").length > 0) console.log(`${TEST_ALL.what} has ${those("left out").length} more tests.`);
  for (const { name, label } of those("failed")) console.log(`failed${label}: ${name}`);
  for (const check of failedChecks) console.log(`failed: deno ${check.join(" ")}`);
  console.log(`${those("passed").length} passed, ${those("failed").length} failed, ${those("skipped").length} skipped`);
  return failedChecks.length + those("failed").length === 0;
}

const isAll = Deno.args.includes("--all");
const named = Deno.args.filter((word) => word !== "--all");
const paths = named.length > 0 ? named : ["tests"];
const isChosen = (file) => paths.some((path) => resolve(ROOT, file).startsWith(resolve(ROOT, path)));
const macFiles = AS_MACOS.filter(isChosen);
if (isAll) Deno.env.set("CLAUDE_WEZ_TEST_ALL", "1");

const failedChecks = [];
for (const check of CHECKS) {
  if (!await deno(check)) failedChecks.push(check);
}

const tools = scratchFolder();
const results = [];
try {
  prepareTools(tools);
  results.push(...await runTests([...isAll ? [`--ignore=${ALONE}`, "--permit-no-files"] : [], ...paths], tools));
  if (isAll && isChosen(ALONE)) results.push(...await runTests([ALONE], tools, { label: ", one test at a time" }));
  if (isAll && macFiles.length > 0 && Deno.build.os !== "darwin") {
    results.push(...await runTests(macFiles, tools, asMacOS()));
  }
} finally {
  Deno.removeSync(tools, { recursive: true });
}
Deno.exit(summarize(results, failedChecks) ? 0 : 1);
