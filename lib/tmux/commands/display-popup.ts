// WezTerm has no floating panes, so a popup is a pane that is split off for as long as its command runs.
import { splitPane, squeezeIn } from "../../layout/split.ts";
import { baseOf, hasKeeper, type Kept } from "../../mux/keeper/records.ts";
import { killPane, selectPane, setZoom } from "../../mux/model/panes.ts";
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

async function open(context: Context, statusFile: (pane: Pane) => string): Promise<Pane> {
  const { tx, flags, args, expand, target: { session, window, pane: beside } } = context;
  const { width, height } = window.layout;
  if (flags.has("w")) required("width", readSize(flags.get("w")!, 1, width, width));
  const size = required("height", readSize(flags.get("h") ?? "50%", 1, height, height));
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
  window.zoomed = false;
  selectPane(tx.state, window, pane);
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
  needsProcess: () => true,
  args: [0, MANY],
  target: "pane",
  note:
    "A temporary pane below the target, which other commands can see. `-b`, `-B`, `-c`, `-N`, `-s`, `-S`, `-w`, `-x` " +
    "and `-y` are cosmetic.",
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
