// The terminal that the server works on. It is looked for at each use, since WezTerm may start or restart at any time.
import { connect, findTmux } from "../connection/connect.ts";
import type { Backend, Connection } from "../connection/connection.ts";
import { TmuxConnection } from "../connection/on-tmux.ts";
import { ancestralPane, listPanes, type PaneInfo } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { limitGarbage } from "./memory.ts";

export class Terminal {
  #backend?: Backend;
  #tmux?: string;

  constructor(readonly client: Client, backend?: Backend) {
    this.#backend = backend;
  }

  /** tmux's server ends with its last session, so a new session may have to start it. Says whether it did. */
  async startTmux(sessionName: string): Promise<boolean> {
    const program = this.#backend === "tmux" ? this.#tmux ?? findTmux(this.client.env) : undefined;
    if (program === undefined || await this.connection().then(() => true, () => false)) return false;
    await TmuxConnection.start(this.client, program, sessionName);
    return true;
  }

  /** Once it has found a WezTerm it never turns to tmux, or the reverse: the client's ids would mean other panes. */
  async connection(): Promise<Connection> {
    limitGarbage();
    const connection = await connect(this.client, this.#backend);
    this.#backend = connection.address.backend;
    if (connection.address.backend === "tmux") this.#tmux = connection.address.program;
    return connection;
  }
}

/** The panes that the server's own client may be in, by the process table and by the environment. */
export async function clientPanes(connection: Connection): Promise<PaneInfo[]> {
  const panes = await listPanes(connection);
  const [ancestral, named] = [ancestralPane(connection, panes), await connection.namedPane()];
  return panes.filter((pane) => pane === ancestral || pane.id === named);
}
