// Who answers a call. The program and the shell scripts each decide that, so both are held to one table.
import { linkTmux } from "../../lib/install/link.ts";
import { PASS_ON, shimFolder } from "../../lib/mux/shim-folder.ts";
import { parseOwnFlags } from "../../lib/tmux/shim/requests.ts";
import { route, withoutOurVariables } from "../../lib/tmux/shim/routing.ts";
import { assert } from "../support/assert.ts";
import { test, TMUX, twinUnless } from "../support/needs.ts";
import { Sandbox, testOnWezTerm } from "../support/terminal.ts";
import { findProgram, toolsBin } from "../support/tools.ts";

// OURS is an instance's socket, and TAKEN is one that real tmux has replaced. "later" is real tmux, by way of the program.
const RULES = [
  ["real", "", "ls"],
  ["real", "", ""],
  ["real", "TMUX=/tmp/other,1,0 TMUX_PANE=%3 CLAUDE_WEZ_INSTANCE=FOLDER", "ls"],
  ["us", "TMUX=OURS,1,0", "ls"],
  ["us", "TMUX=OURS,1,-1 TERM_PROGRAM=tmux", "ls"],
  ["us", "TMUX=FOLDER,1,0", "ls"],
  ["us", "TMUX= CLAUDE_WEZ_INSTANCE=FOLDER", "ls"],
  ["us", "TMUX=OURS,1,0", "-L default ls"],
  ["us", "TMUX=OURS,1,0", "capture-pane -S -10 -L x"],
  ["us", "TMUX=OURS,1,0", "-f -L ls"],
  ["real", "TMUX=OURS,1,0 TMUX_PANE=%3 CLAUDE_WEZ_INSTANCE=FOLDER CLAUDE_WEZ_LEAD=1", "-L other ls"],
  ["real", "TMUX=OURS,1,0", "-2uLother -- ls"],
  ["real", "TMUX=OURS,1,0", "-S /tmp/other ls"],
  ["real", "TMUX=OURS,1,0", "-S OURS -S/tmp/other ls"],
  ["us", "TMUX=/tmp/other,1,0", "-L other -S OURS ls"],
  ["us", "", "-S FOLDER ls"],
  ["us", "TMUX=TAKEN,1,0", "ls"],
  ["real", "TMUX=TAKEN,1,0 TMUX_PANE=%3 TERM_PROGRAM=tmux", "ls"],
  ["later", "TMUX=TAKEN,1,0", "-L other ls"],
  ["later", "", "-X"],
];

/** Gives the rules, filled in. PATH has three copies of our tmux, and then `true`, which stands for the real one. */
function prepare(sandbox) {
  const [folder, taken] = [1, 2].map((run) => `${sandbox.home}/wezterm-tmux-shim/0123abcd-${run}`);
  for (const each of [folder, taken]) Deno.mkdirSync(each, { recursive: true, mode: 0o700 });
  Deno.symlinkSync(folder, `${folder}.sock`);
  Deno.writeTextFileSync(`${taken}.sock`, "");
  sandbox.write("installed/claude-wez", Deno.readFileSync(`${toolsBin()}/claude-wez`), 0o755);
  linkTmux(`${sandbox.home}/installed/claude-wez`);
  sandbox.write("copy/tmux", Deno.readFileSync(`${toolsBin()}/claude-wez`), 0o755);
  Deno.mkdirSync(`${sandbox.home}/real`);
  Deno.symlinkSync(findProgram("true"), `${sandbox.home}/real/tmux`);
  const folders = [
    shimFolder({ path: folder }, {}),
    ...["installed", "copy", "real"].map((name) => `${sandbox.home}/${name}`),
  ];
  const places = { OURS: `${folder}.sock`, TAKEN: `${taken}.sock`, FOLDER: folder };
  const words = (text) =>
    text.split(" ").filter(Boolean).map((word) => word.replace(/OURS|TAKEN|FOLDER/, (name) => places[name]));
  return RULES.map(([owner, variables, line]) => ({
    owner,
    name: `${variables} tmux ${line}`,
    env: { PATH: folders.join(":"), ...Object.fromEntries(words(variables).map((word) => word.split("="))) },
    args: words(line),
  }));
}

test("the program routes each call by the table", async () => {
  await using sandbox = new Sandbox();
  for (const { owner, name, env, args } of prepare(sandbox)) {
    assert.equal(route(env, parseOwnFlags(args)?.flags) !== undefined, owner === "us", name);
  }
});

for (const shell of ["/bin/sh", "bash", "bash-3.2"]) {
  const needs = [shell.startsWith("/") ? [] : shell, twinUnless(shell !== "bash-3.2")];
  test(`${shell} passes on the same calls, with the same variables`, { needs }, async () => {
    await using sandbox = new Sandbox();
    // This is the script with real tmux's place taken by a report of what it would get.
    const report = `printf '%s\\n' "$cw_real" "$*"; exec /usr/bin/env`;
    const script = sandbox.write("script", `${PASS_ON.replace('exec "$cw_real" "$@"', report)}\npass_on "$@"`);
    for (const { owner, name, env, args } of prepare(sandbox)) {
      const [real, line, ...variables] = (await sandbox.ok([findProgram(shell), script, ...args], { base: env })).split(
        "\n",
      );
      assert.equal(real, owner === "real" ? `${sandbox.home}/real/tmux` : "", name);
      if (owner !== "real") continue;
      const wanted = Object.entries(withoutOurVariables(env)).filter(([, value]) => value !== undefined);
      const given = variables.filter((each) => !/^(_|SHLVL|CLAUDE_WEZ_SYSTEM)=/.test(each));
      assert.deepEqual([line, given.sort()], [args.join(" "), wanted.map((each) => each.join("=")).sort()], name);
    }
  });
}

test("an instance's tmux and the installed one both pass a call on without starting Deno", async () => {
  await using sandbox = new Sandbox();
  const [{ env }] = prepare(sandbox);
  for (const folder of env.PATH.split(":").slice(0, 2)) {
    // Deno refuses to start with this.
    await sandbox.ok([`${folder}/tmux`, "-L", "other", "ls"], { base: { ...env, DENO_V8_FLAGS: "--no-such-flag" } });
  }
});

test("a compiled program's tmux passes a call on, and gives the program the rest", async () => {
  await using sandbox = new Sandbox();
  const [{ env }] = prepare(sandbox);
  linkTmux(sandbox.write("compiled/claude-wez", Deno.readFileSync(findProgram("echo")), 0o755));
  const tmux = (...args) => sandbox.ok([`${sandbox.home}/compiled/tmux`, ...args], { base: env });
  assert.deepEqual([await tmux("-L", "other"), await tmux("-X")], ["", "tmux --as-link -X"]);
});

testOnWezTerm("a server that real tmux starts gets variables that a shell would drop", async (wez) => {
  const args = ["-L", "other", "-f", "/dev/null", "start-server", ";", "show-environment", "-g", "odd.name"];
  assert.equal(await wez.ok(["tmux", ...args], { env: { "odd.name": "kept" } }), "odd.name=kept");
}, { needs: TMUX });
