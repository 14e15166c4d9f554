// The relay's log: a folder for each request, holding it and its replies. A message is a record and a file of its text.
import type { Address } from "../connection/connection.ts";
import { homeStateFolder, homeStateRoot } from "../connection/turns.ts";
import type { Environment } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { namesIn, remove, stat } from "../os/paths.ts";
import { strftime } from "../os/text.ts";
import { Document } from "../store/document.ts";
import { writeAtomically } from "../store/files.ts";
import { tryLock } from "../store/lock.ts";
import type { Entry } from "../agents/entry.ts";

const LOG_VERSION = 1;
const ID = /^\d{8}-\d{6}-[0-9a-f]{4}$/;
export const KEPT_DAYS = 30;
export const MAX_MESSAGE: number = 16 * 2 ** 20;

export interface Party {
  name: string;
  pane?: string;
  title?: string;
}

/** A change to this type, other than a new optional field, is a new format version. */
interface Stored {
  version: number;
  id: string;
  kind: "request" | "response";
  time: string;
  from: Party;
  to: Party;
  /** "stored" until it has been typed, or taken by a sender that waits. */
  status: "stored" | "delivered" | "failed";
  reason?: string;
  /** In a request, the way back: a replier's own environment says nothing about the sender. */
  route?: {
    address: Address;
    sender?: Entry;
    process?: { pid: number; directory?: string };
    /** The receiver's pid, if its answer can be read from its transcript. */
    receiver?: number;
  };
  /** A request that is typed as it is, with no header. */
  isPlain?: boolean;
}

export interface Message extends Stored {
  bodyPath: string;
}

type Draft = Pick<Stored, "from" | "to" | "route" | "isPlain">;

export function logFolder(env: Environment): string {
  return `${homeStateRoot(env)}/relay`;
}

function recordOf(bodyPath: string): Document<Stored> {
  const isValid = ({ id, time, from, to }: Stored): boolean =>
    [id, time, from.name, to.name].every((field) => typeof field === "string");
  return new Document(bodyPath.replace(/\.txt$/, ".json"), LOG_VERSION, isValid);
}

function store(env: Environment, id: string, kind: Stored["kind"], name: string, draft: Draft, body: string): Message {
  const bodyPath = `${homeStateFolder(env, "relay")}/${id}/${name}.txt`;
  writeAtomically(bodyPath, body);
  const stored: Stored = { version: LOG_VERSION, id, kind, time: new Date().toISOString(), ...draft, status: "stored" };
  recordOf(bodyPath).write(stored);
  return { ...stored, bodyPath };
}

function randomHex(): string {
  return crypto.randomUUID().slice(0, 4);
}

export function storeRequest(env: Environment, draft: Draft, body: string): Message {
  const folder = homeStateFolder(env, "relay");
  requestIds(env);
  while (true) {
    const id = `${strftime("%Y%m%d-%H%M%S", Math.floor(Date.now() / 1000))}-${randomHex()}`;
    try {
      Deno.mkdirSync(`${folder}/${id}`, { mode: 0o700 });
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) continue;
      throw new Failure(`can't write in ${folder}: ${systemReason(error)}`);
    }
    return store(env, id, "request", "request", draft, body);
  }
}

export function storeReply(env: Environment, request: Message, body: string): Message {
  const name = `response-${Date.now()}-${randomHex()}`;
  return store(env, request.id, "response", name, { from: request.to, to: request.from }, body);
}

export function markMessage(message: Message, status: Stored["status"], reason?: string): void {
  const { bodyPath, ...stored } = Object.assign(message, { status, reason });
  recordOf(bodyPath).write(stored);
}

/** Deletes a request and its replies if their time is up, and says whether they are still there. */
function isKept(env: Environment, id: string): boolean {
  const folder = `${logFolder(env)}/${id}`;
  const isKept = Date.now() - (stat(folder)?.mtime?.getTime() ?? 0) <= KEPT_DAYS * 86_400_000;
  if (!isKept) remove(folder);
  return isKept;
}

/** Oldest first. Those whose time is up are deleted. */
export function requestIds(env: Environment): string[] {
  return namesIn(logFolder(env)).filter((name) => ID.test(name) && isKept(env, name)).sort();
}

/** The request, and then its replies in order. */
export function readThread(env: Environment, id: string): [Message, ...Message[]] {
  const folder = `${logFolder(env)}/${id}`;
  const names = ID.test(id) && isKept(env, id) ? namesIn(folder).filter((name) => name.endsWith(".json")).sort() : [];
  const [request, ...replies] = names.flatMap((name) => {
    const bodyPath = `${folder}/${name.replace(/json$/, "txt")}`;
    const stored = recordOf(bodyPath).read();
    return stored ? [{ ...stored, bodyPath }] : [];
  });
  if (request?.kind === "request") return [request, ...replies];
  throw new Failure(
    `no message has the id ${JSON.stringify(id)}; claude-wez relay log lists those of the last ${KEPT_DAYS} days`,
  );
}

export function bodyOf({ bodyPath }: Message): string {
  try {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(bodyPath));
  } catch (error) {
    throw new Failure(`can't read ${bodyPath}: ${systemReason(error)}`);
  }
}

/** A sender holds this while it waits for a reply. The system frees it if the sender is killed. */
export function tryWaitLock(env: Environment, id: string): Disposable | undefined {
  return tryLock(`${logFolder(env)}/${id}/waiting`);
}
