// Playing: from the picked bar or in a loop, by sections, and the versions of a passage.

import { all, element, follow } from "../article.js";
import { isPlaying, play, stop } from "../player.js";
import { stand } from "./editor.js";
import { barOf, pick, pickBars, pickedSlots } from "./picking.js";
import { $ } from "./server.js";
import { onChange, state } from "./state.js";

const root = document.querySelector("article");

const settings = () => ({
  tempo: Math.min(Math.max($("tempo").value || 120, $("tempo").min), $("tempo").max),
  bass: $("bass").checked,
  melody: $("melody").checked,
  loop: $("loop").checked,
});

// The button says "Stop" for as long as its slots are playing.
function start(button, slots, options) {
  stop();
  if (!slots.length) return;
  const words = button.textContent;
  button.textContent = "Stop";
  const onStop = () => {
    button.textContent = words;
    stand.article.sound(null);
    all(document, ".sounding").forEach((each) => each.classList.remove("sounding"));
  };
  play(slots, { settings, onStop, ...options });
}

// It starts at the `first` slot, or else at the picked bars. With Loop it keeps to those bars.
function playSheet(first) {
  const [slots, bars] = [stand.article.slotsAt(null), pickedSlots().map(barOf)];
  const inBars = slots.filter((slot) => bars[0] <= barOf(slot) && barOf(slot) <= bars.at(-1));
  const played = $("loop").checked && inBars.length && (!first || inBars.includes(first)) ? inBars : slots;
  start($("play"), played, {
    from: Math.max(played.indexOf(first ?? inBars[0]), 0),
    countIn: $("count-in").checked,
    onSlot(slot) {
      stand.article.sound(slot);
      const panel = $("inspector");
      const floor = getComputedStyle(panel).position === "fixed" && panel.offsetHeight ? panel.getBoundingClientRect().top : innerHeight;
      follow(slot, $("play").parentNode.getBoundingClientRect().bottom, floor);
    },
  });
}

function sectionButtons() {
  const headings = all(root, ".ht-system > .ht-section");
  const starts = headings.map((heading) => Number(heading.parentNode.querySelector("[data-bar]").dataset.bar));
  return headings.map(({ textContent: name }, at) => {
    const button = Object.assign(element("button", name), { ariaLabel: `${name}, the section from bar ${starts[at]}` });
    button.onclick = () => {
      pickBars(starts[at], (starts[at + 1] ?? Infinity) - 1).scrollIntoView({ block: "start" });
      if (isPlaying()) playSheet();
    };
    return button;
  });
}

// New chords would otherwise go on being played from the old sheet.
stand.addEventListener("drawn", () => {
  stop();
  $("sections").replaceChildren(...sectionButtons());
});
onChange(() => state.screen && stop());
addEventListener("pagehide", stop);
$("play").addEventListener("click", () => ($("play").textContent === "Stop" ? stop() : playSheet()));
$("loop").addEventListener("change", () => $("play").textContent === "Stop" && pickedSlots().length && playSheet());
$("versions").addEventListener("click", ({ target }) => {
  if (!target.matches("[data-hear]")) return;
  if (target.textContent === "Stop") return stop();
  const slots = all(target.closest(".version"), "[data-beats]");
  start(target, slots, { onSlot: (slot) => slots.forEach((each) => each.classList.toggle("sounding", each === slot)) });
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.target.closest("dialog")) return isPlaying() ? stop() : pick(null);
  if (event.key !== " " || !event.target.matches("[data-first]")) return;
  event.preventDefault();
  if (isPlaying()) stop();
  else playSheet(stand.article.chords[event.target.dataset.first]);
});
