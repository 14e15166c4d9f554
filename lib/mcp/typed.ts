// What the server last typed into each pane, so that a wait for new output can pass over the pane's echo of it.

const KEPT_PANES = 100;
const KEPT_CHARACTERS = 4000;

export class Typed {
  /** By pane, with the most recent last. */
  readonly #texts = new Map<string, string>();

  note(pane: string, text: string): void {
    if (text.trim() === "") return;
    this.#texts.delete(pane);
    // A slice would keep the whole text that it came from in memory.
    this.#texts.set(pane, structuredClone(text.slice(0, KEPT_CHARACTERS)));
    const [oldest] = this.#texts.keys();
    if (this.#texts.size > KEPT_PANES) this.#texts.delete(oldest);
  }

  lastIn(pane: string): string {
    return this.#texts.get(pane) ?? "";
  }
}
