// Random tmux commands, for playing on real tmux and on the shim side by side.
//
// The differences that docs/compatibility.md lists are kept out of the sequences:
// - %0 is the user's own pane, which sweeping kills spare, so none of those is aimed at it;
// - with no target we act on the caller's window, so targets are left out only while %0 is where it began;
// - after split-window -d -Z, tmux reports the new pane at the window's size, so the two flags never meet;
// - a layout that needs more room than the window has makes tmux's window grow, so it ends the sequence.
import { assert, seeded } from "./assert.ts";
import { startTmux, startWezTerm } from "./terminal.ts";

const PRESETS =
  "even-horizontal even-vertical main-horizontal main-vertical main-horizontal-mirrored main-vertical-mirrored tiled"
    .split(" ");
const PANE_WORDS =
  "0 1 2 + - +2 ! {top} {bottom} {left} {right} {top-right} {bottom-left} {up-of} {down-of} {left-of} {right-of} 9"
    .split(" ");
const WINDOW_WORDS = ["", "", "0", "1", "2", "^", "$", "!", "+", "-", "{end}", "w1", "=w2", "w*", "7"];
const FORMATS = [
  "#S:#I.#P #D #F #{window_layout} #{window_visible_layout}",
  "#{pane_at_left}#{pane_at_right}#{pane_at_top}#{pane_at_bottom} #{pane_right},#{pane_bottom} #{pane_last}#{pane_marked}",
  "#{P:#D=#{pane_width} ,[#D] }#{W:#I#F }#{S:#S }",
  "#{?window_zoomed_flag,zoomed,#{e|*:#{pane_width},#{pane_height}}} #{p-6:pane_id} #{=2:session_name}",
  "#{session_stack} #{window_stack_index} #{window_start_flag}#{window_end_flag} #{active_window_index} #{last_window_index}",
];
const STATE = "#S #{session_id} #I #{window_id} #F #P #D #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top} " +
  "#{pane_active}#{pane_last} #{window_layout} #{?automatic-rename,,#W}";

function nextCommand({ pick, chance, between }, state, savedLayouts) {
  const panes = state.trim().split("\n").map((line) => line.split(" "))
    .map(([session, , index, window, , , id, , , layout]) => ({ session, index, window, id, layout }));
  const own = panes.find((pane) => pane.id === "%0");
  const ours = panes.filter((pane) => pane !== own);
  const apart = panes.filter((pane) => pane.window !== own.window);
  const session = () => pick(panes).session;
  const window = () => chance(0.5) ? pick(panes).window : `${session()}:${pick(WINDOW_WORDS)}`;
  const pane = () => chance(0.6) ? pick(panes).id : `${window()}.${pick(PANE_WORDS)}`;
  const index = () => `${session()}:${pick(["", "", between(0, 5), "+1"])}`;
  const isAtHome = own.window === "@0" && own.session === "wezterm" && !savedLayouts.hasMoved;
  savedLayouts.hasMoved = !isAtHome;
  const at = (target) => isAtHome && chance(0.2) ? [] : ["-t", target];
  const some = (flags, odds = 0.25) => [...flags].filter(() => chance(odds)).map((flag) => `-${flag}`);
  const size = () => chance(0.5) ? `${between(0, 100)}%` : `${between(0, 60)}`;
  const sized = () => chance(0.5) ? ["-l", size()] : [];
  const named = () => ["-n", `w${between(1, 3)}`];
  const spare = (choices, make) => choices.length > 0 ? make(pick(choices)) : ["list-sessions", "-F", "#S"];
  savedLayouts.push(pick(panes).layout);

  return pick([
    ...Array(6).fill(
      () => [
        "split-window",
        ...some("hhbf"),
        ...chance(0.25) ? ["-d"] : some("Z", 0.07),
        ...sized(),
        ...at(pane()),
        "-P",
        "cat",
      ],
    ),
    ...Array(2).fill(() => ["select-layout", ...at(pane()), pick(PRESETS)]),
    () => ["select-layout", ...at(pane()), pick(["-E", "-n", "-p", "-o", pick(savedLayouts)])],
    () => ["set", "-w", "-t", window(), `${pick(["main", "other"])}-pane-${pick(["width", "height"])}`, size()],
    ...Array(2).fill(
      () => [
        "resize-pane",
        ...at(pane()),
        ...pick([["-x", size()], ["-y", size()], [`-${pick("LRUD")}`, `${between(1, 30)}`]]),
      ],
    ),
    () => ["resize-pane", "-Z", ...at(pane())],
    ...Array(2).fill(() => spare(ours, ({ id }) => ["kill-pane", "-t", id])),
    () => spare(apart, (each) => pick([["kill-window", "-t", each.window], ["kill-pane", "-a", "-t", each.id]])),
    ...Array(2).fill(() => ["select-pane", ...chance(0.5) ? [`-${pick("LRUDlm")}`] : [], ...some("Z"), ...at(pane())]),
    () => ["swap-pane", ...some("dZ"), ...chance(0.3) ? [`-${pick("UD")}`] : [], "-s", pane(), "-t", pane()],
    () => ["rotate-window", ...some("DZ"), ...at(window())],
    () => ["break-pane", ...some("dab"), ...named(), "-P", "-s", pane(), "-t", index()],
    () => ["join-pane", ...some("hhdbf"), ...sized(), "-s", pane(), "-t", pane()],
    ...Array(2).fill(() => ["new-window", ...some("ddab"), ...named(), ...at(index()), "-P", "cat"]),
    () => ["new-session", "-d", "-s", `s${between(1, 2)}`, ...named(), "-P", "cat"],
    () =>
      pick([["select-window", ...at(window())], [`${pick(["next", "previous", "last"])}-window`, ...at(session())]]),
    () => ["move-window", ...some("dab"), "-s", window(), "-t", index()],
    () => pick([["swap-window", ...some("d"), "-s", window(), "-t", window()], ["move-window", "-r", "-t", session()]]),
    () =>
      pick([["rename-window", "-t", window(), "w3"], ["set", "-g", "renumber-windows"], [
        "set",
        "-g",
        "base-index",
        "1",
      ]]),
    ...Array(2).fill(() => ["display-message", "-p", "-t", pane(), pick(FORMATS)]),
  ])();
}

/** Plays one sequence on both, and fails at the first answer or state that differs. */
export async function compareSequence(seed, length) {
  const size = { cols: 120, rows: 40 };
  await using real = await startTmux(size);
  await using shim = await startWezTerm(size);
  const random = seeded(seed);
  const stateOf = (terminal) => terminal.tmux("list-panes", "-a", "-F", STATE);
  const played = [];
  const savedLayouts = [];
  for (let state = await stateOf(real); played.length < length;) {
    const command = nextCommand(random, state, savedLayouts);
    played.push(command.join(" "));
    const [expected, got] = await Promise.all([real.tryTmux(...command), shim.tryTmux(...command)]);
    const before = state;
    state = await stateOf(real);
    if (got.stderr.startsWith("no space for layout")) {
      assert.doesNotMatch(
        await real.format(command.includes("-t") ? command[2] : "", "#{window_layout}"),
        /^....,120x40,/,
      );
      return;
    }
    const story = `seed ${seed}:\n${played.join("\n")}\nbefore:\n${before}`;
    const outcome = { ...got, state: await stateOf(shim) };
    assert.deepEqual(
      outcome,
      { ...expected, state },
      `${story}\ntmux: ${JSON.stringify(expected)}\n${state}\nshim: ${JSON.stringify(got)}\n${outcome.state}`,
    );
  }
}
