// The right pane: what the chosen block is, why, and the ways to correct it.

import { counted, h, icon, iconButton, meter, notice, percent, refill, spoken, swatch } from "../dom.js";
import { keyOf, titled } from "./keys.js";
import { linkTo, linkedText } from "./text.js";

const MOST_SOURCES = 8;
const SETTLED = "Settled by a reviewer; parsing and models leave it alone";

export function inspector(session, commands) {
  const element = h("aside.inspector", { "aria-label": "The chosen block" });
  let shown = null;
  const draw = () => {
    const block = session.block(session.current);
    const scrolled = shown === block?.id ? element.querySelector(".text")?.scrollTop : 0;
    shown = block?.id;
    refill(element, block ? describe(session, block, commands) : notice("file", "No blocks", "Nothing was read from these pages."));
    if (scrolled) element.querySelector(".text")?.scrollTo(0, scrolled);
    element.querySelector(".splitting [aria-current]")?.scrollIntoView({ block: "nearest" });
  };
  session.on("blocks selection details links mode", draw);
  draw();
  return element;
}

const section = (title, ...content) => h("section", {}, h("h4", {}, title), ...content);

function describe(session, block, commands) {
  const { details, selected, mode } = session;
  const pages = [...new Set(block.regions.map((region) => region.page))];
  const where = [pages.length > 1 ? `Pages ${pages[0]}–${pages.at(-1)}` : `Page ${pages[0]}`, ...(details?.headings ?? [])];
  const button = (tag, name, ...content) => h(tag, { "data-key": name, title: titled(name), onclick: commands[name] }, content);
  const action = (picture, name) => button("button", name, icon(picture), spoken(name));
  const chooser = (name, ...content) => button("button.chooser", name, content, keyOf(name));
  return [
    h("header", {},
      session.canGoBack() && iconButton("back", titled("goBack"), commands.goBack),
      h(".grow", {},
        h("h2", {}, details?.citation ?? block.number ?? spoken(block.role)),
        h("small", { title: where.join(" › ") }, where.join(" › "))),
      selected.size > 1 && h("span.badge.many", {}, `${selected.size} selected`)),
    mode?.words?.() ?? (block.text ? linkedText(session, block) : h("p.text.none", {}, "It holds no text.")),
    block.latex && section("LaTeX", h(".text.latex", {}, block.latex)),
    properties(session, block, commands, chooser, button("button.quiet", "label", icon("plus"), "Add", keyOf("label"))),
    h(".actions", {}, action("check", "confirm"), action("merge", "merge"), action("split", "split"), action("draw", "redraw")),
    details?.alike.length > 1 && alike(session, block, chooser),
    section("Why", reasons(session, block)),
    sources(session, block),
  ];
}

function properties(session, block, commands, chooser, addLabel) {
  const row = (name, ...content) => [
    h("dt", {}, spoken(name), session.isSettled(block.id, name) && h("span.settled", { title: SETTLED })),
    h("dd", {}, content),
  ];
  const chip = (label) => h("span.chip", {}, label, iconButton("close", `Remove ${label}`, () => commands.removeLabel(label)));
  return h("dl", {},
    row("role", chooser("role", swatch(block.role), h("span.grow", {}, spoken(block.role)))),
    !session.isFurniture(block) && row("level",
      iconButton("minus", titled("outdent"), commands.outdent),
      h("output", { "aria-label": "Level" }, `${session.levels.get(block.id)}`),
      iconButton("plus", titled("indent"), commands.indent)),
    row("zone", chooser("zone", h("span.grow", {}, spoken(block.zone ?? "none")))),
    row("labels", h(".chips", {}, block.labels.map(chip), addLabel)),
    row("confidence", meter(block.confidence, percent(block.confidence))));
}

function reasons(session, block) {
  const reason = (title, text, evidence) => h(".reason", {},
    h("strong", {}, title), h("p", {}, text), evidence && h("ul.evidence", {}, evidence.map((line) => h("li", {}, line))));
  const ofLabel = (label) => {
    const found = session.details?.reasons.find((one) => one.label === label);
    if (found) return reason(label, `The model gives it ${percent(found.score)}, on this evidence:`, found.evidence);
    return reason(label, session.isSettled(block.id, "labels") ? "Given by a reviewer." : "Given by a model.");
  };
  return [block.labels.map(ofLabel), reason(spoken(block.role), whyRole(session, block))];
}

// The parser's networks give no reasons, so this states what they go by: the block's type, its number and its likes.
function whyRole(session, block) {
  if (session.isSettled(block.id, "role")) return "Settled by a reviewer.";
  if (!block.spans.length) return "A picture or drawing stands here.";
  const span = block.spans.reduce((one, other) => (other.end - other.start > one.end - one.start ? other : one));
  const looks = [
    `${span.font} ${Math.round(span.size * 10) / 10} pt`, span.bold && "bold", span.italic && "italic",
    span.underline && "underlined", block.number && `numbered ${block.number}`, block.run_in && "run in",
  ];
  const alike = (session.details?.alike ?? []).map(session.block).filter(Boolean);
  const agreeing = alike.filter(({ role }) => role === block.role).length;
  const company = alike.length > 1 ? ` This role is that of ${agreeing} of the ${alike.length} blocks with this look.` : "";
  return `Set in ${looks.filter(Boolean).join(", ")}.${company}`;
}

function alike({ details, recent }, block, chooser) {
  const what = recent.length ? recent.map(({ name }) => name).join(", ") : spoken(block.role);
  const effect = h("small", {}, `${what} → ${counted(details.alike.length, "block")}`);
  return h(".stacked", {},
    chooser("applyToAlike", h("span.grow", {}, "Apply to all that look like this", effect)),
    chooser("selectAlike", h("span.grow", {}, `Select all ${details.alike.length}`)));
}

function sources(session, block) {
  const found = [...new Set(session.links?.toBlock.get(block.id))].map(session.block).filter(Boolean);
  const item = ({ id, regions, text }) =>
    h("li", {}, linkTo(session, id, "source", [h("small", {}, `p. ${regions[0].page}`), text.slice(0, 120)]));
  const title = `Referred to by ${counted(found.length, "block")}`;
  return found.length > 0 && section(title, h("ul.sources", {}, found.slice(0, MOST_SOURCES).map(item)));
}
