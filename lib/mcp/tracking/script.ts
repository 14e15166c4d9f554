// What a pane's shell is given to run. The command is data in a file that the shell sources, and is never typed, so no
// quote, heredoc or comment in it can swallow the lines that report its end.
import { harmless } from "../../agents/text.ts";
import { quote } from "../../os/quote.ts";
import type { ShellDialect } from "./shell.ts";

/** How much of a command the pane shows. */
const SHOWN_LINES = 40;
const SHOWN_LENGTH = 4000;

/**
 * Goes to the end of the line and deletes it, so that a draft isn't joined. In vi's command mode, the S empties the line
 * and starts inserting; anywhere else, Backspace takes it back. On an empty line, Ctrl-U would beep.
 */
const CLEAR_LINE = "\x05S\x7f \x15";

function markerOf(id: string, edge: "start" | "end"): string {
  return `[claude-wez ${edge} ${id}]`;
}

/**
 * Finds one command's marker, or with no id any command's. On the alternate screen WezTerm doesn't record that a row
 * wrapped, so in a narrow pane a marker may be broken anywhere, and lose a space at the break.
 */
export function markerPattern(id: string | undefined, edge: "start" | "end"): RegExp {
  const anyId = "?".repeat(crypto.randomUUID().length);
  const special: Record<string, string> = { "[": "\\[", "]": "\\]", " ": " ?", "?": "[0-9a-f-]" };
  const characters = [...markerOf(id ?? anyId, edge)].map((character) => special[character] ?? character);
  return new RegExp(characters.join("\\n?"), "g");
}

/** The leading space keeps it out of most histories. */
export function lineToType(dialect: ShellDialect, scriptPath: string): string {
  const line = `${dialect === "fish" ? "source" : "."} ${quote(scriptPath)}`;
  // With vi's keys, zsh deletes only what was typed since inserting began. The braces make a joined draft a parse error.
  return `${CLEAR_LINE} ${dialect === "zsh" ? `{ ${line}; }` : line}\r`;
}

interface ScriptParts {
  begin: string;
  command: string;
  /** Reports the exit code in `$code`. */
  end: string;
}

/** zsh gives the script itself the lowest job numbers, and a signal to one of those goes to the shell. */
const ZSH_KILL_GUARD = `(( \${+functions[kill]} )) || function kill {
  local __claude_wez_job
  for __claude_wez_job; do
    [[ $__claude_wez_job == %<-> && -z \${jobstates[\${__claude_wez_job#%}]-} ]] || continue
    builtin print -ru2 -- "kill: $__claude_wez_job: no such job"
    return 1
  done
  builtin kill "$@"
}`;

// Ctrl-C abandons a sourced file, so each shell has its own way to reach the end even then.
const SCRIPTS: Record<ShellDialect, (parts: ScriptParts) => string> = {
  bash: ({ begin, command, end }) => {
    const hook = quote("${__claude_wez_hook-}\n");
    return `__claude_wez_end() {
  local code=$? hook=${hook} prompt=\${PROMPT_COMMAND-}
  unset -f __claude_wez_end; unset __claude_wez_hook
  builtin printf -v PROMPT_COMMAND %s "\${prompt//"$hook"/}"
  ${end}
  return $code
} 2>/dev/null
__claude_wez_hook=__claude_wez_end
builtin printf -v PROMPT_COMMAND %s%s ${hook} "\${PROMPT_COMMAND-}" 2>/dev/null
${begin}
builtin eval ${command}
{ __claude_wez_end; } 2>/dev/null
`;
  },
  zsh: ({ begin, command, end }) =>
    `${ZSH_KILL_GUARD}
{
  ${begin}
  builtin eval ${command}
} always {
  () {
    local code=$1
    [[ \${functions[kill]-} != *__claude_wez_job* ]] || builtin unfunction kill
    ${end}
  } $? 2>/dev/null
}
`,
  fish: ({ begin, command, end }) =>
    `function __claude_wez_end --on-event fish_postexec
  set -l code $status
  functions --erase __claude_wez_end
  set -q __claude_wez_jobs; and status job-control interactive
  set -e __claude_wez_jobs
  ${end}
  return $code
end
# A sourced file has no job control, so Ctrl-Z and & would not work as they do at the prompt.
status is-interactive-job-control; and status job-control full; and set -g __claude_wez_jobs
${begin}
eval ${command}
__claude_wez_end
`,
  sh: ({ begin, command, end }) =>
    `__claude_wez_end() {
  trap - INT
  ${end.replace("$code", "$1")}
  return $1
} 2>/dev/null
trap '__claude_wez_end 130; kill -INT $$' INT
# In a function, a return ends the command and not this file.
__claude_wez_run() { unset -f __claude_wez_run; command eval ${command}; }
${begin}
__claude_wez_run
__claude_wez_end $?
`,
};

/** The script appends `started` to `reportPath`, and later the exit code. */
export function scriptFor(dialect: ShellDialect, id: string, text: string, reportPath: string): string {
  const printf = dialect === "sh" ? "command printf" : "builtin printf";
  const faint = quote("%s\\n\\033[0;2m%s\\033[0m\\n");
  const whole = harmless(text).trimEnd();
  const head = harmless(whole.slice(0, SHOWN_LENGTH)).split("\n", SHOWN_LINES).join("\n");
  const shown = head === whole ? whole : `${head} ...`;
  // The server may have ended, and taken its folder with it.
  const report = (word: string): string =>
    `test -e ${quote(reportPath)} && ${printf} '%s\\n' ${word} >>${quote(reportPath)}`;
  return SCRIPTS[dialect]({
    begin: `${printf} ${faint} ${quote(shown, markerOf(id, "start"))} >/dev/tty; ${report("started")}`,
    // With the space, a command that starts with a dash is no flag of eval's.
    command: quote(` ${text}`),
    end: `${printf} ${faint} '' ${quote(markerOf(id, "end"))} >/dev/tty; ${report('"$code"')}`,
  });
}
