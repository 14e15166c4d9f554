/** A value that is made when it is first needed, so that a start that doesn't need it doesn't pay for it. */
export function once<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => value ??= make();
}
