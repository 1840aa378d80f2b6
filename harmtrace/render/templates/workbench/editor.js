// The text of the tune, its slips and its pins, and the sheet that follows them.

import { Article, all, element } from "../article.js";
import { $, Unreached, ask, oneAtATime, sentence } from "./server.js";
import { change, entry, onChange, state, tuneAddress, view } from "./state.js";
import { keepTune } from "./storage.js";

const [source, backdrop, root] = [$("source"), $("backdrop"), document.querySelector("article")];
const hint = $("explanation").firstChild;

// `article` is the sheet that is shown, and `sheet` is what the server said of it.
// It has the events "drawn", and "pasted" for text that is better opened as a file.
export const stand = Object.assign(new EventTarget(), { article: new Article(root, $("explanation"), hint) });

let opened = {}; // the tune that is being worked on, and its address when it came up
let isPasted = false;
let isReplaced = false;
let wantedBars;

const follow = oneAtATime(async () => {
  const [request, tune, wasPasted] = [view(), entry.tune, isPasted];
  isPasted = false;
  let reply = { slips: [], unreadable: true };
  try {
    if (request.source.trim()) reply = await (await ask("workbench/sheet", { ...request, shown: stand.sheet?.digest })).json();
  } catch (error) {
    if (error instanceof Unreached) throw error;
    reply.slips = [{ message: error.message }];
  }
  if (tune !== entry.tune) return;
  if (request.source === state.source) markSlips(reply.slips, reply.tunes);
  // While a slip leaves nothing to read, the tune's last sheet stays.
  if (reply.sheet || (reply.unreadable && (!request.source.trim() || stand.tune !== tune))) draw(reply.sheet);
  else if (wantedBars) announce();
  root.classList.toggle("stale", reply.unreadable);
  stand.tune = tune;
  keep();
  if (wasPasted && reply.tunes && (reply.tunes > 1 || /^\s*(ireal|<)/.test(request.source))) {
    stand.dispatchEvent(new CustomEvent("pasted", { detail: request.source }));
  }
});

function draw(sheet) {
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.chord;
  const depth = stand.tune === entry.tune && root.querySelector(".depth option:checked:not(:last-child)")?.index;
  stand.sheet = sheet;
  root.innerHTML = sheet?.html ?? "";
  $("empty").hidden = Boolean(sheet);
  document.title = sheet ? `${sheet.title} · HarmTrace` : "HarmTrace";
  stand.article = new Article(root, $("explanation"), hint);
  const choice = root.querySelector(".depth select");
  if (Number.isInteger(depth) && choice?.options[depth + 1]) {
    choice.selectedIndex = depth;
    stand.article.fold();
  }
  if (stand.article.chords[focused]) stand.article.focus(stand.article.chords[focused], { preventScroll: true });
  $("pins").replaceChildren(...(sheet?.pins ?? []).map(pinChip), ...(state.melody ? [melodyChip()] : []));
  for (const control of all(document, '#melody, [data-state="sung"]')) control.parentNode.hidden = !root.querySelector("[data-melody]");
  nameChoices(sheet);
  announce();
}

function announce() {
  stand.dispatchEvent(new CustomEvent("drawn", { detail: { bars: wantedBars, isAnother: stand.tune !== entry.tune } }));
  wantedBars = null;
}

// The melody of a score stays in time while its chords are edited, until it is removed.
function melodyChip() {
  const remove = Object.assign(element("button", "×"), { className: "close", ariaLabel: "Remove the melody" });
  remove.onclick = () => change({ melody: "" });
  return element("li", "With its melody", remove);
}

function pinChip({ pin, label, refused }) {
  const remove = Object.assign(element("button", "×"), { className: "close", ariaLabel: `Remove the pin ${label}` });
  const others = stand.sheet.pins.map((each) => each.pin).filter((each) => each !== pin);
  remove.onclick = () => change({ pins: others.join(", ") });
  const words = refused ? `${label} is not used: ${refused}` : label;
  return Object.assign(element("li", words, remove), { className: refused ? "problem" : "" });
}

// A key's value is that of the text, and its name that of the sheet, which may be transposed.
function nameChoices(sheet) {
  const shift = (sheet?.shift ?? 0) + 24;
  for (const { children } of shift === nameChoices.shift ? [] : all(document, "optgroup")) {
    [...children].forEach((option, at) => (option.text = children[(at + shift) % 12].dataset.name));
  }
  nameChoices.shift = shift;
  const automatic = (found) => (found ? `auto: ${found}` : "automatic");
  document.querySelector('[data-state="key"] option').text = automatic(!state.key && sheet?.key);
  const models = document.querySelector('[data-state="model"]');
  models.options[0].text = automatic(!models.selectedIndex && sheet?.model);
}

// The marks lie on a copy of the text, behind the field that is typed in.
function markSlips(slips, tunes) {
  const lines = source.value.split("\n").map((line, at) => {
    const [characters, pieces] = [[...line], []];
    let done = 0;
    for (const { start, stop } of slips.filter((slip) => slip.line === at + 1).sort((a, b) => a.start - b.start)) {
      if (start < done) continue;
      pieces.push(characters.slice(done, start).join(""), element("mark", characters.slice(start, stop).join("")));
      done = stop;
    }
    return element("span", ...pieces, characters.slice(done).join(""), "\n");
  });
  backdrop.replaceChildren(...(slips.length ? lines : []));
  backdrop.scrollTop = source.scrollTop;
  const messages = slips.map((slip) => sentence(slip.message));
  if (tunes > 1) messages.push(`This text holds ${tunes} tunes, and the first is shown.`);
  $("slips").replaceChildren(...messages.map((message) => element("li", message)));
}

// A tune that has been changed is kept in the browser at once, whether or not the server answers.
function keep() {
  if (opened.tune !== entry.tune) opened = { tune: entry.tune, address: tuneAddress() };
  if (opened.address === tuneAddress() || !state.source.trim()) return;
  opened.address = null;
  keepTune(entry.tune, (stand.tune === entry.tune && stand.sheet?.title) || "Untitled", tuneAddress());
}

// Keeps a tune that is work in itself, though it has only just been opened.
export function keepOpened() {
  opened.address = null;
  keep();
}

onChange(({ bars }) => {
  if (source.value !== state.source) source.value = state.source;
  wantedBars = bars ?? wantedBars;
  keep();
  follow();
});
source.addEventListener("beforeinput", () => (isReplaced = source.selectionEnd - source.selectionStart === source.value.length));
source.addEventListener("input", ({ inputType }) => {
  isPasted ||= inputType === "insertFromPaste";
  // Text that takes the place of the whole chart is another tune.
  change({ source: source.value, melody: isReplaced ? "" : state.melody }, { typed: true });
});
source.addEventListener("scroll", () => (backdrop.scrollTop = source.scrollTop));
root.addEventListener("change", ({ target }) => target.closest(".depth") && stand.article.fold());
