// What an attached terminal's bytes mean.
import { Keyboard } from "../../lib/tmux/terminal/keyboard.ts";
import { assert } from "../support/assert.ts";

const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const wordsFor = ({ kind, bytes = [], report = "" }) =>
  `${kind} ${report}${String.fromCharCode(...bytes)}`.replace(/ $/, "");

/** Each text is one read, with a character for each byte. Null is a pause. */
function inputsOf(reads, prefixes = ["\x02"]) {
  const keyboard = new Keyboard();
  keyboard.prefixes = prefixes.map(bytesOf);
  return reads.flatMap((text) => text === null ? keyboard.flush() : keyboard.read(bytesOf(text))).map(wordsFor);
}

Deno.test("every byte but the prefix passes at once, and as it is", () => {
  const all = String.fromCharCode(...Array(256).keys()).replace("\x02", "");
  for (const text of [all, "\x1b", "\x1b[", "\x1b\x1b[1;5A", "\x1b[2~"]) {
    assert.deepEqual(inputsOf([text]), [`type ${text}`]);
  }
});

Deno.test("a cursor key is named by its letter in either form, and the same bytes in two reads are keys", () => {
  assert.deepEqual(inputsOf(["a\x1bOA\x1b[Hb"]), ["type a", "cursor A", "cursor H", "type b"]);
  assert.deepEqual(inputsOf(["\x1b", "OA"]), ["type \x1b", "type OA"]);
});

Deno.test("half a character waits for its rest, and is passed on if none comes", () => {
  assert.deepEqual(inputsOf(["a\xe6\x97", "\xa5"]), ["type a", "type \xe6\x97\xa5"]);
  assert.deepEqual(inputsOf(["\xe6", null]), ["type \xe6"]);
});

Deno.test("the prefix and d detach, the prefix twice sends it, and another key after it does nothing", () => {
  assert.deepEqual(inputsOf(["ab\x02", "dcd"]), ["type ab", "detach"]);
  assert.deepEqual(inputsOf(["\x02\x02d"]), ["type \x02d"]);
  assert.deepEqual(inputsOf(["\x02\x1bOAa\x02\xe6\x97\xa5b"]), ["type ab"]);
  assert.deepEqual(inputsOf(["\x02d\x1bad"], ["\x01", "\x1ba"]), ["type \x02d", "detach"]);
});

Deno.test("a mouse report is no key, even when it comes in two reads", () => {
  assert.deepEqual(inputsOf(["a\x1b[<64;1", "0;5Mb"]), ["type a", "mouse \x1b[<64;10;5M", "type b"]);
  assert.deepEqual(inputsOf(["\x02\x1b[<0;1;1md"]), ["mouse \x1b[<0;1;1m", "detach"]);
});

Deno.test("a paste is one input however it is cut up, and the prefix in it is text", () => {
  const text = "a\x1b[200~one\r\x02d\xe6\x97\xa5\x1b[2J\x1b[201~b";
  for (let at = 4; at < text.length; at++) {
    const inputs = inputsOf([text.slice(0, at), text.slice(at)]);
    assert.deepEqual(inputs, ["type a", "paste one\r\x02d\xe6\x97\xa5\x1b[2J", "type b"]);
  }
});

Deno.test("a paste that pauses is passed on so far, and its rest is still a paste", () => {
  assert.deepEqual(inputsOf(["\x1b[200~one\r", null, "two\r\x1b[201~"]), ["paste one\r", "paste two\r"]);
  const cut = ["\x1b[200~a\xe6", null, "\x97\xa5\x1b[2", null, "01~b"];
  assert.deepEqual(inputsOf(cut), ["paste a", "paste \xe6\x97\xa5", "type b"]);
});
