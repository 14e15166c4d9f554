// Every command of tmux 3.6a.
import { compareText } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import type { Command } from "../queue/command.ts";
import { attachSession, switchClient } from "./attach-session.ts";
import { bindKey, listKeys, unbindKey } from "./bind-key.ts";
import { breakPane } from "./break-pane.ts";
import { deleteBuffer, loadBuffer, saveBuffer, setBuffer, showBuffer } from "./buffers.ts";
import { capturePane, clearHistory } from "./capture-pane.ts";
import { detachClient } from "./detach-client.ts";
import { displayMessage } from "./display-message.ts";
import { displayPopup } from "./display-popup.ts";
import { setEnvironment, showEnvironment } from "./environment.ts";
import { joinPane, movePane } from "./join-pane.ts";
import { killPane, killServer, killSession, killWindow, unlinkWindow } from "./kill.ts";
import { listBuffers, listClients, listCommands, listPanes, listSessions, listWindows } from "./list.ts";
import { moveWindow, swapWindow } from "./move-window.ts";
import { hasSession, newSession, startServer } from "./new-session.ts";
import { newWindow } from "./new-window.ts";
import { pipePane } from "./pipe-pane.ts";
import { refreshClient } from "./refresh-client.ts";
import { renameSession, renameWindow } from "./rename.ts";
import { resizePane } from "./resize-pane.ts";
import { resizeWindow } from "./resize-window.ts";
import { respawnPane, respawnWindow } from "./respawn.ts";
import { ifShell, runShell } from "./run-shell.ts";
import { nextLayout, previousLayout, selectLayout } from "./select-layout.ts";
import { lastPane, selectPane } from "./select-pane.ts";
import { lastWindow, nextWindow, previousWindow, selectWindow } from "./select-window.ts";
import { pasteBuffer, sendKeys, sendPrefix } from "./send-keys.ts";
import { serverAccess } from "./server-access.ts";
import { setHook, setOption, setWindowOption } from "./set-option.ts";
import { showHooks, showOptions, showWindowOptions } from "./show-options.ts";
import { showPromptHistory } from "./show-prompt-history.ts";
import { sourceFile } from "./source-file.ts";
import { splitWindow } from "./split-window.ts";
import { rotateWindow, swapPane } from "./swap-pane.ts";
import { withoutEffect } from "./unavailable.ts";
import { waitFor } from "./wait-for.ts";

/** A function, since some of these files import this one. */
function implemented(): Command[] {
  return [
    attachSession,
    switchClient,
    detachClient,
    bindKey,
    unbindKey,
    listKeys,
    breakPane,
    setBuffer,
    loadBuffer,
    deleteBuffer,
    showBuffer,
    saveBuffer,
    capturePane,
    clearHistory,
    displayMessage,
    displayPopup,
    setEnvironment,
    showEnvironment,
    joinPane,
    movePane,
    killPane,
    killWindow,
    unlinkWindow,
    killSession,
    killServer,
    listPanes,
    listWindows,
    listSessions,
    listClients,
    listBuffers,
    listCommands,
    moveWindow,
    swapWindow,
    newSession,
    hasSession,
    startServer,
    newWindow,
    pipePane,
    refreshClient,
    renameSession,
    renameWindow,
    resizePane,
    resizeWindow,
    respawnPane,
    respawnWindow,
    runShell,
    ifShell,
    selectLayout,
    nextLayout,
    previousLayout,
    selectPane,
    lastPane,
    selectWindow,
    nextWindow,
    previousWindow,
    lastWindow,
    sendKeys,
    sendPrefix,
    pasteBuffer,
    setHook,
    showHooks,
    setOption,
    setWindowOption,
    showOptions,
    showWindowOptions,
    showPromptHistory,
    serverAccess,
    sourceFile,
    splitWindow,
    swapPane,
    rotateWindow,
    waitFor,
  ];
}

export function allCommands(): Command[] {
  // tmux's own order is the alphabet's, but for this one.
  const key = ({ name }: Command): string => name === "display-panes" ? "display-popup+" : name;
  return [...implemented(), ...withoutEffect()].toSorted((a, b) => compareText(key(a), key(b)));
}

/** By its name, its alias, or the start of only one name. */
export function findCommand(name: string): Command {
  const isNamed = (command: Command): boolean => command.name === name || command.alias === name;
  const exact = implemented().find(isNamed) ?? withoutEffect().find(isNamed);
  const found = exact ? [exact] : allCommands().filter((command) => command.name.startsWith(name));
  if (found.length === 0) throw new Failure(`unknown command: ${name}`);
  if (found.length > 1) {
    throw new Failure(`ambiguous command: ${name}, could be: ${found.map((each) => each.name).join(", ")}`);
  }
  return found[0];
}
