// Asks the server, and tells the user when it refuses or cannot be reached.

import { element } from "../article.js";

const RETRY = 2000; // milliseconds
const UNREACHED = "The server does not answer. Your work is safe in this page's address, and in this browser.";

export const $ = (id) => document.getElementById(id);

export class Unreached extends Error {}

export function notify(...sentences) {
  const close = Object.assign(element("button", "×"), { className: "close", ariaLabel: "Dismiss", onclick: () => notify() });
  $("notice").replaceChildren(...(sentences.length ? [element("div", ...sentences.map((each) => element("p", each))), close] : []));
}

// Gives the response, or throws an error whose message is for the user.
export async function ask(path, request) {
  const body = JSON.stringify(request, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => {
    throw new Unreached(UNREACHED);
  });
  if ($("notice").firstChild?.textContent === UNREACHED) notify();
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: "the server could not do this" }));
  throw new Error(sentence(problem.detail));
}

export const sentence = (words) => words[0].toUpperCase() + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");

// Gives a function that runs `work` once at a time. Calls that come meanwhile make it run once more, on what is
// true by then, so a slow answer never piles up requests. It tries again until a stopped server is back.
export function oneAtATime(work) {
  let [running, wanted, timer] = [false, false];
  return async function run() {
    wanted = true;
    if (running) return;
    running = true;
    clearTimeout(timer);
    try {
      while (wanted) {
        wanted = false;
        await work(() => wanted);
      }
    } catch (error) {
      if (!(error instanceof Unreached)) throw error;
      notify(error.message);
      timer = setTimeout(run, RETRY);
    } finally {
      running = false;
    }
  };
}

// Gives a function that fills an element with the server's HTML. `question` gives a path and a request, or nothing.
export function filling(target, question) {
  let asked;
  return oneAtATime(async (isStale) => {
    const [path, request] = (await question()) ?? [];
    const text = JSON.stringify([path, request]);
    if (text === asked) return;
    try {
      target.ariaBusy = "true";
      const html = path ? await (await ask(path, request)).text() : "";
      if (isStale() && JSON.stringify((await question()) ?? [null, null]) !== text) return;
      [target.innerHTML, asked] = [html, text];
    } catch (error) {
      if (error instanceof Unreached) throw error;
      target.replaceChildren(Object.assign(element("p", error.message), { className: "problem" }));
      asked = null;
    } finally {
      target.ariaBusy = "false";
    }
  });
}
