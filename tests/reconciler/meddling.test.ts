// A user splits, kills, zooms and moves panes between tmux calls, at random.
// CLAUDE_WEZ_MEDDLING=200 is the long run, and CLAUDE_WEZ_SEED moves its first seed.
import { assert, seeded } from "../support/assert.ts";
import { twinUnless } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const first = Number(Deno.env.get("CLAUDE_WEZ_SEED") ?? 1);
const count = Number(Deno.env.get("CLAUDE_WEZ_MEDDLING") ?? 3);
const SIZE = { cols: 120, rows: 40 };
const STEPS = 10;
const FORMAT = "#{pane_tty} #D #{pane_width}x#{pane_height}";
/** What tmux itself would refuse. */
const REFUSALS = /^(no space for|create pane failed: pane too small|source and target panes|same index|index in use)/;

/** The user keeps to what WezTerm can do without losing a pane. */
function byHand({ pick, chance }, rows) {
  const row = pick(rows);
  const own = ["--pane-id", row.pane_id];
  const isZoomed = rows.some((each) => each.tab_id === row.tab_id && each.is_zoomed);
  const side = pick(["--left", "--right", "--top", "--bottom"]);
  const isRoomy = !isZoomed && Math.min(row.size.rows, row.size.cols) >= 5;
  const outsider = pick(rows.filter((each) => each.tab_id !== row.tab_id));
  const split = [
    "split-pane",
    ...own,
    side,
    ...outsider && chance(0.3) ? ["--move-pane-id", outsider.pane_id] : ["--", "cat"],
  ];
  return pick([
    ...isRoomy ? [split, split, split] : [],
    ...row.pane_id === 0 ? [] : [["kill-pane", ...own], ["move-pane-to-new-tab", ...own]],
    ["zoom-pane", ...own, "--zoom"],
    ["zoom-pane", ...own, isZoomed ? "--unzoom" : "--zoom"],
  ]);
}

function byTmux({ pick }, ids) {
  const [target, source] = [["-t", pick(ids)], ["-s", pick(ids)]];
  return pick([
    ["split-window", pick(["-d", "-h", "-db", "-fh"]), ...target, "cat"],
    ["split-window", "-dh", ...target, "cat"],
    ["select-layout", ...target, pick(["tiled", "main-vertical", "even-horizontal"])],
    ["swap-pane", ...source, ...target],
    ["join-pane", ...source, ...target],
    ["resize-pane", ...target, ...pick([["-Z"], ["-x", "20"], ["-y", "8"]])],
    ["list-panes", "-a"],
  ]);
}

for (let seed = first; seed < first + count; seed++) {
  testOnWezTerm(
    `with a meddling user, seed ${seed}, every pane is visible, and has its id and its true size`,
    async (wez) => {
      const random = seeded(seed);
      const played = [];
      /** Our id for each of WezTerm's. */
      const ids = new Map([[0, "%0"]]);
      for (let step = 0; step < STEPS; step++) {
        for (let deeds = random.between(1, 2); deeds > 0; deeds--) {
          played.push(byHand(random, await wez.rows()));
          await wez.cli(...played.at(-1));
        }
        const before = await wez.rows();
        played.push(byTmux(random, before.flatMap((row) => ids.get(row.pane_id) ?? [])));
        const { code, stderr } = await wez.tryTmux(...played.at(-1));
        const story = played.map((words) => words.join(" ")).join("\n");
        assert.ok(code === 0 || REFUSALS.test(stderr), `${story}\n${stderr}`);

        const rows = await wez.rows();
        assert.ok(before.every((row) => rows.some((each) => each.pane_id === row.pane_id)), story);
        assert.ok(rows.every((row) => row.workspace === "default"), story);
        const listed = (await wez.tmux("list-panes", "-a", "-F", `${FORMAT} #{window_width}x#{window_height}`)).split(
          "\n",
        );
        const expected = rows.map(({ pane_id, tty_name, size }) => {
          if (!ids.has(pane_id)) {
            ids.set(
              pane_id,
              listed.find((line) => line.startsWith(`${tty_name} `))?.split(" ")[1],
            );
          }
          return `${tty_name} ${ids.get(pane_id)} ${size.cols}x${size.rows} ${SIZE.cols}x${SIZE.rows}`;
        });
        assert.deepEqual(
          listed.toSorted(),
          expected.toSorted(),
          `${story}\n${listed.join("\n")}\nWezTerm:\n${expected.join("\n")}`,
        );
        assert.equal(new Set(ids.values()).size, ids.size, story);
      }
    },
    { ...SIZE, needs: twinUnless(seed === first) },
  );
}
