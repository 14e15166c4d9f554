import { assert } from "../support/assert.ts";
import { startServer } from "../support/mcp.ts";
import { test, TEST_ALL } from "../support/needs.ts";
import { Sandbox, testOnWezTerm } from "../support/terminal.ts";
import { DENO, ROOT, toolsBin } from "../support/tools.ts";

function install(box, source, ...flags) {
  return box.ok([DENO, "run", "-A", `${source}/install.ts`, ...flags], { base: box.plain });
}

/** The shim, the relay and the MCP server all work, from a program that isn't on PATH. */
async function assertWorks(wez, program) {
  const script = "tmux split-window -d -P -F '#D' 'tmux -V; exec cat'";
  const pane = await wez.ok([program, "exec", "--", "sh", "-c", script], { base: wez.plain });
  await wez.shows(pane, "tmux 3.5a (wezterm-shim)");
  assert.equal(await wez.ok([program, "relay", "list", "--json"]), "[]");
  assert.match(await wez.ok([program, "relay", "skill"]), /^---\nname: /);
  await using mcp = await startServer(wez, [], wez.plain, program);
  assert.equal((await mcp.run("%0", "echo works")).output, "works");
}

function serveSource() {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async ({ url }) => {
    const { pathname } = new URL(url);
    if (!/^\/(main\.ts|install\.ts|lib\/[\w/.-]+)$/.test(pathname)) return new Response(null, { status: 404 });
    const type = pathname.endsWith(".ts") ? "application/typescript" : "text/plain";
    return new Response(await Deno.readFile(ROOT + pathname), { headers: { "content-type": type } });
  });
  return Object.assign(server, { url: `http://127.0.0.1:${server.addr.port}` });
}

testOnWezTerm("a program installed from a git clone outlives the clone, and needs no Deno cache", async (wez) => {
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm source";
  await wez.ok([
    "sh",
    "-c",
    `mkdir origin && cd origin && cp -R "$0"/*.ts "$0"/deno.json "$0"/lib . && ${commit} && git clone -q . ../clone`,
    ROOT,
  ]);
  const prefix = `${wez.home}/it's "my" préfix`;
  assert.match(
    await install(wez, `${wez.home}/clone`, "--prefix", prefix),
    /^Installed .* \(bundled\)\nLinked .*not on your PATH/s,
  );
  await wez.ok(["rm", "-rf", "origin", "clone"]);
  await assertWorks(wez, `${prefix}/bin/claude-wez`);
  assert.equal(Deno.statSync(`${prefix}/bin/tmux`).ino, Deno.statSync(`${prefix}/bin/claude-wez`).ino);
  const env = { DENO_DIR: `${wez.home}/empty`, PATH: "/none" };
  assert.equal(await wez.ok([`${prefix}/bin/tmux`, "-V"], { env }), "tmux 3.5a (wezterm-shim)");
  assert.equal((await wez.run([`${prefix}/bin/claude-wez`, "serve-mcp"], { env })).stderr, "");
}, { needs: ["git", TEST_ALL] });

testOnWezTerm("the installer works from a URL", async (wez) => {
  {
    await using source = serveSource();
    assert.match(await install(wez, source.url, "--no-compile"), /\(bundled\)/);
  }
  await assertWorks(wez, `${wez.home}/.local/bin/claude-wez`);
}, { needs: TEST_ALL });

testOnWezTerm("deno install from a URL gives a working program, which link gives a tmux", async (wez) => {
  await using source = serveSource();
  await wez.ok([DENO, "install", "-gA", "-n", "claude-wez", `${source.url}/main.ts`], { base: wez.plain });
  const bin = `${wez.home}/.deno/bin`;
  // Its wrapper runs `deno` from PATH.
  for (const env of [wez.plain, wez.env]) env.PATH += `:${DENO.replace(/\/[^/]*$/, "")}`;
  await assertWorks(wez, `${bin}/claude-wez`);
  await wez.ok([`${bin}/claude-wez`, "link"]);
  assert.equal(await wez.ok([`${bin}/tmux`, "display", "-p", "#D"]), "%0");
  await wez.ok([`${bin}/claude-wez`, "unlink"]);
  assert.throws(() => Deno.statSync(`${bin}/tmux`));
}, { needs: TEST_ALL });

