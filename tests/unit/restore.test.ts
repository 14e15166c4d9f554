// What is saved of a workspace, when it is dropped, and what restoring it would do.
import { Failure } from "../../lib/os/failure.ts";
import { builtInKinds } from "../../lib/agents/registry.ts";
import { flagsOf, isConversation, resumedId } from "../../lib/agents/arguments.ts";
import { accountsOf, changedVariables, sameVariables } from "../../lib/restore/accounts.ts";
import { withLastChoices } from "../../lib/restore/choices.ts";
import { folderBeforeWorktree, usersArguments } from "../../lib/restore/describe.ts";
import { WorkspaceFolder } from "../../lib/restore/folder.ts";
import { restoreOffer } from "../../lib/restore/offer.ts";
import { plan } from "../../lib/restore/plan.ts";
import { GRACE, Saver } from "../../lib/restore/saver.ts";
import { agentsIn, layoutOf, panesIn } from "../../lib/restore/workspace.ts";
import { assert } from "../support/assert.ts";
import { Sandbox } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

const AGENTS = builtInKinds();
const agentOf = (kind) => AGENTS.find(({ name }) => name === kind);
const ID = "0b1f6c1e-8d0a-4f6e-9c57-3a1d2e4b5c6d";
const rootOf = (box) => `${box.home}/.local/state/wezterm-tmux-shim`;

Deno.test("only the flags that agents.toml lists are kept, and never a prompt or a key", () => {
  const flags = (kind, ...args) => flagsOf(agentOf(kind).entry, args);
  assert.deepEqual(flags("claude", "fix it", "--model=opus", "--verbose", "also this", "--add-dir", "a", "b c"), {
    kept: [["--model", "opus"], ["--verbose"], ["--add-dir", "a", "b c"]],
    dropped: [],
  });
  assert.deepEqual(flags("claude", "--settings", '{"env":{"KEY":"k"}}', "--system-prompt", "s", "--", "--verbose"), {
    kept: [],
    dropped: ["--settings", "--system-prompt"],
  });
  assert.deepEqual(flags("claude", "--continue", "-w", "tree", "--resume", ID), { kept: [], dropped: [] });
  assert.deepEqual(flags("codex", "-c", "model=o3", "-c", "mcp_servers.a.env.KEY=k", "review this"), {
    kept: [["-c", "model=o3"]],
    dropped: ["-c"],
  });
  assert.deepEqual(flags("codex", "-sread-only", "--config", "model=o3", "-cmodel_providers.a.key=k", "-zsecret"), {
    kept: [["-s", "read-only"], ["--config", "model=o3"]],
    dropped: ["-c", "-z"],
  });
  assert.deepEqual(flags("copilot", "--deny-url", "a", "b", "-r", ID).kept, [["--deny-url", "a", "b"]]);
  assert.deepEqual(flags("pi", "-nt", "-t", "read").kept, [["-nt"], ["-t", "read"]]);
});

Deno.test("a run that is no conversation isn't saved, and an id is taken only from a plain resume", () => {
  const [claude, codex] = [agentOf("claude").entry, agentOf("codex").entry];
  assert.deepEqual(
    [["-p", "x"], ["--verbose", "--bg"], ["--agent", "doctor"], []].map((a) => isConversation(claude, a)),
    [
      false,
      false,
      true,
      true,
    ],
  );
  assert.deepEqual([["--search", "exec"], ["-p", "review"]].map((args) => isConversation(codex, args)), [false, true]);
  assert.equal(resumedId(agentOf("opencode").entry, ["-s", "ses_12345678"]), "ses_12345678");
  assert.equal(resumedId(agentOf("gemini").entry, ["-y", "-r", ID]), ID);
  assert.equal(resumedId(codex, ["-m", "o3", "resume", "--search", ID]), ID);
  assert.equal(resumedId(claude, [`--resume=${ID}`]), ID);
  assert.equal(resumedId(claude, ["--resume", ID, "--fork-session"]), undefined);
  assert.equal(resumedId(codex, ["resume", "--last"]), undefined);
});

Deno.test("the arguments that the launcher and agents.toml add are not the user's", () => {
  const ours = ["--teammate-mode", "tmux", "--settings", "mine.json", "--settings", "/s/claude-wez-settings-0a1b.json"];
  const lead = { argv: ["claude", ...ours], env: { CLAUDE_WEZ_LEAD: "7" } };
  assert.deepEqual(usersArguments(lead, 7, ["claude"]), ["--settings", "mine.json"]);
  const codex = { argv: ["node", "/bin/codex", "-m", "o3", "--search"], env: {} };
  assert.deepEqual(usersArguments(codex, 7, ["codex", "-m", "o3"]), ["--search"]);
});

