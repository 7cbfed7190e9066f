// The service's token. It comes in the address that the service prints, or is typed, and is kept for the tab.

import { ask } from "./dialogs.js";

const TOKEN = "rubricator-token";
const WHERE = "Paste it, or the address that the service printed when it started.";
// A view's own address may follow, as in #token=TOKEN/training.
const IN_ADDRESS = /#token=([^/]*)(.*)/;
let asking = null;

const keep = (token) => sessionStorage.setItem(TOKEN, token.replace(/[^!-~]/g, ""));

export const authorization = () => `Bearer ${sessionStorage.getItem(TOKEN) ?? ""}`;

// Moves it out of the address, which people copy and bookmark. True if there was one.
export function takeTokenFromAddress() {
  const [, token, view] = location.hash.match(IN_ADDRESS) ?? [];
  if (token === undefined) return false;
  keep(token);
  history.replaceState(null, "", `#${view || "/"}`);
  return true;
}

export async function obtainToken() {
  const why = sessionStorage.getItem(TOKEN) ? "That token was not accepted." : "This service needs its token.";
  asking ??= ask("Access token", `${why} ${WHERE}`, "password").finally(() => (asking = null));
  const typed = await asking;
  if (typed) keep(typed.match(IN_ADDRESS)?.[1] ?? typed);
  return Boolean(typed);
}
