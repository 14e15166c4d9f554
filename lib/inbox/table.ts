import { textWidth } from "../os/text.ts";

/** Rows with their columns lined up. */
export function table(rows: string[][]): string {
  const widths = rows[0].map((_, i) => rows.reduce((most, row) => Math.max(most, textWidth(row[i])), 0));
  const pad = (cell: string, i: number): string => cell + " ".repeat(widths[i] - textWidth(cell));
  return rows.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Text that takes at most some cells, ending in an ellipsis if it was cut. */
export function shorten(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  let kept = "";
  for (const character of text) {
    if (textWidth(kept + character) >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Such as "4m". */
export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}
