// Picking chords on the sheet or the tree, and what can then be done with them.

import { all, spanOf } from "../article.js";
import { isPlaying } from "../player.js";
import { keepOpened, stand } from "./editor.js";
import { $, filling } from "./server.js";
import { change, open, state, view } from "./state.js";

const PANEL = 0.45; // of the height of a phone, at most
const root = document.querySelector("article");

let anchor; // the chords from which a selection grows
let [byMouse, isDragging] = [false, false];
let reharmonising;

// The indices of the first and the last chord that are picked, or null.
export let picked = null;

const slots = () => stand.article.slotsAt(null);
const chordOf = (slot) => Number(slot.dataset.chord);
export const barOf = (slot) => Number(slot.parentNode.dataset.bar);
export const pickedSlots = () => slots().filter((slot) => picked && picked[0] <= chordOf(slot) && chordOf(slot) <= picked[1]);

// A sheet that could not follow the text is not the one that the server would be asked about.
const passage = () => picked && !isDragging && !state.worksheet && !root.matches(".stale") && { ...view(), first: picked[0], last: picked[1] };
const showReadings = filling($("readings"), () => (passage() ? ["workbench/readings", passage()] : null));
const showVersions = filling($("versions"), () => (reharmonising ? ["workbench/versions", reharmonising] : null));

export function pick(span, part) {
  picked = span;
  const chosen = pickedSlots();
  if (!chosen.length) picked = null;
  all(root, ".picked").forEach((slot) => slot.classList.remove("picked"));
  chosen.forEach((slot) => slot.classList.add("picked"));
  $("picked").hidden = !picked;
  $("correcting").hidden = Boolean(state.worksheet);
  document.body.classList.toggle("picking", Boolean(picked));
  part ??= picked && picked[0] === picked[1] ? stand.article.chords[picked[0]] : null;
  $("picked-words").replaceChildren(...(part ? stand.article.explanation(part).slice(0, 1) : []));
  if (picked && !document.activeElement.matches("#first-bar, #last-bar")) {
    [$("first-bar").value, $("last-bar").value] = [barOf(chosen[0]), barOf(chosen.at(-1))];
  }
  reharmonising = null;
  showReadings();
  showVersions();
}

export function pickBars(first, last) {
  const inside = slots().filter((slot) => first <= barOf(slot) && barOf(slot) <= last);
  const starting = inside.find((slot) => !slot.matches(".ht-held")) ?? inside[0];
  if (starting) pick((anchor = [chordOf(starting), chordOf(inside.at(-1))]));
  return inside[0];
}

function pickAt(target, extend) {
  const part = target.closest("[data-chord], [data-first]");
  if (!part) return false;
  const span = part.dataset.chord ? [chordOf(part), chordOf(part)] : spanOf(part);
  if (extend && picked) pick([Math.min(anchor[0], span[0]), Math.max(anchor[1], span[1])]);
  else pick((anchor = span), stand.article.partAt(part));
  return true;
}

// A mouse picks by dragging. A finger that drags scrolls the page, so it picks by a tap.
root.addEventListener("pointerdown", (event) => {
  byMouse = event.pointerType === "mouse";
  if (!byMouse || event.button || event.target.matches("input")) return;
  isDragging = true;
  isDragging = pickAt(event.target, event.shiftKey);
});
root.addEventListener("pointerover", ({ target }) => isDragging && target.closest("[data-chord]") && pickAt(target, true));
root.addEventListener("click", ({ target }) => {
  if (byMouse || target.matches("input") || !pickAt(target, false)) return;
  // The panel that has come up must not cover what was tapped.
  const covered = target.getBoundingClientRect().bottom + 60 - innerHeight * (1 - PANEL);
  if (getComputedStyle($("inspector")).position === "fixed" && covered > 0) scrollBy(0, covered);
});
addEventListener("pointerup", () => {
  isDragging = false;
  showReadings();
});
root.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select")) return;
  if (event.key === "Enter") return pickAt(event.target, event.shiftKey);
  const next = stand.article.move(event);
  if (!next || !event.shiftKey) return;
  if (!picked) pickAt(event.target, false);
  pickAt(next, true);
});

// While it plays, the music moves under a resting pointer, which must not take the light from it.
const point = ({ target }) => isPlaying() || stand.article.point(target);
document.addEventListener("pointerover", point);
document.addEventListener("focusin", point);

stand.addEventListener("drawn", ({ detail: { bars, isAnother } }) => {
  pick(isAnother ? null : picked);
  const [first, last] = bars?.split("-").map(Number) ?? [];
  if (first) pickBars(first, last ?? first)?.scrollIntoView({ block: "center" });
  else if (isAnother) scrollTo(0, 0);
});

for (const field of [$("first-bar"), $("last-bar")]) {
  field.addEventListener("input", () => pickBars(...[$("first-bar"), $("last-bar")].map((each) => Number(each.value)).sort((a, b) => a - b)));
}
$("unpick").addEventListener("click", () => pick(null));
$("readings").addEventListener("click", ({ target }) => {
  const choice = target.closest("[data-pins]");
  if (!choice) return;
  if (stand.article.chords[picked[0]]) stand.article.focus(stand.article.chords[picked[0]], { preventScroll: true });
  change({ pins: choice.dataset.pins });
});
// The places of the pins come with the readings, so a key that is named before they do waits for them.
$("name-key").addEventListener("change", async ({ target }) => {
  while ($("readings").ariaBusy === "true") await new Promise((wake) => setTimeout(wake, 20));
  const { otherPins, places } = $("readings").querySelector(".choices")?.dataset ?? {};
  const pins = places && target.value ? places.split(" ").map((place) => `${place}=${target.value}`) : [];
  target.value = "";
  if (pins.length) change({ pins: [otherPins, ...pins].filter(Boolean).join(", ") });
});
$("find-similar").addEventListener("click", () => change({ screen: "library", similar: picked.join("-"), pattern: "" }));
$("reharmonise").addEventListener("click", () => {
  reharmonising = passage() && { ...passage(), amount: $("amount").value, seed: Math.floor(Math.random() * 1e6) };
  showVersions().then(() => $("versions").scrollIntoView({ block: "nearest" }));
});
// A version is a new tune, so the one that it came from stays among the user's own.
$("versions").addEventListener("click", ({ target }) => {
  if (!target.matches("[data-keep]")) return;
  const { key, model, transpose } = state;
  open(`${target.dataset.keep}&${new URLSearchParams({ key, model, transpose })}`);
  keepOpened();
});
