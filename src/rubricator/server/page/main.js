// Shows the view that the address names, and takes files that are dropped anywhere.

import { get } from "./api.js";
import { fill, h, notice, spinner } from "./dom.js";
import { library } from "./library.js";
import { review } from "./review/view.js";
import { takeTokenFromAddress } from "./token.js";
import { training } from "./training.js";
import { uploads } from "./uploads.js";

const app = document.getElementById("app");
let leaving = new AbortController();

function home(current, content) {
  const tab = (href, text) => h("a", { href, "aria-current": text === current && "page" }, text);
  document.title = `${current} · Rubricator`;
  return [
    h("header.bar", {},
      h("a.brand", { href: "#/" }, h("img", { src: "page/icon.svg", alt: "" }), "Rubricator"),
      h("nav", {}, tab("#/", "Documents"), tab("#/training", "Training")),
      h("span.grow"),
      h("a.aside", { href: "openapi.json" }, "OpenAPI")),
    h("main.home", {}, h("h1", {}, current), content),
  ];
}

function route(about) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, view, id, block] = location.hash.split("/");
  if (view === "documents" && /^\w+$/.test(id ?? "")) fill(app, review(id, block, about, signal));
  else if (view === "training") fill(app, home("Training", training(signal)));
  else fill(app, home("Documents", library(about, signal)));
}

function acceptDrops(about) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    uploads.add(event.dataTransfer.files, about);
    location.hash = "#/";
  });
}

takeTokenFromAddress();
// A restarted service prints a new address, and opening that in this tab changes only the fragment.
addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());
fill(app, spinner("Connecting…"));
try {
  await get("training"); // Unlike "about" it always needs the token, so no view opens without one.
  const about = await get("about");
  addEventListener("hashchange", () => route(about));
  acceptDrops(about);
  route(about);
} catch (error) {
  const retry = h("button", { onclick: () => location.reload() }, "Try again");
  fill(app, notice("alert", "Cannot reach the service", error.message, retry));
}
