// The terminal that the server works on. It is looked for at each use, since WezTerm may start or restart at any time.
import type { Backend, Client } from "../client/client.ts";
import { connect } from "../client/connect.ts";
import { ancestralPane, listPanes, type PaneInfo } from "../client/panes.ts";
import { limitGarbage } from "./memory.ts";

export class Terminal {
  #backend?: Backend;

  constructor(backend?: Backend) {
    this.#backend = backend;
  }

  /** Once it has found a WezTerm it never turns to tmux, or the reverse: the client's ids would mean other panes. */
  async client(): Promise<Client> {
    limitGarbage();
    const client = await connect(this.#backend);
    this.#backend = client.address.backend;
    return client;
  }
}

/** The panes that the server's own client may be in, by the process table and by the environment. */
export async function clientPanes(client: Client): Promise<PaneInfo[]> {
  const panes = await listPanes(client);
  const [ancestral, named] = [ancestralPane(panes), await client.namedPane()];
  return panes.filter((pane) => pane === ancestral || pane.id === named);
}
