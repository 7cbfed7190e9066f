// All that a reviewer can do, whether by key or by button.

import { download, get, send } from "../api.js";
import { ask, pick, report, toast } from "../dialogs.js";
import { counted, spoken } from "../dom.js";
import { startDrawing } from "./drawing.js";
import { showKeys } from "./keys.js";
import { startSplitting } from "./text.js";

const FORMATS = {
  markdown: "Markdown", json: "JSON", html: "HTML", text: "Plain text", xml: "XML", chunks: "Chunks for retrieval",
  csv: "Tables as CSV", pdf: "PDF with bookmarks",
  page: "PAGE XML", coco: "COCO", fintoc: "FinTOC", docling: "Docling", parquet: "Parquet",
};

export function commandsFor(session, side, pages, hurry) {
  const guarded = (commands, mayRun) =>
    Object.entries(commands).map(([name, run]) => [name, (value) => mayRun() && Promise.resolve(run(value)).catch(report)]);
  return Object.fromEntries([
    ...guarded({ ...moving(session), ...correcting(session, side, pages) }, () => session.current),
    ...guarded(onDocument(session, side, pages, hurry), () => true),
  ]);
}

const alikeOf = async (session, id) => (await get(`${session.path}/blocks/${id}`)).alike;

function moving(session) {
  const move = (step, passes, extend) => session.select(session.neighbour(step, passes)?.id, { extend });
  const isContent = (block) => !session.isFurniture(block);
  const isHeading = (block) => block.role === "heading";
  return {
    next: () => move(1),
    previous: () => move(-1),
    extendDown: () => move(1, isContent, true),
    extendUp: () => move(-1, isContent, true),
    nextHeading: () => move(1, isHeading),
    previousHeading: () => move(-1, isHeading),
    selectOne: () => session.select(session.current, { from: "pages" }),
    selectAlike: async () => session.selectAll(await alikeOf(session, session.current)),
  };
}

function correcting(session, side, pages) {
  const current = () => session.block(session.current);
  let labelsElsewhere = [];
  get("documents", session.signal).then((all) => (labelsElsewhere = all.flatMap((one) => one.labels)), report);

  // One without a name moves the block in the tree, and is remembered by the level that it leads to.
  async function correct(edit, name) {
    const [blocks, { recent, current: id }] = [session.chosen(), session];
    if (!(await session.edit({ ...edit, blocks }))) return;
    if (blocks.length > 1) return toast(`${name ?? "Level changed"}: ${counted(blocks.length, "block")}`);
    const level = session.levels.get(id);
    const made = name ? { edit, name } : { edit: { type: "level", level }, name: `Level ${level}` };
    const replaced = recent.findIndex((other) => other.edit.type === made.edit.type && edit.type !== "labels");
    recent.splice(replaced < 0 ? recent.length : replaced, 1, made);
    session.tell("details");
  }
  const setRole = (role) => correct({ type: "role", role }, spoken(role));
  const removeLabel = (label) => correct({ type: "labels", remove: [label] }, `No “${label}”`);

  return {
    heading: () => setRole("heading"),
    paragraph: () => setRole("paragraph"),
    listItem: () => setRole("list_item"),
    code: () => setRole("code"),
    level: (level) => correct({ type: "level", level }),
    indent: () => correct({ type: "indent", by: 1 }),
    outdent: () => correct({ type: "indent", by: -1 }),
    split: () => startSplitting(session),
    redraw: () => startDrawing(session, pages, current()),
    removeLabel,
    async role() {
      const choice = (value) => ({ value, role: value, text: spoken(value), checked: value === current().role });
      const role = await pick("Role", session.about.roles.map(choice));
      if (role) setRole(role);
    },
    async zone() {
      const choice = (value) => ({ value, text: spoken(value ?? "no zone"), checked: value === current().zone });
      const zone = await pick("Zone", [...session.about.zones, null].map(choice));
      if (zone !== undefined) correct({ type: "zone", zone }, choice(zone).text);
    },
    async label() {
      const known = [...new Set([...session.blocks.flatMap((block) => block.labels), ...labelsElsewhere])].sort();
      const allHave = (label) => session.chosen().every((id) => session.block(id).labels.includes(label));
      const choices = known.map((value) => ({ value, text: value, checked: allHave(value) }));
      const label = await pick("Label", choices, (value) => ({ value, text: value, hint: "new label" }));
      if (label && allHave(label)) removeLabel(label);
      else if (label) correct({ type: "labels", add: [label] }, `“${label}”`);
    },
    confirm() {
      correct({ type: "confirm" }, "Confirmed");
      if (side.tab === "queue") side.nextDoubt();
    },
    async applyToAlike() {
      const [{ id, role }, { recent }] = [current(), session];
      await session.idle();
      const edits = recent.length ? [...recent] : [{ edit: { type: "role", role }, name: spoken(role) }];
      const blocks = await alikeOf(session, id);
      for (const { edit } of edits) if (!(await session.edit({ ...edit, blocks }))) return;
      toast(`${edits.map(({ name }) => name).join(", ")}: ${counted(blocks.length, "block")}`);
    },
    async merge() {
      const next = session.neighbour(1, (block) => session.isFurniture(block) === session.isFurniture(current()));
      const blocks = session.selected.size > 1 || !next ? session.chosen() : [session.current, next.id];
      if (await session.edit({ type: "merge", blocks })) toast(`Merged ${counted(blocks.length, "block")}`);
    },
  };
}

function onDocument(session, side, pages, hurry) {
  return {
    nextDoubt: () => side.nextDoubt(),
    nextFinding: () => side.nextFinding(),
    search: () => side.search.select(),
    goBack: () => session.goBack(),
    zoomIn: () => pages.zoomBy(1),
    zoomOut: () => pages.zoomBy(-1),
    drawNew: () => startDrawing(session, pages, null),
    undo: async () => (await session.turn("undo")) && toast("Undone"),
    redo: async () => (await session.turn("redo")) && toast("Redone"),
    help: showKeys,
    parseAgain: () => send("POST", `${session.path}/parse`).then(hurry),
    async goToPage() {
      const number = Number(await ask("Go to a page", `From 1 to ${session.pages.length}.`, "number"));
      if (session.pages[number - 1]) pages.goTo(number);
    },
    async reviewed() {
      const summary = await session.toggleReviewed();
      if (summary?.reviewed) toast("Reviewed. Training will learn from it, and no model will change it.");
    },
    async export() {
      const choice = ([value, extension]) => ({ value, text: FORMATS[value] ?? value, hint: `.${extension}` });
      const to = await pick("Export", Object.entries(session.about.formats).map(choice));
      if (!to) return;
      toast("Preparing the file…");
      await session.idle();
      await download(`${session.path}/export?to=${to}`);
    },
  };
}