testOnWezTerm("an upgrade leaves a running team working", async (wez) => {
  await wez.ok(["sh", "-c", 'mkdir source && cp -R "$0"/*.ts "$0"/lib source', ROOT]);
  const program = `${wez.home}/.local/bin/claude-wez`;
  await install(wez, `${wez.home}/source`);
  await wez.ok([program, "exec", "--", "tmux", "split-window", "-d", "cat"], { base: wez.plain });
  for (const version of ["9.0.0", "9.0.1"]) {
    wez.write("source/lib/version.ts", `export const VERSION = "${version}";`);
    await install(wez, `${wez.home}/source`);
    assert.equal(await wez.ok([program, "--version"]), `claude-wez ${version}`);
    await wez.tmux("respawn-pane", "-k", "-t", "%1", `echo ${version}; exec cat`);
    await wez.shows("%1", version);
  }
  const kept = [...Deno.readDirSync(`${wez.home}/.local/lib/claude-wez`)].map(({ name }) => name.split("-")[0]).sort();
  assert.deepEqual(kept, ["9.0.0", "9.0.1", "deno"]);
}, { needs: TEST_ALL });

test(
  "a tmux that isn't ours is never touched, and two copies of ours never call each other",
  { needs: TEST_ALL },
  async () => {
    await using box = new Sandbox();
    const [program, tmux] = ["claude-wez", "tmux"].map((name) => `${box.home}/.local/bin/${name}`);
    box.write(".local/bin/tmux", "theirs", 0o755);
    assert.match(await install(box, ROOT), /Left .*tmux alone/);
    for (const action of ["link", "unlink"]) assert.match((await box.run([program, action])).stderr, /is not ours/);
    assert.equal(box.read(".local/bin/tmux"), "theirs");

    Deno.removeSync(tmux);
    await box.ok([program, "link"]);
    box.write("copy/tmux", Deno.readFileSync(`${toolsBin()}/claude-wez`), 0o755);
    const { stderr } = await box.run([tmux, "ls"], { env: { PATH: `${box.home}/.local/bin:${box.home}/copy` } });
    assert.match(stderr, /this call is for real tmux, which is not on PATH/);
    assert.match(await box.ok([program, "unlink"]), /^Removed/);
  },
);

/** Prints what the program takes for its own file and command, after replacing the file `upgrade` if that is given. */
const SAY_WHERE = `
import { ownCommand, ownExecutable } from "${new URL("../../lib/os/self.ts", import.meta.url)}";
const [kind, upgrade] = Deno.args;
if (kind === "compiled") Object.defineProperty(Deno, "build", { value: { ...Deno.build, standalone: true } });
if (upgrade) {
  Deno.writeTextFileSync("new", "", { mode: 0o755 });
  Deno.renameSync("new", upgrade);
}
console.log(JSON.stringify([ownExecutable(), ownCommand()]));
`;

/** Gives a program the other names that it is started by, and returns them all. */
function withOtherNames(box, program) {
  const [hardlink, symlink] = [program.replace(/[^/]*$/, "tmux"), `${box.home}/tmux`];
  Deno.linkSync(program, hardlink);
  Deno.symlinkSync(program, symlink);
  return [hardlink, symlink, program];
}

for (const name of ["claude-wez", "renamed-tmux"]) {
  test(`a bundle installed as ${name} knows its file, whichever name starts it`, async () => {
    await using box = new Sandbox();
    const program = box.write(`bin/${name}`, SAY_WHERE, 0o755);
    for (const path of withOtherNames(box, program)) {
      assert.deepEqual(JSON.parse(await box.ok([DENO, "run", "-A", "--ext=js", path])), [program, [program]]);
    }
  });
}

// A copy of Deno that claims to be standalone stands in for a compiled binary.
test("a compiled program knows its file, even once an upgrade has replaced it", async () => {
  await using box = new Sandbox();
  const script = box.write("where.js", SAY_WHERE);
  const program = box.write("bin/claude-wez", Deno.readFileSync(DENO), 0o755);
  for (const path of withOtherNames(box, program)) {
    const upgrade = path === program ? [program] : [];
    assert.deepEqual(JSON.parse(await box.ok([path, "run", "-A", script, "compiled", ...upgrade])), [program, [
      program,
    ]]);
  }
});

test("run from its source, the program names a command that runs it with no PATH", async () => {
  await using box = new Sandbox();
  const skill = await box.ok([DENO, "run", "-A", `${ROOT}/main.ts`, "relay", "skill"]);
  const [, command] = skill.match(/run it as: `(.*)`/);
  assert.match((await box.sh(`${command} --version`, { env: { PATH: "/none" } })).stdout, /^claude-wez \d/);
});

test("the installer refuses --compile together with --no-compile", async () => {
  await using box = new Sandbox();
  await assert.rejects(install(box, ROOT, "--compile", "--no-compile"), /give --compile or --no-compile, not both/);
});
