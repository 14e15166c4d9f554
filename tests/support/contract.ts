// For the contract tests, which drive WezTerm itself in an 80x24 window.
import { eventually } from "./assert.ts";
import { testOnWezTerm } from "./terminal.ts";

export const contract = (name, body) => testOnWezTerm(`wezterm: ${name}`, body, { cols: 80, rows: 24, launch: false });

export async function geometry(wez) {
  return (await wez.rows()).map(({ pane_id, size, left_col, top_row, is_active }) =>
    `${pane_id} ${size.cols}x${size.rows}+${left_col}+${top_row}${is_active ? "*" : ""}`
  );
}

export function split(wez, pane, side, cells, script = "exec cat") {
  return wez.cli("split-pane", "--pane-id", pane, `--${side}`, "--cells", cells, "--", "/bin/sh", "-c", script);
}

export function shows(wez, pane, text) {
  return eventually(async () => (await wez.cli("get-text", "--pane-id", pane)).includes(text));
}

/** Opens pane 1 with a program that reads nothing until the file `go` exists, and then copies its input to `got`. */
export async function openStuck(wez, first = "true") {
  const wait = "until [ -e go ]; do sleep 0.1; done";
  await split(wez, 0, "right", 40, `stty raw -echo; ${first}; echo ready; ${wait}; exec cat >got`);
  await shows(wez, 1, "ready");
}

/** Waits until WezTerm has stopped answering. */
export function freezes(wez) {
  return eventually(async () => (await wez.run(["wezterm", "cli", "--no-auto-start", "list"], { timeout: 1500 })).code);
}
