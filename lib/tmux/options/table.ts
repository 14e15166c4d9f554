// The names, types and defaults of tmux 3.6a's options, in the order that `show-options` prints them.
// One default differs: focus-events is on, since WezTerm reports focus.
import type { OptionValue } from "../../mux/model/state.ts";
import { once } from "../../os/once.ts";
import { INT_MAX } from "../syntax/numbers.ts";

export type Level = "server" | "session" | "window";

export interface Option {
  type: "text" | "style" | "number" | "flag" | "choice" | "colour" | "key" | "command";
  initial: OptionValue;
  /** A window option that a pane can override. */
  perPane?: boolean;
  range?: [number, number];
  choices?: string[];
  pattern?: string;
  /** The characters that divide a value given to an array. */
  separators?: string;
  isHook?: boolean;
}

type OptionTable = Record<string, Option>;

const text = (initial: string): Option => ({ type: "text", initial });
const style = (initial: string): Option => ({ type: "style", initial });
const colour = (initial: string): Option => ({ type: "colour", initial });
const key = (initial: string): Option => ({ type: "key", initial });
const choice = (initial: string, choices: string): Option => ({ type: "choice", initial, choices: choices.split(" ") });
const list = (items: string[], separators: string = " ,"): Option => ({
  type: "text",
  initial: { ...items },
  separators,
});
const number = (initial: number, min: number = 0, max: number = INT_MAX): Option => ({
  type: "number",
  initial: `${initial}`,
  range: [min, max],
});
const perPane = (option: Option): Option => ({ ...option, perPane: true });
const ON: Option = { type: "flag", initial: "on" };
const OFF: Option = { type: "flag", initial: "off" };
const PLAIN = style("default");

// The names of the hooks, in the order that `show-hooks` prints them.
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

function hooks(prefix: string, names: string): OptionTable {
  const hook: Option = { type: "command", initial: {}, separators: "", isHook: true, perPane: prefix === "pane-" };
  return Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, hook]));
}

const server = once((): OptionTable => ({
  "backspace": key("C-?"),
  "buffer-limit": number(50, 1),
  "command-alias": list([
    "split-pane=split-window",
    "splitp=split-window",
    "server-info=show-messages -JT",
    "info=show-messages -JT",
    "choose-window=choose-tree -w",
    "choose-session=choose-tree -s",
  ], ","),
  "codepoint-widths": list([], ","),
  "copy-command": text(""),
  "default-client-command": { type: "command", initial: "new-session" },
  "default-terminal": text("tmux-256color"),
  "editor": text("/usr/bin/vi"),
  "escape-time": number(10),
  "exit-empty": ON,
  "exit-unattached": OFF,
  "extended-keys": choice("off", "off on always"),
  "extended-keys-format": choice("xterm", "csi-u xterm"),
  "focus-events": ON,
  "history-file": text(""),
  "input-buffer-size": number(1048576, 1048576, 4294967295),
  "message-limit": number(1000),
  "prefix-timeout": number(0),
  "prompt-history-limit": number(100),
  "set-clipboard": choice("external", "off external on"),
  "terminal-overrides": list(["linux*:AX@"], ","),
  "terminal-features": list(["xterm*:clipboard:ccolour:cstyle:focus:title", "screen*:title", "rxvt*:ignorefkeys"], ","),
  "user-keys": list([], ","),
  "variation-selector-always-wide": ON,
}));

