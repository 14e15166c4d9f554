// The names of tmux 3.6a's hooks, in the order that `show-hooks` prints them.

const AFTER =
  `bind-key capture-pane copy-mode display-message display-panes kill-pane list-buffers list-clients list-keys
  list-panes list-sessions list-windows load-buffer lock-server new-session new-window paste-buffer pipe-pane queue
  refresh-client rename-session rename-window resize-pane resize-window save-buffer select-layout select-pane
  select-window send-keys set-buffer set-environment set-hook set-option show-environment show-messages show-options
  split-window unbind-key`;

const SESSION = `alert-activity alert-bell alert-silence client-active client-attached client-detached client-focus-in
  client-focus-out client-resized client-session-changed client-light-theme client-dark-theme command-error
  session-closed session-created session-renamed session-window-changed window-linked window-unlinked`;

const PANE = "died exited focus-in focus-out mode-changed set-clipboard title-changed";
const WINDOW = "layout-changed pane-changed renamed resized";

function names(prefix: string, list: string): string[] {
  return list.split(/\s+/).map((name) => prefix + name);
}

export function hookNames(level: "session" | "window" | "pane"): string[] {
  if (level === "session") return [...names("after-", AFTER), ...names("", SESSION)];
  return level === "pane" ? names("pane-", PANE) : names("window-", WINDOW);
}