Deno.test("a Claude Code in its own worktree is started again where it was started before", () => {
  const tree = "/src/shop/.claude/worktrees/fix";
  const starts = ["/src/shop/web", tree, "/src/shopping", undefined].map((pwd) => folderBeforeWorktree(tree, pwd));
  assert.deepEqual(starts, ["/src/shop/web", tree, "/src/shop", "/src/shop"]);
  assert.equal(folderBeforeWorktree("/src/shop", "/src"), undefined);
});

Deno.test("an account's variables are compared by their hashes, and a new one counts too", async () => {
  const saved = await accountsOf({ A_KEY: "work-key", A_URL: "gateway", OTHER: "1" }, ["A_*"]);
  assert.doesNotMatch(JSON.stringify(saved), /work-key|gateway|OTHER/);
  assert.notDeepEqual(saved.hashes, (await accountsOf({ A_KEY: "work-key", A_URL: "gateway" }, ["A_*"])).hashes);
  const now = { A_KEY: "own-key", A_URL: "gateway", A_TOKEN: "t", A_EMPTY: "", OTHER: "2" };
  assert.deepEqual(await changedVariables(saved, now, ["A_*"]), ["A_KEY", "A_TOKEN"]);
  assert.deepEqual(await changedVariables(saved, {}, []), ["A_KEY", "A_URL"]);
  assert.deepEqual(await sameVariables(saved, now), { A_URL: "gateway" });
});

Deno.test("the mode and the model are the last that the user chose in this run of the agent", async () => {
  await using box = new Sandbox();
  const chosen = (kind, saved, flags, ...lines) => {
    const text = lines.map((line) => JSON.stringify({ timestamp: "2026-01-16T09:35:00Z", ...line }) + "\n").join("");
    const agent = { origin: { seen: 1000 }, ...saved };
    return withLastChoices(agentOf(kind).entry, agent, flags, box.write("transcript", text)).flat().join(" ");
  };
  const started = [["--dangerously-skip-permissions"], ["--model", "opus"]];
  const answer = { type: "assistant", message: { model: "claude-haiku" } };
  const command = { message: { content: "<command-name>/model</command-name>\n<command-args>sonnet</command-args>" } };
  assert.equal(chosen("claude", { mode: "bypassPermissions" }, started), "--dangerously-skip-permissions --model opus");
  assert.equal(
    chosen("claude", { mode: "plan" }, started, answer),
    "--allow-dangerously-skip-permissions --permission-mode plan",
  );
  assert.equal(
    chosen("claude", {}, [["--permission-mode", "auto"]], { permissionMode: "default" }, answer, command),
    "--permission-mode default --model sonnet",
  );
  const turn = (type) => ({
    type: "turn_context",
    payload: { model: "o4", approval_policy: "on-request", sandbox_policy: { type } },
  });
  assert.equal(
    chosen("codex", {}, [["--yolo"], ["-m", "o3"]], turn("read-only")),
    "-c approval_policy=on-request -c sandbox_mode=read-only -m o4",
  );
  const earlier = { ...turn("danger-full-access"), timestamp: "1970-01-01T00:00:00Z" };
  assert.equal(chosen("codex", {}, [["-s", "read-only"]], earlier), "-s read-only");
});

/** A saver on a clock of the test's. Tab 0 has panes 0 and 1 side by side, and tab 1 has pane 2. */
function startSaver(box, run = "00000000-1000") {
  let time = 0;
  const saver = new Saver({ path: `${rootOf(box)}/${run}` }, box.plain, () => time);
  const children = [];
  const agent = (pane, title) => {
    const child = box.spawn(["sleep", "60"], { stdout: "null", stderr: "null" });
    children.push(child);
    const record = { pane: `%${pane}`, pid: child.pid, argv: "", tty: "", kind: "codex", title, status: "idle" };
    return { ...record, directory: box.home, sessionId: `id-${title}`, end: () => (child.kill(), child.status) };
  };
  const windowOf = (id, ids) => {
    const cells = ids.map((pane) => ({ width: 10, height: 5, pane }));
    const layout = cells[1] ? { width: 21, height: 5, axis: "width", children: cells } : cells[0];
    const panes = ids.map((id) => ({ id, options: {} }));
    return { id, index: id, tabTitle: "", zoomed: false, active: ids[0], layout, panes };
  };
  /** Gives the saved panes after a look at some time: each agent's title, or "shell". */
  const lookAt = async (now, open, records) => {
    time = now;
    const tabs = [[0, 1], [2]].map((ids) => ids.filter((id) => open.includes(id)));
    const windows = tabs.flatMap((ids, id) => ids.length > 0 ? windowOf(id, ids) : []);
    const state = { sessions: [{ id: 0, name: "wezterm", workspace: "default", windows }] };
    const look = { state, rows: new Map(open.map((id) => [id, { cwd: "file:///tmp" }])) };
    await saver.update({ agents: records, look, kinds: AGENTS, config: { restore: { enabled: true } } });
    const saved = new WorkspaceFolder(rootOf(box)).read(run);
    return saved && panesIn(saved).map(({ agent }) => agent?.title ?? "shell").join(" ");
  };
  return { saver, agent, lookAt };
}

