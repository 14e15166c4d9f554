// WezTerm has no floating panes, so a popup is a pane that is split off for as long as its command runs.
import { splitPane, squeezeIn } from "../../layout/split.ts";
import { baseOf, hasKeeper, writeJob } from "../../mux/keeper.ts";
import { killPane, selectPane, setZoom } from "../../mux/panes.ts";
import { type Pane, placeOfPane, placeOfWindow } from "../../mux/state.ts";
import { setTitle } from "../../mux/terminal.ts";
import { Failure } from "../../os/failure.ts";
import { absolute, readText, remove } from "../../os/paths.ts";
import { poll } from "../../os/wait.ts";
import { type Command, command, type Context, MANY } from "../queue/command.ts";
import { readSize, required } from "../syntax/numbers.ts";
import { jobFor, newPane } from "../programs/spawn.ts";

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
  const { mux, flags, args, expand, target: { session, window, pane: beside } } = context;
  const { width, height } = window.layout;
  if (flags.has("w")) required("width", readSize(flags.get("w")!, 1, width, width));
  const size = required("height", readSize(flags.get("h") ?? "50%", 1, height, height));
  const id = mux.state.next.pane;
  const layout = splitPane(window.layout, beside.id, id, { axis: "height", size }) ?? squeezeIn(window.layout, id);
  if (!layout) throw new Failure("no space for new pane");

  const cwd = flags.has("d") ? absolute(await expand(flags.get("d")!), context.call.client.cwd) : undefined;
  const pane = newPane(context, session, cwd, args.join("") === "" ? [] : args);
  const job = jobFor(context, session, pane);
  const stay = ["always", "never", "failed"][Math.min(2, flags.all("E").length)];
  const argv = ["/bin/sh", "-c", WRAPPER, "sh", statusFile(pane), stay, flags.has("k") ? "any" : "escape", ...job.argv];
  writeJob(mux.instance, pane, { ...job, argv });
  pane.options["remain-on-exit"] = "off";
  window.layout = layout;
  window.panes.push(pane);
  window.zoomed = false;
  selectPane(mux.state, window, pane);
  mux.state.popup = pane.id;
  await mux.apply();
  if (flags.has("T")) await setTitle(pane, await expand(flags.get("T")!));
  return pane;
}

export const displayPopup: Command = command({
  name: "display-popup",
  alias: "popup",
  usage: "[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] [-h height] [-s style] " +
    "[-S border-style] [-t target-pane] [-T title] [-w width] [-x position] [-y position] [shell-command [argument ...]]",
  flags: "Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y:",
  args: [0, MANY],
  target: "pane",
  note:
    "A temporary pane below the target, which other commands can see. `-b`, `-B`, `-c`, `-N`, `-s`, `-S`, `-w`, `-x` " +
    "and `-y` are cosmetic.",
  async run(context) {
    const { call, mux, flags, target } = context;
    if (flags.has("C")) {
      const shown = placeOfPane(mux.state, mux.state.popup);
      return shown && killPane(mux.state, shown);
    }
    const { id, zoomed, lastPanes } = target.window;
    const statusFile = (pane: Pane): string => `${baseOf(mux.instance, pane)}.status`;
    const pane = await open(context, statusFile);
    const status = (): string | undefined => readText(statusFile(pane))?.match(/^\d+(?=\n)/)?.[0];
    await call.unlocked(() =>
      poll(() => status() || !hasKeeper(mux.instance, pane), { timeout: Infinity, interval: 50 })
    );
    call.status = Number(status() ?? CLOSED);
    remove(statusFile(pane));

    const after = await call.open();
    await after.refresh();
    const left = placeOfPane(after.state, pane.id);
    if (left) killPane(after.state, left);
    const window = placeOfWindow(after.state, id)?.window;
    if (!window) return;
    setZoom(window, zoomed);
    window.lastPanes = lastPanes.filter((each) =>
      each !== window.active && window.panes.some((other) => other.id === each)
    );
  },
});
