// A test says what it needs. Where that is missing, the test is registered as skipped, and its name ends with the reason.
//   test("it lists", { needs: ["fzf", TMUX_36] }, async () => { ... });
// A test that belongs only to `deno task test:all` says so in the same way, with TEST_ALL.
import { attempt } from "../../lib/os/failure.ts";
import { findProgram, HAS_REAL_WEZTERM, HAS_TMUX_36, REAL_TMUX } from "./tools.ts";

/** Separates a skipped test's name from its reason. tests/run.ts looks for it in the report. */
export const SKIP_MARK = " -- needs ";

/** Something other than a program on PATH. `what` completes the words "it needs". */
export function need(what, isMet) {
  return { what, isMet: Boolean(isMet) };
}

/** A command that has to succeed. Like a test's programs, it gets PATH and none of the user's settings. */
export function needToRun(what, program, ...args) {
  const options = { args, clearEnv: true, env: { PATH: Deno.env.get("PATH"), HOME: "/nonexistent" } };
  return {
    what,
    get isMet() {
      return attempt(() => new Deno.Command(program, options).outputSync().success) ?? false;
    },
  };
}

/** For a twin of another test, a kill test or a soak. The quick run leaves these out. */
export const TEST_ALL = need("deno task test:all", Deno.env.get("CLAUDE_WEZ_TEST_ALL"));
/** For a test that is declared in a loop. The quick run has the cases for which this is true, and test:all the rest. */
export const twinUnless = (isQuick) => isQuick ? [] : TEST_ALL;
export const TMUX = need("real tmux", REAL_TMUX);
export const TMUX_36 = need("real tmux 3.6", HAS_TMUX_36);
export const REAL_WEZTERM = need("real WezTerm", HAS_REAL_WEZTERM);
/** The stand-in's `wezterm` is a Perl script. */
export const WEZTERM = need("real WezTerm, or perl for the stand-in", HAS_REAL_WEZTERM || findProgram("perl"));
export const LINUX = need("Linux", Deno.build.os === "linux");
/** Some systems have bwrap, and don't let it make a namespace. */
export const BWRAP = needToRun(
  "a bwrap that may make a sandbox",
  "bwrap",
  "--ro-bind",
  "/",
  "/",
  "--dev",
  "/dev",
  "true",
);
/** What `startWezTerm({ gui: true })` takes. */
export const GUI = [TEST_ALL, REAL_WEZTERM, "wezterm-gui", "Xvfb", "openbox", "xdotool"];

/** The words for each need that isn't met. A need is a program's name, a `need(...)`, or a list of those. */
export function missing(needs) {
  return [needs].flat(Infinity)
    .map((each) => typeof each === "string" ? need(`${each} on PATH`, findProgram(each)) : each)
    .filter(({ isMet }) => !isMet)
    .map(({ what }) => what);
}

/** Declares a test, as `test(name, body)` or `test(name, { needs }, body)`. Other options are Deno's. */
export function test(name, ...rest) {
  const body = rest.pop();
  const { needs = [], ...options } = rest[0] ?? {};
  // Finding out about some needs starts a program, which a test that is left out can do without.
  const isLeftOut = [needs].flat(Infinity).includes(TEST_ALL) && !TEST_ALL.isMet;
  const lacking = [...new Set(missing(isLeftOut ? TEST_ALL : needs))];
  if (lacking.length === 0) Deno.test(name, options, body);
  else Deno.test(name + SKIP_MARK + lacking.join(", "), { ignore: true }, body);
}