Deno.test("each loss is saved only once WezTerm has outlived it, whatever ends first", async () => {
  await using box = new Sandbox();
  const { saver, agent, lookAt } = startSaver(box);
  const [shop, blog] = [agent(0, "shop"), agent(2, "blog")];
  assert.equal(await lookAt(0, [0, 1, 2], [shop, blog]), "shop shell blog");
  assert.equal(await lookAt(1000, [0, 2], [shop, blog]), "shop shell blog");
  await shop.end();
  assert.equal(await lookAt(GRACE, [0, 2], [blog]), "shop shell blog");
  assert.equal(await lookAt(GRACE + 1000, [], []), "shop blog");
  assert.equal(await lookAt(2 * GRACE, [], []), "blog");
  assert.equal(saver.hasWorkLeft, true);
  assert.equal(await lookAt(2 * GRACE + 1000, [], []), undefined);
  assert.equal(saver.hasWorkLeft, false);
  assert.ok(GRACE <= 8000, "a look on either side of it still fits in ten seconds");
});

Deno.test("a stopped agent stays saved, and one behind ssh never is", async () => {
  await using box = new Sandbox();
  const { agent, lookAt } = startSaver(box);
  await lookAt(0, [0, 2], [agent(0, "shop"), { ...agent(2, "far"), isHinted: true }]);
  await lookAt(1000, [0, 2], []);
  assert.equal(await lookAt(60_000, [0, 2], []), "shop");
});

Deno.test("the last five to end are kept, a damaged one stays, and a run without agents takes no place", async () => {
  await using box = new Sandbox();
  const folder = new WorkspaceFolder(rootOf(box));
  const damaged = ".local/state/wezterm-tmux-shim/workspaces/00000000-1.json";
  box.write(damaged, '{"version":1,');
  for (let run = 2; run <= 8; run++) {
    const { agent, lookAt } = startSaver(box, `00000000-${run}`);
    await lookAt(0, [0], run === 8 ? [] : [agent(0, `run${run}`)]);
    folder.edit(`00000000-${run}`, (workspace) => workspace.ended = 10 - run);
  }
  await folder.prune();
  const names = (await folder.runs()).map(({ contents }) =>
    contents instanceof Failure ? "damaged" : agentsIn(contents)[0].title
  );
  assert.deepEqual(names, ["damaged", "run2", "run3", "run4", "run5", "run7"]);
  folder.edit("00000000-1", () => assert.fail("a damaged file was edited"));
  assert.equal(box.read(damaged), '{"version":1,');
  assert.equal(Deno.statSync(`${folder.path}/00000000-7.json`).mode & 0o777, 0o600);
  assert.equal(Deno.statSync(folder.path).mode & 0o777, 0o700);
});

Deno.test("an agent that is resumed in a later run, and quit there, is no longer offered", async () => {
  await using box = new Sandbox();
  const first = startSaver(box);
  await first.lookAt(0, [0, 2], [first.agent(0, "shop"), first.agent(2, "blog")]);
  assert.equal(await restoreOffer(box.plain), "claude-wez restore brings back the 2 agents of your last WezTerm.");
  const { agent, lookAt } = startSaver(box, "00000000-2000");
  const shop = agent(0, "shop");
  await lookAt(0, [0], [shop]);
  await shop.end();
  await lookAt(1000, [0], []);
  await lookAt(1000 + GRACE, [0], []);
  assert.equal(await restoreOffer(box.plain), "claude-wez restore brings back the agent of your last WezTerm.");
  const ended = await new WorkspaceFolder(rootOf(box)).endedAgents();
  assert.deepEqual(ended.map(({ contents }) => agentsIn(contents)[0].title), ["shop"]);
});

