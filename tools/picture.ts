// deno task picture [WINDOW]: draws a window's panes, as they are now, as docs/team.svg.
// Run it under `claude-wez exec` or `shellenv`, while a team is working in that window.
import xterm from "npm:@xterm/headless@6.0.0";
import { connect } from "../lib/connection/connect.ts";
import { query } from "../lib/connection/records.ts";
import { rgbOf } from "../lib/tmux/style/colours.ts";

const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [7.8, 16, 10];
const [BACKGROUND, FOREGROUND, DIVIDER] = ["#15161e", "#d0d4e4", "#565f89"];
const GEOMETRY = Object.fromEntries(["left", "top", "width", "height"].map((name) => [name, [`pane_${name}`, Number]]));

const x = (column) => (MARGIN + column * CELL_WIDTH).toFixed(1);
const y = (row) => (MARGIN + row * CELL_HEIGHT).toFixed(1);
const escape = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `side` is "Fg" or "Bg". Undefined for the default colour. */
function colourOf(cell, side) {
  const value = cell[`get${side}Color`]();
  if (cell[`is${side}Default`]()) return undefined;
  return `#${cell[`is${side}RGB`]() ? value.toString(16).padStart(6, "0") : rgbOf(`colour${value}`, "wezterm")}`;
}

/** A `text` for each run of cells of one colour, stretched to the cells, since fonts differ in width. */
async function drawText({ left, top, width, height, colour }, captured) {
  const screen = new xterm.Terminal({ cols: width, rows: height, convertEol: true, allowProposedApi: true });
  await new Promise((drawn) => screen.write(captured.trimEnd(), drawn));
  const standard = colour === "default" ? FOREGROUND : `#${rgbOf(colour, "wezterm")}`;
  const [papers, runs] = [[], []];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const cell = screen.buffer.active.getLine(row).getCell(column);
      const [text, last] = [cell.getChars().trim(), runs.at(-1)];
      const ink = `fill="${colourOf(cell, "Fg") ?? standard}"${cell.isDim() ? ' opacity=".6"' : ""}`;
      const paper = colourOf(cell, "Bg");
      if (paper) papers.push(`<path d="M${x(left + column)} ${y(top + row)}h8v${CELL_HEIGHT}h-8z" fill="${paper}"/>`);
      if (text === "") continue;
      const gap = last?.row === row && last.ink === ink ? column - last.end : Infinity;
      if (gap <= 1) Object.assign(last, { text: last.text + " ".repeat(gap) + text, end: column + cell.getWidth() });
      else runs.push({ row, column, ink, text, end: column + cell.getWidth() });
    }
  }
  return papers.concat(
    runs.map(({ row, column, end, ink, text }) =>
      `<text x="${x(left + column)}" y="${y(top + row + 0.8)}" textLength="${
        ((end - column) * CELL_WIDTH).toFixed(1)
      }" ${ink}>${escape(text)}</text>`
    ),
  );
}

const connection = await connect();
const shape = { id: ["pane_id", String], colour: ["pane_fg", String], ...GEOMETRY };
const panes = await query(connection, shape, "list-panes", ...Deno.args.flatMap((target) => ["-t", target]));
const parts = [];
for (const pane of panes) {
  const { id, left, top, width, height } = pane;
  const corner = `M${x(left - 0.5)} ${y(top - 0.5)}`;
  const dividers = (left > 0 ? `${corner}V${y(top + height + 0.5)}` : "") +
    (top > 0 ? `${corner}H${x(left + width)}` : "");
  if (dividers) parts.push(`<path d="${dividers}" stroke="${DIVIDER}" stroke-width="2"/>`);
  parts.push(...await drawText(pane, await connection.run("capture-pane", "-p", "-e", "-t", id)));
}
const width = Math.round(Math.max(...panes.map((pane) => pane.left + pane.width)) * CELL_WIDTH + 2 * MARGIN);
const height = Math.round(Math.max(...panes.map((pane) => pane.top + pane.height)) * CELL_HEIGHT + 2 * MARGIN);
Deno.writeTextFileSync(
  new URL("../docs/team.svg", import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="monospace" font-size="13">
<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>
${parts.join("\n")}
</svg>
`,
);
Deno.exit(0);
