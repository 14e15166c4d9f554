// The commands that have little or nothing to act on in WezTerm. A cosmetic one is accepted, and an unsupported one fails
// and says why.
import { Failure } from "../../os/failure.ts";
import { once } from "../../os/once.ts";
import { userName } from "../../os/users.ts";
import { type Command, command, MANY } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";

const MODES = "tmux draws nothing here, so it has no modes, menus or prompts";
const CLIENT = "WezTerm is the only client, and it can't be locked or suspended";
const PROMPT_TYPES = ["command", "search", "target", "window-target"];

/** The flags that a usage lists, as a record spells them. */
function flagsIn(usage: string): string {
  return Array.from(usage.matchAll(/\[-(\w+)( )?/g), ([, letters, value]) => value ? `${letters}:` : letters).join("");
}

/** `names` is the name and perhaps the alias. `list-keys` needs every flag, even one that is `unlisted` in the usage. */
function unsupported(names: string, why: string, usage: string, unlisted: string = ""): Command {
  const [name, alias] = names.split(" ");
  const run = (): never => {
    throw new Unsupported(name, why);
  };
  const syntax = {
    flags: flagsIn(usage) + unlisted,
    args: [0, MANY] as [number, number],
    takesBlock: (): boolean => true,
  };
  return command({ name, alias, usage, ...syntax, status: "unsupported", note: why, run });
}

const CHOOSER = "[-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]";

export const withoutEffect: () => Command[] = once(() => [
  command({
    name: "clear-prompt-history",
    alias: "clearphist",
    usage: "[-T prompt-type]",
    flags: "T:",
    status: "cosmetic",
    note: "there is no prompt",
    run() {},
  }),

  command({
    name: "server-access",
    usage: "[-adlrw] [-t target-pane] [user]",
    flags: "adlrt:w",
    args: [0, 1],
    note: "`-l` lists you. Letting another user in is unsupported, since the state is private.",
    run({ call, flags }) {
      if (!flags.has("l")) throw new Unsupported("server-access", "only the user who runs WezTerm can reach it");
      // tmux never lists root.
      if (Deno.uid() !== 0) call.print(`${userName()} (W)`);
    },
  }),

  command({
    name: "show-prompt-history",
    alias: "showphist",
    usage: "[-T prompt-type]",
    flags: "T:",
    note: "There is no prompt, so each history is empty.",
    run({ call, flags }) {
      const asked = flags.get("T");
      if (asked !== undefined && !PROMPT_TYPES.includes(asked)) throw new Failure(`invalid type: ${asked}`);
      for (const type of asked === undefined ? PROMPT_TYPES : [asked]) call.print(`History for ${type}:\n\n`);
    },
  }),

  // Scripts run this to be sure that a pane is in no mode, which always holds.
  command({
    ...unsupported("copy-mode", `${MODES} (-q is accepted)`, "[-deHMqSu] [-s src-pane] [-t target-pane]"),
    args: [0, 0],
    target: "pane",
    run({ flags }) {
      if (!flags.has("q")) throw new Unsupported("copy-mode", MODES);
    },
  }),

  unsupported("choose-buffer", MODES, `[-NrZ] ${CHOOSER}`, "y"),
  unsupported("choose-client", MODES, `[-NrZ] ${CHOOSER}`, "y"),
  unsupported("choose-tree", MODES, `[-GNrswZ] ${CHOOSER}`, "y"),
  unsupported("clock-mode", MODES, "[-t target-pane]"),
  unsupported(
    "command-prompt",
    MODES,
    "[-1bFkliN] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]",
  ),
  unsupported("confirm-before confirm", MODES, "[-by] [-c confirm-key] [-p prompt] [-t target-client] command"),
  unsupported("customize-mode", MODES, "[-NZ] [-F format] [-f filter] [-t target-pane]", "y"),
  unsupported(
    "display-menu menu",
    MODES,
    "[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] [-s style] [-S border-style] " +
      "[-t target-pane] [-T title] [-x position] [-y position] name [key] [command] ...",
  ),
  unsupported("display-panes displayp", MODES, "[-bN] [-d duration] [-t target-client] [template]"),
  unsupported("find-window findw", MODES, "[-CiNrTZ] [-t target-pane] match-string"),
  unsupported("lock-client lockc", CLIENT, "[-t target-client]"),
  unsupported("lock-server lock", CLIENT, ""),
  unsupported("lock-session locks", CLIENT, "[-t target-session]"),
  unsupported("suspend-client suspendc", CLIENT, "[-t target-client]"),
  unsupported(
    "show-messages showmsgs",
    "no messages are kept; CLAUDE_WEZ_LOG records calls",
    "[-JT] [-t target-client]",
  ),
  unsupported("link-window linkw", "a tab can be in only one window", "[-abdk] [-s src-window] [-t dst-window]"),
]);