Deno.test("the last twenty agents to end are kept, each conversation once", async () => {
  await using box = new Sandbox();
  const folder = new WorkspaceFolder(rootOf(box));
  const ids = [...Array(22).keys(), 21];
  for (const [time, id] of ids.entries()) {
    const agent = { kind: "codex", title: `${id}`, sessionId: `id-${id}`, flags: [], droppedFlags: [] };
    await folder.keepEnded({ directory: "/", agent }, time);
  }
  const titles = (await folder.endedAgents()).map(({ contents }) => Number(agentsIn(contents)[0].title));
  assert.deepEqual(titles, ids.slice(2, 22).reverse());
});

/** What would become of the panes of one tab. A pane that opens has a star. */
function outcomesOf(box, panes, { present = {}, chosen } = {}) {
  const fill = (agent) => agent && { kind: "codex", title: "shop", flags: [], droppedFlags: [], origin: {}, ...agent };
  const tab = { panes: panes.map((pane) => ({ directory: box.home, ...pane, agent: fill(pane.agent) })) };
  const [{ steps }] = plan({ windows: [{ tabs: [tab] }] }, {
    client: { env: { HOME: box.home }, cwd: box.home },
    kinds: AGENTS,
    name: "00000000-1000",
    chosen,
    present: { run: "now", runs: ["now"], panes: ["%4"], agentPanes: [], sessions: new Map(), ...present },
  });
  return steps.map(({ outcome: { is, ticket, reason, where }, opens }) => {
    const detail = (is !== "teammate" && ticket?.hold) || (ticket?.args ?? reason ?? where ?? []);
    return [is + (opens ? "*" : ""), detail].flat().join(" ").replaceAll(box.home, "~");
  });
}

function installAgents(box) {
  box.write(`.codex/sessions/2026/01/16/rollout-2026-01-16T09-35-00-${ID}.jsonl`, "");
}

Deno.test("an agent that can't be repeated is held, unless its wrapper has named itself", async () => {
  await using box = new Sandbox();
  const outcomes = outcomesOf(box, [
    { agent: { origin: undefined } },
    { agent: { origin: { isUnreadable: true } } },
    { agent: { origin: { isConfined: true } } },
    { agent: { origin: { wrapper: "npx" } } },
    { agent: { origin: { resumeWith: "/jail" }, droppedFlags: ["-c"] } },
    { agent: { origin: { resumeWith: "/jail", wrapper: "jail", isConfined: true } } },
  ]);
  const reasons = [/didn't note its limits/, /couldn't be read/, /was confined/, /under npx/, /with -c,/, /\* resume$/];
  reasons.forEach((reason, at) => assert.match(outcomes[at], reason));
});

Deno.test("a session that Claude Code's daemon is running is attached to, and one that it has dropped is resumed", async () => {
  await using box = new Sandbox();
  box.write(`.claude/projects/-shop/${ID}.jsonl`, "");
  const panes = [{ agent: { kind: "claude", sessionId: ID, job: "0b1f6c1e" } }];
  assert.deepEqual(outcomesOf(box, panes), [`resumed* --resume ${ID}`]);
  box.write(`.claude/sessions/${Deno.pid}.json`, JSON.stringify({ status: "idle", sessionId: ID, jobId: "0b1f6c1e" }));
  assert.deepEqual(outcomesOf(box, panes), ["resumed* attach 0b1f6c1e"]);
});

Deno.test("a conversation is resumed by its id, and an unknown id is never guessed", async () => {
  await using box = new Sandbox();
  installAgents(box);
  box.write(`work/projects/-shop/other-id-1.jsonl`, "");
  assert.deepEqual(
    outcomesOf(box, [
      { agent: { sessionId: ID, flags: [["-m", "o3"], ["delete everything"]] } },
      { agent: { sessionId: ID } },
      { agent: {} },
      { agent: { kind: "claude", sessionId: "other-id-1", home: `${box.home}/work` } },
      { agent: { kind: "claude", sessionId: "other-id-2", isEmpty: true } },
      { agent: { kind: "gemini" } },
      { agent: { kind: "aider" } },
      {},
    ]),
    [
      `resumed* resume ${ID} -m o3`,
      "open another tab or pane",
      "picker* resume",
      "resumed* --resume other-id-1",
      "fresh*",
      "lost* its session is unknown, and Gemini CLI has no picker to open",
      "lost* Aider can't resume by id",
      "shell*",
    ],
  );
});