const session = once((): OptionTable => ({
  "activity-action": choice("other", "none any current other"),
  "assume-paste-time": number(1),
  "base-index": number(0),
  "bell-action": choice("any", "none any current other"),
  "default-command": text(""),
  "default-shell": text("/bin/sh"),
  "default-size": { ...text("80x24"), pattern: "[0-9]*x[0-9]*" },
  "destroy-unattached": choice("off", "off on keep-last keep-group"),
  "detach-on-destroy": choice("on", "off on no-detached previous next"),
  "display-panes-active-colour": colour("red"),
  "display-panes-colour": colour("blue"),
  "display-panes-time": number(1000, 1),
  "display-time": number(750),
  "history-limit": number(2000),
  "initial-repeat-time": number(0, 0, 2000000),
  "key-table": text("root"),
  "lock-after-time": number(0),
  "lock-command": text("lock -np"),
  "message-command-style": style("bg=black,fg=yellow"),
  "message-line": choice("0", "0 1 2 3 4"),
  "message-style": style("bg=yellow,fg=black"),
  "mouse": OFF,
  "prefix": key("C-b"),
  "prefix2": key("None"),
  "renumber-windows": OFF,
  "repeat-time": number(500, 0, 2000000),
  "set-titles": OFF,
  "set-titles-string": text('#S:#I:#W - "#T" #{session_alerts}'),
  "silence-action": choice("other", "none any current other"),
  "status": choice("on", "off on 2 3 4 5"),
  "status-bg": colour("default"),
  "status-fg": colour("default"),
  "status-format": list([
    "#[align=left range=left #{E:status-left-style}]#[push-default]#{T;=/#{status-left-length}:status-left}#[pop-default]#[norange default]#[list=on align=#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{W:#[range=window|#{window_index} #{E:window-status-style}#{?#{&&:#{window_last_flag},#{!=:#{E:window-status-last-style},default}}, #{E:window-status-last-style},}#{?#{&&:#{window_bell_flag},#{!=:#{E:window-status-bell-style},default}}, #{E:window-status-bell-style},#{?#{&&:#{||:#{window_activity_flag},#{window_silence_flag}},#{!=:#{E:window-status-activity-style},default}}, #{E:window-status-activity-style},}}]#[push-default]#{T:window-status-format}#[pop-default]#[norange default]#{?loop_last_flag,,#{window-status-separator}},#[range=window|#{window_index} list=focus #{?#{!=:#{E:window-status-current-style},default},#{E:window-status-current-style},#{E:window-status-style}}#{?#{&&:#{window_last_flag},#{!=:#{E:window-status-last-style},default}}, #{E:window-status-last-style},}#{?#{&&:#{window_bell_flag},#{!=:#{E:window-status-bell-style},default}}, #{E:window-status-bell-style},#{?#{&&:#{||:#{window_activity_flag},#{window_silence_flag}},#{!=:#{E:window-status-activity-style},default}}, #{E:window-status-activity-style},}}]#[push-default]#{T:window-status-current-format}#[pop-default]#[norange list=on default]#{?loop_last_flag,,#{window-status-separator}}}#[nolist align=right range=right #{E:status-right-style}]#[push-default]#{T;=/#{status-right-length}:status-right}#[pop-default]#[norange default]",
    "#[align=left]#{R: ,#{n:#{session_name}}}P: #[norange default]#[list=on align=#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{P:#[range=pane|#{pane_id} #{E:pane-status-style}]#[push-default]#P[#{pane_width}x#{pane_height}]#[pop-default]#[norange list=on default]  ,#[range=pane|#{pane_id} list=focus #{?#{!=:#{E:pane-status-current-style},default},#{E:pane-status-current-style},#{E:pane-status-style}}]#[push-default]#P[#{pane_width}x#{pane_height}]*#[pop-default]#[norange list=on default] }",
    "#[align=left]#{R: ,#{n:#{session_name}}}S: #[norange default]#[list=on align=#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{S:#[range=session|#{session_id} #{E:session-status-style}]#[push-default]#S#{session_alert}#[pop-default]#[norange list=on default]  ,#[range=session|#{session_id} list=focus #{?#{!=:#{E:session-status-current-style},default},#{E:session-status-current-style},#{E:session-status-style}}]#[push-default]#S*#{session_alert}#[pop-default]#[norange list=on default] }",
  ]),
  "status-interval": number(15),
  "status-justify": choice("left", "left centre right absolute-centre"),
  "status-keys": choice("emacs", "emacs vi"),
  "status-left": text("[#{session_name}] "),
  "status-left-length": number(10, 0, 32767),
  "status-left-style": PLAIN,
  "status-position": choice("bottom", "top bottom"),
  "status-right": text(
    '#{?window_bigger,[#{window_offset_x}#,#{window_offset_y}] ,}"#{=21:pane_title}" %H:%M %d-%b-%y',
  ),
  "status-right-length": number(40, 0, 32767),
  "status-right-style": PLAIN,
  "status-style": style("bg=green,fg=black"),
  "prompt-cursor-colour": colour("cyan"),
  "prompt-cursor-style": choice(
    "default",
    "default blinking-block block blinking-underline underline blinking-bar bar",
  ),
  "update-environment": list([
    "DISPLAY",
    "KRB5CCNAME",
    "MSYSTEM",
    "SSH_ASKPASS",
    "SSH_AUTH_SOCK",
    "SSH_AGENT_PID",
    "SSH_CONNECTION",
    "WINDOWID",
    "XAUTHORITY",
  ]),
  "visual-activity": choice("off", "off on both"),
  "visual-bell": choice("off", "off on both"),
  "visual-silence": choice("off", "off on both"),
  "word-separators": text("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"),
  ...hooks("after-", AFTER),
  ...hooks("", SESSION),
}));

