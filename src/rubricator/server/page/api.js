// The service's API. Addresses are relative, so the page also works below a proxy's path.

import { authorization, obtainToken } from "./token.js";

class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
  }
}

const UNREACHABLE = { code: "unreachable", detail: "The service does not answer. Is it still running?" };
const POLL_MILLISECONDS = { busy: 250, idle: 4000 };

// A route that is open on the service's own machine is "forbidden" elsewhere, until the token comes.
const wantsToken = (problem) => problem.code === "unauthorized" || problem.code === "forbidden";

export async function request(method, path, body, signal) {
  const headers = { authorization: authorization(), "content-type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body), signal })
    .catch((error) => Promise.reject(signal?.aborted ? error : new Refusal(UNREACHABLE)));
  if (response.ok) return response;
  const problem = await response.json().catch(() => UNREACHABLE);
  if (wantsToken(problem) && (await obtainToken())) return request(method, path, body, signal);
  throw new Refusal(problem);
}

export const get = async (path, signal) => (await request("GET", path, undefined, signal)).json();
export const send = async (method, path, body) => (await request(method, path, body)).json();

// `fetch` cannot tell how much of a body has gone.
export function upload(file, password, onprogress) {
  return new Promise((resolve, reject) => {
    const [call, form] = [new XMLHttpRequest(), new FormData()];
    form.append("file", file);
    form.append("password", password);
    call.open("POST", "api/documents");
    call.setRequestHeader("authorization", authorization());
    call.responseType = "json";
    call.upload.onprogress = onprogress;
    call.onloadend = async () => {
      const answer = call.response ?? UNREACHABLE;
      if (call.status === 202) resolve(answer);
      else if (wantsToken(answer) && (await obtainToken())) resolve(upload(file, password, onprogress));
      else reject(new Refusal(answer));
    };
    call.send(form);
  });
}

export async function download(path) {
  const response = await request("GET", path);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("content-disposition").split("UTF-8''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Calls `refresh` until the signal aborts: often while it says that work goes on. Gives a way to hurry the next call.
export function poll(signal, refresh, onerror) {
  let [wake, isHurried] = [() => {}, false];
  (async () => {
    while (!signal.aborted) {
      isHurried = false;
      const isBusy = await refresh().catch((error) => void (signal.aborted || onerror(error)));
      if (!isHurried) await new Promise((resolve) => setTimeout((wake = resolve), POLL_MILLISECONDS[isBusy ? "busy" : "idle"]));
    }
  })();
  return () => {
    isHurried = true;
    wake();
  };
}
