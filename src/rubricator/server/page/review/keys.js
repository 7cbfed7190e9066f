// The keys for each command, and the sheet that lists them.

import { modal } from "../dialogs.js";
import { h, kbd } from "../dom.js";

const GROUPS = {
  Move: {
    next: ["Next block", "j", "↓"],
    previous: ["Previous block", "k", "↑"],
    nextHeading: ["Next heading", "."],
    previousHeading: ["Previous heading", ","],
    nextDoubt: ["Next in the queue", "n"],
    nextFinding: ["Next finding", "f"],
    search: ["Search", "/"],
    goToPage: ["Go to a page", "g"],
    goBack: ["Back from a link", "b"],
    zoomIn: ["Zoom in", "+", "="],
    zoomOut: ["Zoom out", "-"],
  },
  Correct: {
    role: ["Role", "r"],
    heading: ["Make it a heading", "h"],
    paragraph: ["Make it a paragraph", "p"],
    listItem: ["Make it a list item", "i"],
    code: ["Make it code", "o"],
    level: ["Level", "1–9"],
    outdent: ["One level out", "["],
    indent: ["One level in", "]"],
    zone: ["Zone", "z"],
    label: ["Add or remove a label", "l"],
    confirm: ["Confirm as it is", "c"],
    applyToAlike: ["Apply to all that look like this", "A"],
  },
  "Select and reshape": {
    extendDown: ["Add the next block", "J", "Shift ↓"],
    extendUp: ["Add the previous block", "K", "Shift ↑"],
    selectAlike: ["Select all that look like this", "a"],
    selectOne: ["Only the current block", "Esc"],
    merge: ["Merge, or join with the next", "m"],
    split: ["Split", "s"],
    redraw: ["Redraw", "d"],
    drawNew: ["Draw a new block", "D"],
  },
  Document: {
    undo: ["Undo", "u", "Ctrl z"],
    redo: ["Redo", "U", "Ctrl y", "Ctrl Z"],
    reviewed: ["Mark as reviewed, or take that back", "R"],
    export: ["Export", "e"],
    parseAgain: ["Parse again, keeping corrections", "P"],
    help: ["Keys", "?"],
  },
};
const KEYS = Object.assign({}, ...Object.values(GROUPS));
const COMMANDS = new Map(Object.entries(KEYS).flatMap(([name, [, ...keys]]) => keys.map((key) => [key, name])));
const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

export const titled = (command) => `${KEYS[command][0]} (${KEYS[command][1]})`;
export const keyOf = (command) => h("kbd", { "aria-hidden": "true" }, KEYS[command][1]);

function pressed({ key, shiftKey, ctrlKey, altKey, metaKey }) {
  const name = NAMES[key] ?? key;
  // Brackets need AltGr on many keyboards, which Windows reports as Ctrl and Alt.
  if (metaKey || (ctrlKey && !altKey)) return `Ctrl ${shiftKey ? name.toUpperCase() : name}`;
  if (altKey && /^([a-z\d]|Arrow\w+)$/i.test(key)) return `Alt ${name}`;
  return shiftKey && key in NAMES ? `Shift ${name}` : name;
}

export function bindKeys(session, commands) {
  const listen = (handles, capture) => addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.target.closest("input, dialog") || !handles(pressed(event))) return;
    event.preventDefault();
    event.stopPropagation();
  }, { signal: session.signal, capture });

  // A mode has its keys before whatever holds the focus.
  listen((key) => {
    if (!session.mode || key !== "Esc") return session.mode?.onkey(key);
    session.setMode(null);
    return true;
  }, true);
  listen((key) => {
    const command = /^[1-9]$/.test(key) ? "level" : COMMANDS.get(key);
    if (command && !session.mode) commands[command](Number(key));
    return command;
  }, false);
}

export function showKeys() {
  const line = ([text, ...keys]) => h("div", {}, h("span.grow", {}, text), keys.slice(0, 2).map(kbd));
  const group = ([title, keys]) => h("section", {}, h("h4", {}, title), Object.values(keys).map(line));
  modal("Keys", () => h(".keys", { tabindex: -1 }, Object.entries(GROUPS).map(group)), "wide");
}
