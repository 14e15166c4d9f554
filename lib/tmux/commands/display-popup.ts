// A popup is a pane that commands don't see. lib/mux/model/popups.ts finds it a place.
import type { Axis, Size } from "../../layout/cell.ts";
import { titleSequence, writeToPane } from "../../mux/effects/terminal.ts";
import { hangUp } from "../../mux/keeper/ending.ts";
import { baseOf, hasKeeper, type Kept } from "../../mux/keeper/records.ts";
import { closePopup, findPopup, layoutWithPopup } from "../../mux/model/popups.ts";
import { createPane } from "../../mux/model/panes.ts";
import { addressOf, type Pane } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { absolute, readText, remove } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { jobFor, newPane } from "../programs/spawn.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { readSize, required } from "../syntax/numbers.ts";

/** The status of a popup that was closed under its command: death by SIGHUP. */
const CLOSED = 129;

/** Runs a command, waits for a key if the popup is to stay, and then writes the command's status to a file. */
const WRAPPER = `file=$1 stay=$2 keys=$3; shift 3
trap : INT QUIT
"$@"
status=$?
if [ "$stay" = always ] || { [ "$stay" = failed ] && [ $status != 0 ]; }; then
  stty raw -echo
  while key=$(dd bs=1 count=1 2>/dev/null | od -An -to1) && [ -n "$key" ] && [ "$keys" != any ]; do
    case $key in *033* | *003*) break ;; esac
  done
fi
echo $status >"$file"`;

function sizeOf({ flags, target: { window } }: Context): Size {
  const side = (flag: string, axis: Axis): number =>
    required(axis, readSize(flags.get(flag) ?? "50%", 1, window.layout[axis], window.layout[axis]));
  return { height: side("h", "height"), width: side("w", "width") };
}

async function open(context: Context, statusFile: (pane: Pane) => string): Promise<Pane> {
  const { tx, flags, args, expand, target } = context;
  const { session, window } = target;
  const place = { target: target.pane.id, size: sizeOf(context) };
  if (!layoutWithPopup(window, { ...place, pane: createPane(tx.state, true, tx.state.next.pane) })) {
    throw new Failure("no space for new pane");
  }

  const cwd = flags.has("d") ? absolute(await expand(flags.get("d")!), context.call.client.cwd) : undefined;
  const title = flags.has("T") ? await expand(flags.get("T")!) : "";
  const pane = newPane(context, session, cwd, args.join("") === "" ? [] : args);
  const job = jobFor(context, session, pane);
  const stay = ["always", "never", "failed"][Math.min(2, flags.all("E").length)];
  const argv = ["/bin/sh", "-c", WRAPPER, "sh", statusFile(pane), stay, flags.has("k") ? "any" : "escape", ...job.argv];
  // The popup's own id names no pane, so its program is told of the one that it was opened on.
  tx.start(pane, { ...job, argv, variables: { ...job.variables, TMUX_PANE: `%${target.pane.id}` } });
  window.popups = [...window.popups ?? [], { ...place, pane }];
  await tx.apply();
  const address = addressOf(pane);
  if (/^[^\p{Cc}\p{Cs}]+$/u.test(title)) {
    tx.afterwards(() => writeToPane(address, titleSequence(title)).catch(() => {}));
  }
  return pane;
}

async function close(tx: Transaction, pane: Pick<Pane, "id">): Promise<void> {
  if (closePopup(tx.state, pane.id)) await hangUp(tx.instance, pane);
}

export const displayPopup: Command = command({
  name: "display-popup",
  alias: "popup",
  usage: "[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] [-h height] [-s style] " +
    "[-S border-style] [-t target-pane] [-T title] [-w width] [-x position] [-y position] [shell-command [argument ...]]",
  flags: "Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y:",
  waits: true,
  args: [0, MANY],
  target: "pane",
  note:
    "A temporary pane below the target, which other commands don't see. It fills the window if the target has no room " +
    "for `-w` by `-h`. `-b`, `-B`, `-c`, `-N`, `-s`, `-S`, `-x` and `-y` are cosmetic.",
  async run(context) {
    const { call, tx, flags, target } = context;
    if (flags.has("C")) {
      const shown = target.window.popups?.at(-1) ?? findPopup(tx.state, () => true)?.popup;
      return shown && await close(tx, shown.pane);
    }
    const statusFile = (pane: Kept): string => `${baseOf(call.instance, pane)}.status`;
    const pane = addressOf(await open(context, statusFile));
    const status = (): string | undefined => readText(statusFile(pane))?.match(/^\d+(?=\n)/)?.[0];
    context.afterwards(async () => {
      await poll(() => status() || !hasKeeper(call.instance, pane), { timeout: Infinity, interval: 50 });
      call.status = Number(status() ?? CLOSED);
      remove(statusFile(pane));
      await call.transact(async (tx) => {
        await tx.list();
        await close(tx, pane);
      });
    });
  },
});
