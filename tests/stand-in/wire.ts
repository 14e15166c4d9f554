// One line of JSON each way.

export async function send(connection, value) {
  let bytes = new TextEncoder().encode(JSON.stringify(value) + "\n");
  try {
    while (bytes.length > 0) bytes = bytes.subarray(await connection.write(bytes));
  } catch { /* The other end was killed. */ }
}

/** Undefined if the other end goes first. */
export async function receive(connection) {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(1 << 16);
  for (let text = "", count; (count = await connection.read(buffer).catch(() => null)) !== null;) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
    if (text.endsWith("\n")) return JSON.parse(text);
  }
}