Deno.test("what has gone is named, and the rest comes back", async () => {
  await using box = new Sandbox();
  installAgents(box);
  const outcomes = outcomesOf(box, [
    { directory: `${box.home}/gone`, agent: { sessionId: ID } },
    { agent: { kind: "claude", sessionId: ID } },
    { agent: { kind: "helper" } },
    { agent: { sessionId: ID } },
  ]);
  assert.deepEqual(outcomes.map((text) => text.split(";")[0]), [
    "lost its folder has gone: ~/gone",
    `lost* the transcript of ${ID} has gone from ~/.claude`,
    "lost* agents.toml no longer has helper",
    `resumed* resume ${ID}`,
  ]);
});

Deno.test("nothing is opened twice, and an agent that was quit comes back only when asked for", async () => {
  await using box = new Sandbox();
  installAgents(box);
  const restored = (hasAgent, run = "now") => ({ run, pane: "%4", hasAgent });
  const known = { agent: { sessionId: ID } };
  const present = { sessions: new Map([[ID, "%9"]]) };
  assert.deepEqual(outcomesOf(box, [known, {}], { present }), ["open %9", "shell"]);
  assert.deepEqual(outcomesOf(box, [{ agent: {}, restored: restored(true) }], { present: { agentPanes: ["%4"] } }), [
    "open %4",
  ]);
  assert.deepEqual(
    outcomesOf(box, [{ agent: {}, restored: restored(true) }]),
    ["picker* resume"],
    "it has only a shell",
  );
  const elsewhere = { agent: {}, restored: { ...restored(true, "other"), pid: Deno.pid } };
  assert.deepEqual(outcomesOf(box, [elsewhere], { present: { runs: ["other"] } }), [`open process ${Deno.pid}`]);
  assert.deepEqual(outcomesOf(box, [{ agent: {}, restored: restored(true, "earlier") }]), ["picker* resume"]);
  // Its program was missing at the first try.
  assert.deepEqual(outcomesOf(box, [{ ...known, restored: restored(false) }, { restored: restored(false) }]), [
    `resumed* resume ${ID}`,
    "shell",
  ]);
  const quit = [{ agent: { isQuit: true } }, {}];
  assert.deepEqual(outcomesOf(box, quit), ["unwanted", "shell"]);
  assert.deepEqual(outcomesOf(box, quit, { chosen: "all" }), ["picker* resume", "shell*"]);
});

Deno.test("a teammate gets no pane, but the command for its own transcript", async () => {
  await using box = new Sandbox();
  installAgents(box);
  const said = (agentName, teamName) => `{"type":"mode"}\n${JSON.stringify({ agentName, teamName })}\n`;
  box.write(`.claude/projects/${box.home.replace(/\W/g, "-")}/id-1.jsonl`, said("tester", "ours"));
  box.write(`.claude/projects/${box.home.replace(/\W/g, "-")}/id-2.jsonl`, said("tester", "theirs"));
  const mate = (name) => ({ agent: { kind: "claude", teammate: { name, team: "ours" } } });
  assert.deepEqual(outcomesOf(box, [mate("tester"), mate("writer")]), ["teammate --resume id-1", "teammate"]);
});

// The program wrote that file, with real Claude Code and Codex. Only the path of the home folder was changed afterwards.
Deno.test("a workspace that release 0.2.0 saved opens whole", () => {
  const folder = new WorkspaceFolder(`${ROOT}/tests/released`);
  const workspace = folder.read("0eb544c7-1798517754497");
  const described = ({ directory, agent }) => [directory, agent?.title, agent?.sessionId?.slice(0, 13)];
  assert.deepEqual(panesIn(workspace).map(described), [
    ["/home/me/shop", "shop", "b6285129-8086"],
    ["/home/me/shop", "shop/tester", undefined],
    ["/home/me/shop/.claude/worktrees/fix", "fix", "7c368ad7-423d"],
    ["/home/me/blog", "blog:4", "01a2c003-61f3"],
    ["/home/me/blog", "blog:5", "01a2c003-f999"],
    ["/home/me/shop", undefined, undefined],
  ]);
  const [lead, inWorktree] = agentsIn(workspace);
  assert.deepEqual([lead.flags, inWorktree.startedIn], [[["--model", "opus"]], "/home/me/shop"]);
  assert.equal(lead.origin, undefined, "so its agents are held");
  assert.deepEqual(layoutOf(workspace.windows[1].tabs[0]).children.map(({ width }) => width), [89, 60]);
});
