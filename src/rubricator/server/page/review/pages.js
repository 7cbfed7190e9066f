// The middle pane. Only the pages in view exist, however long the document is.

import { fill, h, iconButton, swatch } from "../dom.js";
import { titled } from "./keys.js";
import { Pictures } from "./pictures.js";
import { Sheet } from "./sheet.js";

const [GAP, NARROWEST, WIDEST] = [20, 200, 940];
const ZOOMS = [0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];
const LEGEND = {
  title: "Title", heading: "Heading", paragraph: "Text", list_item: "Clause", table: "Insert", code: "Code", signature: "Other",
  page_footer: "Furniture",
};

export class Pages {
  #zoom = ZOOMS.indexOf(1);
  #width = 0;
  #tops = [0];
  #sheets = new Map();
  #stack = h(".stack");
  #place = h("span.place");

  constructor(session) {
    this.session = session;
    this.pictures = new Pictures(session);
    const listeners = { onscroll: () => this.#mount(), onclick: (event) => this.#click(event) };
    this.scroller = h(".scroller", { tabindex: 0, "aria-label": "Pages", ...listeners }, this.#stack);
    const hint = h(".hint", { role: "status", hidden: true });
    this.element = h("section.pages", {}, hint, this.scroller, h("footer", {},
      h(".legend", {}, Object.entries(LEGEND).map(([role, text]) => h("span", {}, swatch(role), text))),
      this.#place,
      iconButton("minus", titled("zoomOut"), () => this.zoomBy(-1)),
      iconButton("plus", titled("zoomIn"), () => this.zoomBy(1))));

    session.on("blocks mode selection", () => this.#sheets.forEach((sheet) => sheet.drawBlocks()));
    session.on("selection", ({ detail }) => detail.from === "pages" || this.reveal(session.block(session.current).regions[0]));
    session.on("mode", () => {
      fill(hint, session.mode?.hint).hidden = !session.mode;
      this.scroller.classList.toggle("drawing", Boolean(session.mode?.region));
    });
    const observer = new ResizeObserver(() => this.layOut());
    observer.observe(this.scroller);
    session.signal.addEventListener("abort", () => observer.disconnect());
  }

  zoomBy(step) {
    this.#zoom = Math.min(Math.max(this.#zoom + step, 0), ZOOMS.length - 1);
    this.layOut();
  }

  layOut() {
    const room = Math.max(Math.min(this.scroller.clientWidth - 2 * GAP, WIDEST), NARROWEST);
    const width = Math.round(room * ZOOMS[this.#zoom]);
    if (width !== this.#width) {
      const share = this.#width && this.scroller.scrollTop / this.#tops.at(-1);
      [this.#width, this.#tops] = [width, [GAP]];
      for (const page of this.session.pages) this.#tops.push(this.#tops.at(-1) + (width * page.height) / page.width + GAP);
      Object.assign(this.#stack.style, { height: `${this.#tops.at(-1)}px`, width: `${width}px` });
      this.scroller.scrollTop = share * this.#tops.at(-1);
      this.#keepOnly(0, 0);
    }
    this.#mount();
  }

  #pageAt(top) {
    return Math.min(Math.max(this.#tops.findLastIndex((start) => start <= top) + 1, 1), this.session.pages.length);
  }

  inView = () => this.#pageAt(this.scroller.scrollTop + this.scroller.clientHeight / 3);

  goTo(number) {
    const first = this.session.onPage[number - 1].find(({ block }) => !this.session.isFurniture(block));
    this.session.select(first?.block.id, { from: "pages" });
    this.scroller.scrollTop = this.#tops[number - 1] - GAP / 2;
    this.#mount();
  }

  reveal(region) {
    if (!region) return;
    const { scrollTop, clientHeight } = this.scroller;
    const scale = this.#width / this.session.pages[region.page - 1].width;
    const [top, bottom] = [1, 3].map((side) => this.#tops[region.page - 1] + region.box[side] * scale);
    if (top < scrollTop + GAP || bottom > scrollTop + clientHeight - GAP) this.scroller.scrollTop = top - clientHeight / 4;
    this.#mount();
  }

  #mount() {
    const { scrollTop, clientHeight } = this.scroller;
    const [first, last] = [this.#pageAt(scrollTop - clientHeight / 2), this.#pageAt(scrollTop + 2 * clientHeight)];
    this.#keepOnly(first, last);
    for (const page of this.session.pages.slice(first - 1, last)) {
      if (this.#sheets.has(page.number)) continue;
      const sheet = new Sheet(this.session, this.pictures, page, this.#tops[page.number - 1], this.#width);
      this.#sheets.set(page.number, sheet);
      this.#stack.append(sheet.element);
    }
    this.#place.textContent = `Page ${this.inView()} of ${this.session.pages.length}`;
  }

  #keepOnly(first, last) {
    for (const [number, sheet] of this.#sheets) {
      if (number >= first && number <= last) continue;
      sheet.remove();
      this.#sheets.delete(number);
    }
  }

  #click({ target, shiftKey, ctrlKey, metaKey }) {
    const manner = { extend: shiftKey, toggle: ctrlKey || metaKey, from: "pages" };
    if (!this.session.mode?.region) this.session.select(target.closest(".box")?.dataset.block, manner);
  }
}
