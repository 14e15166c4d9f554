// WezTerm has no floating panes, so a popup is a pane that is split off for as long as its command runs. Its size is
// reckoned from the window's. If the target pane can't spare that much, the popup is zoomed, and has the whole window.
import type { Axis, Size } from "../../layout/cell.ts";
import { splitPane, squeezeIn } from "../../layout/split.ts";
import { baseOf, hasKeeper, type Kept } from "../../mux/keeper/records.ts";
import { killPane, rectangleOf, selectPane, setZoom } from "../../mux/model/panes.ts";
import { addressOf, type Pane, placeOfPane, placeOfWindow } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { absolute, readText, remove } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { jobFor, newPane } from "../programs/spawn.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { setTitle } from "../style/paint.ts";
import { readSize, required } from "../syntax/numbers.ts";

/** The status of a popup that was closed under its command: death by SIGHUP. */
const CLOSED = 129;
/** tmux's border takes this many of a popup's columns. */
const BORDER = 2;
/** The target pane keeps at least this many rows above a popup. */
const ROWS_KEPT = 5;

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
  const { tx, flags, args, expand, target: { session, window, pane: beside } } = context;
  const asked = sizeOf(context);
  const room = rectangleOf(window, beside);
  const fits = !window.zoomed && room.width >= asked.width - BORDER && room.height - asked.height > ROWS_KEPT;
  const size = fits ? asked.height : 1;
  const id = tx.state.next.pane;
  const layout = splitPane(window.layout, beside.id, id, { axis: "height", size }) ?? squeezeIn(window.layout, id);
  if (!layout) throw new Failure("no space for new pane");

  const cwd = flags.has("d") ? absolute(await expand(flags.get("d")!), context.call.client.cwd) : undefined;
  const pane = newPane(context, session, cwd, args.join("") === "" ? [] : args);
  const job = jobFor(context, session, pane);
  const stay = ["always", "never", "failed"][Math.min(2, flags.all("E").length)];
  const argv = ["/bin/sh", "-c", WRAPPER, "sh", statusFile(pane), stay, flags.has("k") ? "any" : "escape", ...job.argv];
  tx.start(pane, { ...job, argv });
  pane.options["remain-on-exit"] = "off";
  window.layout = layout;
  window.panes.push(pane);
  selectPane(tx.state, window, pane);
  setZoom(window, !fits);
  tx.state.popup = pane.id;
  await tx.apply();
  if (flags.has("T")) setTitle(pane, await expand(flags.get("T")!));
  return pane;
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
    "A temporary pane below the target, which other commands can see. It fills the window if the target has no room " +
    "for `-w` by `-h`. `-b`, `-B`, `-c`, `-N`, `-s`, `-S`, `-x` and `-y` are cosmetic.",
  async run(context) {
    const { call, tx, flags, target } = context;
    if (flags.has("C")) {
      const shown = placeOfPane(tx.state, tx.state.popup);
      return shown && killPane(tx.state, shown);
    }
    const { id, zoomed } = target.window;
    const lastPanes = [...target.window.lastPanes];
    const statusFile = (pane: Kept): string => `${baseOf(call.instance, pane)}.status`;
    const pane = addressOf(await open(context, statusFile));
    const status = (): string | undefined => readText(statusFile(pane))?.match(/^\d+(?=\n)/)?.[0];
    context.afterwards(async () => {
      await poll(() => status() || !hasKeeper(call.instance, pane), { timeout: Infinity, interval: 50 });
      call.status = Number(status() ?? CLOSED);
      remove(statusFile(pane));
      await call.transact(async (tx) => {
        await tx.list();
        const left = placeOfPane(tx.state, pane.id);
        if (left) killPane(tx.state, left);
        const window = placeOfWindow(tx.state, id)?.window;
        if (!window) return;
        setZoom(window, zoomed);
        window.lastPanes = lastPanes.filter((each) =>
          each !== window.active && window.panes.some((other) => other.id === each)
        );
      });
    });
  },
});
