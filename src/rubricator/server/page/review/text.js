// A block's text: with its links, or as words to split between. Offsets count code points, as the API's do.

import { toast } from "../dialogs.js";
import { h, kbd } from "../dom.js";

const TITLES = { external: "In another document", unresolved: "Nothing in this document has this number" };
// Scripts without spaces can be split after any character.
const ENDS_WORD = /\s|\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|\p{sc=Thai}/u;

export function linkedText(session, block) {
  const characters = Array.from(block.text);
  const notes = block.note_marks.map(({ start, end, footnote }) => ({ start, end, kind: "internal", target: footnote }));
  const links = [...(session.links?.inBlock.get(block.id) ?? []), ...notes].sort((one, other) => one.start - other.start);
  // The indent of code's first line may lie before the first span.
  const spans = block.spans[0]?.start ? [{ start: 0, end: block.spans[0].start }, ...block.spans] : block.spans;
  const styled = (start, end) => spans.filter((span) => span.start < end && span.end > start).map((span) => {
    const text = characters.slice(Math.max(span.start, start), Math.min(span.end, end)).join("");
    const tags = [span.bold && "b", span.italic && "i", span.superscript && "sup", span.subscript && "sub", span.struck && "del"];
    return tags.filter(Boolean).reduce((inner, tag) => h(tag, {}, inner), text);
  });
  const parts = [];
  let reached = 0;
  for (const { start, end, target, kind } of links) {
    if (start < reached) continue;
    parts.push(styled(reached, start), linkTo(session, target, kind, styled(start, end)));
    reached = end;
  }
  return h(block.role === "code" ? ".text.code" : ".text", { dir: "auto" }, parts, styled(reached, Infinity));
}

export function linkTo(session, id, kind, content) {
  const target = session.block(id);
  if (!target) return h("span", { "data-link": kind, title: TITLES[kind] }, content);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    session.follow(id);
  };
  return h("a", { href: `#/${session.path}/${id}`, "data-link": kind, title: target.text.slice(0, 300), onclick }, content);
}

export function startSplitting(session) {
  const block = session.block(session.current);
  const characters = Array.from(block.text);
  const lineStarts = block.lines.slice(1).map((line) => line.start);
  const opensWord = (offset) => offset && /\S/.test(characters[offset]) && ENDS_WORD.test(characters[offset - 1]);
  const places = [...new Set([...characters.keys()].filter(opensWord).concat(lineStarts))].sort((one, other) => one - other);
  if (!places.length) return toast("A single word cannot be split.");

  const finish = (offset) => {
    session.setMode(null);
    session.edit({ type: "split", block: block.id, offset });
  };
  function onkey(key) {
    const stops = key === "↑" || key === "↓" ? lineStarts : places;
    if (key === "Enter") finish(mode.offset);
    else if (key === "→" || key === "↓") mode.offset = stops.find((offset) => offset > mode.offset) ?? mode.offset;
    else if (key === "←" || key === "↑") mode.offset = stops.findLast((offset) => offset < mode.offset) ?? mode.offset;
    else return false;
    session.tell("mode");
    return true;
  }
  const word = (offset, index) => h("span",
    { "aria-current": offset === mode.offset && "true", onclick: () => finish(offset) },
    characters.slice(offset, places[index + 1]).join(""));
  const words = () => h(".text.splitting", { dir: "auto" }, characters.slice(0, places[0]).join(""), places.map(word));

  const hint = ["On the right, click the word that starts the second part, or use the ", kbd("arrows"), " and ", kbd("Enter")];
  const mode = { hint, onkey, words, block, offset: places[0] };
  session.setMode(mode);
}
