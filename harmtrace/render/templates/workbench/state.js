// All that the workbench shows is in the address, so reloading, Back, Undo and a shared link need nothing more.

const OF_THE_TUNE = ["source", "melody", "pins", "key", "model", "transpose", "answers"];
const OF_THE_READER = ["part", "scales", "guide_tones", "sung", "nashville", "worksheet"];
const OF_THE_LIBRARY = ["screen", "book", "pattern", "at", "section", "similar"];
const FIELDS = [...OF_THE_TUNE, ...OF_THE_READER, ...OF_THE_LIBRARY];
const PAUSE = 1500; // milliseconds, after which typing starts a new step for Undo
const SETTLED = 1000; // milliseconds

const listeners = [];
let lastTyped = 0;
let unwritten;

// Each field is text, which is empty by default.
export const state = {};

// `tune` tells one piece of work from another, and `step` counts the entries of the history since this tab opened.
export const entry = { tune: "", step: 0 };

export const onChange = (listener) => listeners.push(listener);
export const fieldsIn = (address) => Object.fromEntries(new URLSearchParams(address.slice(address.indexOf("#") + 1)));
export const addressOf = (names = FIELDS) =>
  `#${new URLSearchParams(names.filter((name) => state[name]).map((name) => [name, state[name]]))}`;
export const tuneAddress = () => addressOf(OF_THE_TUNE);
export const canUndo = () => entry.step > 0;
export const canRedo = () => entry.step < Number(sessionStorage.lastStep);

// Gives what the server needs to know of the tune.
export function view() {
  const { source, melody, pins, key, model, transpose, part } = state;
  const switches = OF_THE_READER.slice(1).map((name) => [name, Boolean(state[name])]);
  return { source, melody, pins, key, model, transpose: Number(transpose), part: part || null, ...Object.fromEntries(switches) };
}

// Changes some fields, in a step that Undo takes back. A run of keystrokes is one step.
export function change(fields, { typed = false, tune = entry.tune, bars } = {}) {
  if (tune === entry.tune && Object.entries(fields).every(([name, value]) => state[name] === value)) return;
  const goesOn = typed && performance.now() - lastTyped < PAUSE;
  lastTyped = typed ? performance.now() : -PAUSE;
  Object.assign(state, fields);
  entry.tune = tune;
  if (!goesOn) sessionStorage.lastStep = ++entry.step;
  write(goesOn ? "replaceState" : "pushState");
  // A browser ignores or refuses a page that writes its address very often, so the last change is written again.
  unwritten = setTimeout(write, SETTLED);
  tell(bars);
}

// Opens the tune at an address. The reader's own settings stay, such as the instrument.
export function open(address, tune = newTune()) {
  const { bars, ...fields } = fieldsIn(address);
  change({ ...blank(OF_THE_TUNE), ...fields, screen: "", similar: "" }, { tune, bars });
}

// Reads the address. Where it is empty, the tune at `opening` takes its place.
export function start(opening, tune) {
  const isBare = !history.state && location.hash.length < 2;
  if (isBare) history.replaceState({ tune: tune ?? newTune(), step: 0 }, "", opening);
  if (!history.state?.step && performance.getEntriesByType("navigation")[0]?.type === "navigate") sessionStorage.lastStep = 0;
  read(0);
  addEventListener("popstate", () => read(entry.step + 1));
}

// An address that was typed or followed has no entry yet, and is then the step `fresh`.
function read(fresh) {
  const { bars, ...fields } = fieldsIn(location.hash);
  if (!history.state) sessionStorage.lastStep = fresh;
  Object.assign(entry, history.state ?? { tune: newTune(), step: fresh });
  for (const name of FIELDS) state[name] = fields[name] ?? "";
  lastTyped = -PAUSE;
  write();
  tell(bars);
}

export function write(method = "replaceState") {
  clearTimeout(unwritten);
  try {
    history[method]({ ...entry }, "", addressOf());
  } catch {
    unwritten = setTimeout(write, SETTLED, method);
  }
}

const tell = (bars) => listeners.forEach((listener) => listener({ bars }));
const blank = (names) => Object.fromEntries(names.map((name) => [name, ""]));
const newTune = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;
