// deno task test [FILE...]: the formatter, the linter, the type checker and the tests, with one count at the end.
import { readText } from "../lib/os/paths.ts";
import { DENO, HAS_REAL_WEZTERM, prepareTools, ROOT, scratchFolder } from "./support/tools.ts";

async function deno(args, env) {
  return (await new Deno.Command(DENO, { args, env, cwd: ROOT }).spawn().status).success;
}

const checks = [await deno(["fmt", "--check"]), await deno(["lint"]), await deno(["check", "main.ts", "install.ts"])];

console.log(`Testing on ${HAS_REAL_WEZTERM ? "real WezTerm" : "the stand-in for WezTerm"}.`);
const folder = scratchFolder();
const report = `${folder}/report.xml`;
const files = Deno.args.length > 0 ? Deno.args : ["tests"];
// The tests mostly wait, so more of them than there are processors can run at once.
const env = { CLAUDE_WEZ_TEST_TOOLS: prepareTools(folder), DENO_JOBS: `${navigator.hardwareConcurrency + 1}` };
const isGreen = await deno(["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...files], env);
const cases = (readText(report) ?? "").split("<testcase ").slice(1).filter((text) => !text.includes("<skipped"));
Deno.removeSync(folder, { recursive: true });

const broken = cases.filter((text) => /<(failure|error)\b/.test(text)).length;
const failed = checks.filter((passed) => !passed).length + Math.max(broken, Number(!isGreen));
console.log(`${checks.filter(Boolean).length + cases.length - broken} passed, ${failed} failed`);
Deno.exit(failed === 0 ? 0 : 1);