const window = once((): OptionTable => ({
  "cursor-colour": perPane(colour("none")),
  "cursor-style": perPane(
    choice("default", "default blinking-block block blinking-underline underline blinking-bar bar"),
  ),
  "menu-style": PLAIN,
  "menu-selected-style": style("bg=yellow,fg=black"),
  "menu-border-style": PLAIN,
  "menu-border-lines": choice("single", "single double heavy simple rounded padded none"),
  "pane-status-current-style": PLAIN,
  "pane-status-style": PLAIN,
  "session-status-current-style": PLAIN,
  "session-status-style": PLAIN,
  "aggressive-resize": OFF,
  "allow-passthrough": perPane(choice("off", "off on all")),
  "allow-rename": perPane(OFF),
  "allow-set-title": perPane(ON),
  "alternate-screen": perPane(ON),
  "automatic-rename": ON,
  "automatic-rename-format": text("#{?pane_in_mode,[tmux],#{pane_current_command}}#{?pane_dead,[dead],}"),
  "clock-mode-colour": colour("blue"),
  "clock-mode-style": choice("24", "12 24 12-with-seconds 24-with-seconds"),
  "copy-mode-match-style": style("bg=cyan,fg=black"),
  "copy-mode-current-match-style": style("bg=magenta,fg=black"),
  "copy-mode-mark-style": style("bg=red,fg=black"),
  "copy-mode-position-format": perPane(
    text(
      "#[align=right]#{t/p:top_line_time}#{?#{e|>:#{top_line_time},0}, ,}[#{scroll_position}/#{history_size}]#{?search_timed_out, (timed out),#{?search_count, (#{search_count}#{?search_count_partial,+,} results),}}",
    ),
  ),
  "copy-mode-position-style": style("#{E:mode-style}"),
  "copy-mode-selection-style": style("#{E:mode-style}"),
  "fill-character": text(""),
  "main-pane-height": text("24"),
  "main-pane-width": text("80"),
  "mode-keys": choice("emacs", "emacs vi"),
  "mode-style": style("noattr,bg=yellow,fg=black"),
  "monitor-activity": OFF,
  "monitor-bell": ON,
  "monitor-silence": number(0),
  "other-pane-height": text("0"),
  "other-pane-width": text("0"),
  "pane-active-border-style": style("#{?pane_in_mode,fg=yellow,#{?synchronize-panes,fg=red,fg=green}}"),
  "pane-base-index": number(0, 0, 65535),
  "pane-border-format": perPane(text('#{?pane_active,#[reverse],}#{pane_index}#[default] "#{pane_title}"')),
  "pane-border-indicators": choice("colour", "off colour arrows both"),
  "pane-border-lines": choice("single", "single double heavy simple number spaces"),
  "pane-border-status": choice("off", "off top bottom"),
  "pane-border-style": PLAIN,
  "pane-colours": perPane({ ...list([]), type: "colour" }),
  "pane-scrollbars": choice("off", "off modal on"),
  "pane-scrollbars-style": perPane(style("bg=black,fg=white,width=1,pad=0")),
  "pane-scrollbars-position": choice("right", "right left"),
  "popup-style": PLAIN,
  "popup-border-style": PLAIN,
  "popup-border-lines": choice("single", "single double heavy simple rounded padded none"),
  "remain-on-exit": perPane(choice("off", "off on failed")),
  "remain-on-exit-format": perPane(
    text(
      "Pane is dead (#{?#{!=:#{pane_dead_status},},status #{pane_dead_status},}#{?#{!=:#{pane_dead_signal},},signal #{pane_dead_signal},}, #{t:pane_dead_time})",
    ),
  ),
  "scroll-on-clear": perPane(ON),
  "synchronize-panes": perPane(OFF),
  "tiled-layout-max-columns": number(0, 0, 65535),
  "window-active-style": perPane(PLAIN),
  "window-size": choice("latest", "largest smallest manual latest"),
  "window-style": perPane(PLAIN),
  "window-status-activity-style": style("reverse"),
  "window-status-bell-style": style("reverse"),
  "window-status-current-format": text("#I:#W#{?window_flags,#{window_flags}, }"),
  "window-status-current-style": PLAIN,
  "window-status-format": text("#I:#W#{?window_flags,#{window_flags}, }"),
  "window-status-last-style": PLAIN,
  "window-status-separator": text(" "),
  "window-status-style": PLAIN,
  "wrap-search": ON,
  "xterm-keys": ON,
  ...hooks("pane-", PANE),
  ...hooks("window-", WINDOW),
}));

export const OPTIONS: Record<Level, () => OptionTable> = { server, session, window };
