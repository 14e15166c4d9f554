// The terminal that the server works on. It is looked for at each use, since WezTerm may start or restart at any time.
import type { Backend, Client } from "../client/client.ts";
import { connect, findTmux } from "../client/connect.ts";
import { TmuxClient } from "../client/on-tmux.ts";
import { ancestralPane, listPanes, type PaneInfo } from "../client/panes.ts";
import { limitGarbage } from "./memory.ts";

export class Terminal {
  #backend?: Backend;
  #tmux?: string;

  constructor(backend?: Backend) {
    this.#backend = backend;
  }

  /** tmux's server ends with its last session, so a new session may have to start it. Says whether it did. */
  async startTmux(sessionName: string): Promise<boolean> {
    const program = this.#backend === "tmux" ? this.#tmux ?? findTmux() : undefined;
    if (program === undefined || await this.client().then(() => true, () => false)) return false;
    await TmuxClient.start(program, sessionName);
    return true;
  }

  /** Once it has found a WezTerm it never turns to tmux, or the reverse: the client's ids would mean other panes. */
  async client(): Promise<Client> {
    limitGarbage();
    const client = await connect(this.#backend);
    this.#backend = client.address.backend;
    if (client.address.backend === "tmux") this.#tmux = client.address.program;
    return client;
  }
}

/** The panes that the server's own client may be in, by the process table and by the environment. */
export async function clientPanes(client: Client): Promise<PaneInfo[]> {
  const panes = await listPanes(client);
  const [ancestral, named] = [ancestralPane(panes), await client.namedPane()];
  return panes.filter((pane) => pane === ancestral || pane.id === named);
}
