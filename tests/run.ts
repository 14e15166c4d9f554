// deno task test [FILE...] [--also-as-macos FILE...]
// Runs the formatter, the linter, the type checker and the tests, and ends with one count of the tests.
// The files after --also-as-macos then run again, with the program working as it does on macOS.
import { readText } from "../lib/os/paths.ts";
import { SKIP_MARK } from "./support/needs.ts";
import { DENO, HAS_REAL_WEZTERM, prepareTools, ROOT, scratchFolder } from "./support/tools.ts";

const CHECKS = [["fmt", "--check"], ["lint"], ["check", "main.ts", "install.ts"]];
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&" };

async function deno(args, env) {
  return (await new Deno.Command(DENO, { args, env, cwd: ROOT }).spawn().status).success;
}

/** The name and the outcome of each test in a JUnit report. */
function resultsIn(report) {
  return report.split("<testcase ").slice(1).map((text) => {
    const name = text.match(/^name="([^"]*)"/)[1].replace(/&\w+;/g, (entity) => ENTITIES[entity]);
    if (text.includes("<skipped")) return { name, outcome: "skipped" };
    return { name, outcome: /<(failure|error)\b/.test(text) ? "failed" : "passed" };
  });
}

async function runTests(files, tools, { label = "", env = {} } = {}) {
  console.log(`Testing on ${HAS_REAL_WEZTERM ? "real WezTerm" : "the stand-in for WezTerm"}${label}.`);
  const report = `${Deno.makeTempDirSync({ dir: tools })}/report.xml`;
  // The tests mostly wait, so more of them than there are processors can run at once.
  const all = { ...env, CLAUDE_WEZ_TEST_TOOLS: tools, DENO_JOBS: `${navigator.hardwareConcurrency + 1}` };
  const isGreen = await deno(["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...files], all);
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
  for (const { name, label } of those("failed")) console.log(`failed${label}: ${name}`);
  for (const check of failedChecks) console.log(`failed: deno ${check.join(" ")}`);
  console.log(`${those("passed").length} passed, ${those("failed").length} failed, ${those("skipped").length} skipped`);
  return failedChecks.length + those("failed").length === 0;
}

const split = Deno.args.indexOf("--also-as-macos");
const files = split < 0 ? Deno.args : Deno.args.slice(0, split);
const macFiles = split < 0 ? [] : Deno.args.slice(split + 1);

const failedChecks = [];
for (const check of CHECKS) {
  if (!await deno(check)) failedChecks.push(check);
}

const tools = scratchFolder();
const results = [];
try {
  prepareTools(tools);
  results.push(...await runTests(files.length > 0 ? files : ["tests"], tools));
  if (macFiles.length > 0) {
    results.push(...await runTests(macFiles, tools, { label: ", as on macOS", env: { CLAUDE_WEZ_SYSTEM: "macos" } }));
  }
} finally {
  Deno.removeSync(tools, { recursive: true });
}
Deno.exit(summarize(results, failedChecks) ? 0 : 1);
