// Text in columns. The widths are those that a terminal gives, emoji and all.
import truncate from "npm:cli-truncate@6.2.1";
import stringWidth from "npm:string-width@9.0.0";

export function widthOf(text: string): number {
  return stringWidth(text);
}

/** Text that takes at least some cells. */
export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** Text that takes at most some cells, ending in an ellipsis if it was cut. */
export function shorten(text: string, width: number): string {
  return truncate(text, width);
}

/** Rows with their columns lined up. */
export function table(rows: string[][]): string {
  const widths = rows[0].map((_, i) => rows.reduce((most, row) => Math.max(most, widthOf(row[i])), 0));
  return rows.map((row) => `${row.map((cell, i) => padded(cell, widths[i])).join("  ").trimEnd()}\n`).join("");
}

/** How long ago a `Date.now()` was, such as "4m". */
export function timeSince(time: number): string {
  const seconds = (Date.now() - time) / 1000;
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}
