// The rules of the source itself, and the docs that are made from it.
import { allCommands } from "../../lib/tmux/commands/all.ts";
import { assert } from "../support/assert.ts";
import { test, TMUX_36 } from "../support/needs.ts";
import { startTmux } from "../support/terminal.ts";
import { DENO, ROOT } from "../support/tools.ts";
import { commandTable } from "../../tools/docs.ts";

const LAYERS = [
  "cli",
  "install",
  "launcher",
  "server",
  "inbox",
  "mcp",
  "restore",
  "marks",
  "relay",
  "agents",
  "config",
  "connection",
  "tmux",
  "mux",
  "layout",
  "wezterm",
  "store",
  "os",
];

async function modulesOf(entry) {
  const { stdout } = await new Deno.Command(DENO, { args: ["info", "--json", `${ROOT}/${entry}`] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).modules;
}

Deno.test("imports point down the layers, never up", async () => {
  const layerOf = (url) => LAYERS.indexOf(url.match(/\/lib\/(\w+)\/(?!.*\/lib\/)/)?.[1]);
  const edges = (await modulesOf("main.ts")).flatMap(({ specifier, dependencies = [] }) =>
    dependencies.map(({ code, type }) => [specifier, (code ?? type).specifier])
  ).filter(([, to]) => layerOf(to) >= 0);
  assert.ok(edges.length > 100);
  assert.deepEqual(edges.filter(([from, to]) => layerOf(from) > layerOf(to)), []);
});

Deno.test("nothing below the entry points learns about the caller from Deno", async () => {
  const isEntryPoint = (path) =>
    /^(main\.ts|lib\/(cli\/|install\/|launcher\/|inbox\/live\.ts|tmux\/entry\.ts|os\/own-client\.ts))/.test(path);
  const asksDeno =
    /Deno\.(env|cwd|pid|ppid|stdin|stdout|stderr)\b|\bprocess\.(env|cwd|stdin|stdout|stderr)\b|own-client\.ts|= Deno;/;
  const paths = (await modulesOf("main.ts")).flatMap(({ local = "" }) =>
    local.startsWith(ROOT) ? local.slice(ROOT.length + 1) : []
  );
  assert.ok(paths.length > 100);
  // self.ts reads this program's own arguments, by which it finds out what it was called as.
  const below = paths.filter((path) => !isEntryPoint(path) && path !== "lib/os/self.ts");
  assert.deepEqual(below.filter((path) => asksDeno.test(Deno.readTextFileSync(`${ROOT}/${path}`))), []);
});

Deno.test("lib/mux has no circle of imports, and its reconciler and effects know no transaction", async () => {
  const imports = new Map(
    (await modulesOf("main.ts")).filter(({ specifier }) => specifier.includes("/lib/mux/")).map(
      ({ specifier, dependencies = [] }) => [specifier, dependencies.map(({ code, type }) => (code ?? type).specifier)],
    ),
  );
  const owned = [...imports].filter(([url]) => /\/mux\/(reconciler|effects|model)\//.test(url));
  assert.ok(owned.length > 10);
  assert.deepEqual(owned.filter(([, urls]) => urls.some((url) => url.endsWith("/transaction.ts"))), []);
  // Modules that import none of the others are taken away until only circles are left.
  for (let leaf; (leaf = [...imports].find(([, urls]) => !urls.some((url) => imports.has(url))));) {
    imports.delete(leaf[0]);
  }
  assert.deepEqual([...imports.keys()], []);
});

Deno.test("the tmux path loads no npm package, and no node module but the one that names a compiled program", async () => {
  const outside = (await modulesOf("lib/tmux/shim/shim.ts")).map(({ specifier }) => specifier).filter((url) =>
    !url.startsWith("file:")
  );
  assert.deepEqual(outside, ["node:process"]);
});

Deno.test("the launcher loads no package and no tmux command until it needs one", async () => {
  const modules = await modulesOf("lib/launcher/launcher.ts");
  const loaded = new Set([modules.find(({ specifier }) => specifier.endsWith("/launcher.ts")).specifier]);
  for (const url of loaded) {
    const { dependencies = [] } = modules.find(({ specifier }) => specifier === url) ?? {};
    for (const { code, isDynamic } of dependencies) if (code && !isDynamic) loaded.add(code.specifier);
  }
  assert.ok(loaded.size > 20);
  assert.deepEqual([...loaded].filter((url) => !url.startsWith("file:") || url.includes("/tmux/commands/")), []);
});

Deno.test("docs/commands.md is current (deno task docs writes it)", () => {
  assert.equal(Deno.readTextFileSync(`${ROOT}/docs/commands.md`), commandTable());
});

test(
  "every command of tmux 3.6a has a record, which takes every flag in tmux's usage",
  { needs: [TMUX_36] },
  async () => {
    await using tmux = await startTmux();
    const listed = (await tmux.tmux("list-commands")).split("\n").map((line) =>
      line.match(/^(\S+)(?: \((\w+)\))? ?(.*)$/).slice(1)
    );
    assert.deepEqual(
      allCommands().map(({ name, alias, usage }) => [name, alias, usage]),
      listed.map(([name, alias, usage]) => [name, alias, usage.trim()]),
    );
    for (const { name, flags, usage, status } of allCommands().filter(({ status }) => status !== "unsupported")) {
      const letters = [...usage.matchAll(/[[|]-(\w+)/g)].flatMap(([, cluster]) => [...cluster]);
      assert.deepEqual(letters.filter((letter) => !flags.includes(letter)), [], `${name} (${status})`);
    }
  },
);
