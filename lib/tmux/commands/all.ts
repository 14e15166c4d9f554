import { compareText } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import type { Command } from "../command.ts";
import * as attachSession from "./attach-session.ts";
import * as breakPane from "./break-pane.ts";
import * as buffers from "./buffers.ts";
import * as capturePane from "./capture-pane.ts";
import * as displayMessage from "./display-message.ts";
import * as displayPopup from "./display-popup.ts";
import * as environment from "./environment.ts";
import * as joinPane from "./join-pane.ts";
import * as kill from "./kill.ts";
import * as list from "./list.ts";
import * as moveWindow from "./move-window.ts";
import * as newSession from "./new-session.ts";
import * as newWindow from "./new-window.ts";
import * as rename from "./rename.ts";
import * as resizePane from "./resize-pane.ts";
import * as respawn from "./respawn.ts";
import * as runShell from "./run-shell.ts";
import * as selectLayout from "./select-layout.ts";
import * as selectPane from "./select-pane.ts";
import * as selectWindow from "./select-window.ts";
import * as sendKeys from "./send-keys.ts";
import * as setOption from "./set-option.ts";
import * as showOptions from "./show-options.ts";
import * as sourceFile from "./source-file.ts";
import * as splitWindow from "./split-window.ts";
import * as swapPane from "./swap-pane.ts";
import { WITHOUT_EFFECT } from "./unavailable.ts";
import * as waitFor from "./wait-for.ts";

let commands: Command[] | undefined;

/** Every command of tmux 3.6a, in no order. A command's file exports its records and nothing else. */
function records(): Command[] {
  const files: Record<string, Command>[] = [
    attachSession,
    breakPane,
    buffers,
    capturePane,
    displayMessage,
    displayPopup,
    environment,
    joinPane,
    kill,
    list,
    moveWindow,
    newSession,
    newWindow,
    rename,
    resizePane,
    respawn,
    runShell,
    selectLayout,
    selectPane,
    selectWindow,
    sendKeys,
    setOption,
    showOptions,
    sourceFile,
    splitWindow,
    swapPane,
    waitFor,
  ];
  return commands ??= [...files.flatMap(Object.values), ...WITHOUT_EFFECT];
}

export function allCommands(): Command[] {
  // tmux's own order is the alphabet's, but for this one.
  const key = ({ name }: Command): string => name === "display-panes" ? "display-popup+" : name;
  return records().toSorted((a, b) => compareText(key(a), key(b)));
}

/** By its name, its alias, or the start of only one name. */
export function findCommand(name: string): Command {
  const exact = records().find((command) => command.name === name || command.alias === name);
  const found = exact ? [exact] : allCommands().filter((command) => command.name.startsWith(name));
  if (found.length === 0) throw new Failure(`unknown command: ${name}`);
  if (found.length > 1) {
    throw new Failure(`ambiguous command: ${name}, could be: ${found.map((each) => each.name).join(", ")}`);
  }
  return found[0];
}
