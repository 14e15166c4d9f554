// deno compile has to download its runtime, so these give it `true` in that place. What it makes shows what is embedded,
// but isn't the program. The workflow runs .ci/smoke on the real binaries.
import { namesIn } from "../../lib/os/paths.ts";
import { assert } from "../support/assert.ts";
import { LINUX, test, TEST_ALL, WEZTERM } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";
import { DENO, ROOT, toolsBin } from "../support/tools.ts";
import { release } from "../../tools/release.ts";

const DENORT_BIN = "/bin/true";

/** The binary holds every file of the bundle that the other tests run, and no source. */
function assertHoldsTestedBundle(path) {
  const binary = Deno.readTextFileSync(path);
  const library = `${toolsBin()}/../lib/claude-wez`;
  const bundle = `${library}/${namesIn(library).find((name) => !name.startsWith("deno-"))}`;
  assert.ok(namesIn(bundle).includes("tmux.js"));
  for (const name of namesIn(bundle).filter((each) => each.endsWith(".js"))) {
    assert.ok(binary.includes(Deno.readTextFileSync(`${bundle}/${name}`)), name);
  }
  assert.doesNotMatch(binary, /"n":"[^"]*\.ts"/);
}

test(
  "a release's archives hold the tested bundle, and their checksums verify",
  { needs: [TEST_ALL, LINUX, "shasum"] },
  async () => {
    await using box = new Sandbox();
    const targets = ["aarch64-unknown-linux-gnu", "x86_64-unknown-linux-gnu"];
    await release({ ...Deno.env.toObject(), DENORT_BIN }, `${box.home}/dist`, targets);
    const cwd = `${box.home}/dist`;
    const verified = await box.ok(["shasum", "-a", "256", "-c", "SHA256SUMS"], { cwd });
    assert.deepEqual(verified.split("\n"), targets.map((target) => `claude-wez-${target}.tar.gz: OK`));
    await box.ok(["tar", "-xzf", `claude-wez-${targets[1]}.tar.gz`], { cwd });
    assertHoldsTestedBundle(`${cwd}/claude-wez`);
  },
);

test("a release that can't be compiled names the target", { needs: TEST_ALL }, async () => {
  await using box = new Sandbox();
  const env = { ...Deno.env.toObject(), DENORT_BIN: box.write("runtime", "not a program") };
  await assert.rejects(release(env, `${box.home}/dist`), /deno compile failed for x86_64-unknown-linux-gnu:/);
});

test(
  "--compile installs the bundle as one binary, and a failure leaves what was there",
  { needs: [TEST_ALL, LINUX] },
  async () => {
    await using box = new Sandbox();
    // The names of the bundle's parts depend on the folder that it is made from.
    const install = (runtime) =>
      box.run([DENO, "run", "-A", `${ROOT}/install.ts`, "--compile"], { cwd: ROOT, env: { DENORT_BIN: runtime } });
    assert.match((await install(DENORT_BIN)).stdout, /^Installed .* \(compiled\)\nLinked /);
    const { code, stderr } = await install(box.write("runtime", "not a program"));
    assert.equal(code, 1);
    assert.match(stderr, /^claude-wez: deno compile failed:/);
    assert.deepEqual(namesIn(`${box.home}/.local/bin`).sort(), ["claude-wez", "tmux"]);
    assertHoldsTestedBundle(`${box.home}/.local/bin/claude-wez`);
  },
);

test("the release's smoke test passes on the bundle, and fails on a program that does nothing", {
  needs: [TEST_ALL, WEZTERM],
}, async () => {
  await using box = new Sandbox();
  const smoke = (program) => box.run(["/bin/bash", `${ROOT}/.ci/smoke`, program]);
  const { code, stdout, stderr } = await smoke(`${toolsBin()}/claude-wez`);
  assert.equal(code, 0, stdout + stderr);
  assert.equal((await smoke(box.write("idle", "#!/bin/sh", 0o755))).code, 1);
});
