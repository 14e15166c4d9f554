// The keys that can be bound: those that can be typed, and the mouse's events.
import { once } from "../../os/once.ts";
import { formatKey, parseKey } from "./keys.ts";

const BUTTONS = [1, 2, 3, 6, 7, 8, 9, 10, 11];
const MOUSE_PLACES = [
  ...["Pane", "Status", "StatusLeft", "StatusRight", "StatusDefault"],
  ...["ScrollbarUp", "ScrollbarSlider", "ScrollbarDown", "Border"],
];
const USER_KEYS = 1000;
const SPECIAL_KEYS =
  "BSpace F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 IC DC Home End NPage PPage BTab Up Down Left Right " +
  "KP/ KP* KP- KP7 KP8 KP9 KP+ KP4 KP5 KP6 KP1 KP2 KP3 KPEnter KP0 KP.";
const CODES: Record<string, number> = { Tab: 9, Enter: 13, Escape: 27, " ": 32, Space: 32 };

export interface BindableKey {
  /** As tmux spells it. */
  name: string;
  /** tmux lists bindings in this order. */
  rank: number;
  isMouse: boolean;
}

const mouseKeys = once((): string[] => {
  const withButtons = (event: string): string[] => BUTTONS.map((button) => event + button);
  const events = [
    ...["MouseDown", "MouseUp", "MouseDrag", "MouseDragEnd"].flatMap(withButtons),
    ...["WheelUp", "WheelDown"],
    ...["SecondClick", "DoubleClick", "TripleClick"].flatMap(withButtons),
  ];
  return events.flatMap((event) => MOUSE_PLACES.map((place) => event + place));
});

/** The keys that aren't characters, in tmux's order. */
const namedKeys = once((): string[] => [
  "Any",
  ...mouseKeys(),
  ...SPECIAL_KEYS.split(" "),
  ...Array.from({ length: USER_KEYS }, (_, i) => `User${i}`),
]);

/** ASCII comes first, then the named keys, then every other character. */
function rankOf(name: string): number {
  const named = namedKeys().indexOf(name);
  if (named >= 0) return 0x80 + named;
  const code = CODES[name] ?? name.codePointAt(0)!;
  return code < 0x80 ? code : 0x10000 + code;
}

export function parseBindable(text: string): BindableKey | undefined {
  const [, modifiers, rest] = text.match(/^((?:[cms]-)*)(.*)$/is)!;
  const named = namedKeys().find((each) => each.toLowerCase() === rest.toLowerCase());
  const key = parseKey(named ? `${modifiers}x` : text);
  if (!key) return undefined;
  const name = named ?? key.name;
  const held = Number(key.meta) + 2 * Number(key.control) + 4 * Number(key.shift);
  return {
    name: formatKey({ ...key, name }),
    rank: held * 2 ** 24 + rankOf(name),
    isMouse: mouseKeys().includes(name),
  };
}
