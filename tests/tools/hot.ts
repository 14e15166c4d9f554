// deno task hot: writes lib/cli/hot.ts, from the code that the usual tmux calls are seen to run.
import { declarationsOf } from "../../lib/cli/eager.ts";
import { namesIn } from "../../lib/os/paths.ts";
import { leadCalls, TEAMS } from "../support/team.ts";
import { startWezTerm } from "../support/terminal.ts";
import { DENO, ROOT } from "../support/tools.ts";

/** Compiling a function costs several times as much as loading it, so it pays well before half the calls run it. */
const SHARE = 0.2;

await using wez = await startWezTerm();
const bundle = `${wez.home}/bundle.js`;
await wez.ok([DENO, "bundle", "--no-config", "-o", bundle, `${ROOT}/lib/tmux/entry.ts`], { base: Deno.env.toObject() });
const declarations = declarationsOf(wez.read("bundle.js"));
const team = leadCalls(wez, TEAMS[0]).map(({ argv }) => argv);
// Claude Code names its socket and its targets. A script's calls mostly don't, and take other paths.
const calls = [...team, ...Array(team.length >> 1).fill(["list-panes", "-F", "#{pane_id}"])];
const counts = new Map();
for (const [i, argv] of calls.entries()) {
  const folder = `${wez.home}/coverage-${i}`;
  await wez.ok([DENO, "run", "-Aq", "--no-config", `--coverage=${folder}`, bundle, "tmux", ...argv]);
  const ends = namesIn(folder).map((name) => JSON.parse(Deno.readTextFileSync(`${folder}/${name}`)))
    .filter(({ url }) => url.endsWith("/bundle.js")).flatMap(({ functions }) => functions)
    .map(({ ranges }) => ranges[0]).filter(({ count }) => count > 0).map(({ endOffset }) => endOffset);
  const run = declarations.filter(({ node }) => ends.some((end) => end > node.start && end <= node.end));
  for (const name of new Set(run.map(({ name }) => name))) counts.set(name, (counts.get(name) ?? 0) + 1);
}

const names = [...counts].filter(([, count]) => count >= calls.length * SHARE).map(([name]) => name).sort();
const lines = names.join(" ").match(/\S.{0,117}(?= |$)/g);
Deno.writeTextFileSync(
  `${ROOT}/lib/cli/hot.ts`,
  `// Written by \`deno task hot\`: the declarations that the usual tmux calls run. A stale list costs only speed.
export const HOT: string[] = \`
${lines.join("\n")}
\`.trim().split(/\\s/);
`,
);
console.log(`${names.length} of ${declarations.length} declarations are hot.`);
