// The analysis page: pointing, the keyboard, the list of songs, sound, and fitting a sheet to its page.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const [picker, button, tempo, explanation] = ["song", "play", "tempo", "explanation"].map((id) =>
  document.getElementById(id),
);
const hint = explanation.firstChild;
const articles = all(document, "article");
const controls = document.querySelector("nav");
const AHEAD = 0.1; // seconds between scheduling a chord and hearing it
const PAGE_HEIGHT = 950; // in pixels: what Letter has inside its margins, and A4 has more
const SIZES = { largest: 15, usual: 13, readable: 11, least: 7 }; // of printed type, in pixels

let article, slots, chords, parts, selected, playing;

// The address says which song is shown, so that links, Back and reloading need nothing more.
function show() {
  const index = articles.findIndex((each) => `#${encodeURIComponent(each.dataset.link)}` === location.hash);
  const before = article;
  stop();
  article = articles[Math.max(index, 0)];
  if (article.firstChild.matches("noscript")) article.innerHTML = article.firstChild.textContent;
  articles.forEach((each) => (each.hidden = each !== article));
  if (picker) {
    picker.selectedIndex = Math.max(index, 0);
    document.title = picker.selectedOptions[0].text;
  }
  slots = all(article, "[data-beats]");
  chords = all(article, ".ht-sheet [data-first]");
  parts = all(article, "[data-first]");
  for (const group of [chords, all(article, ".tree [data-first]")]) {
    group.forEach((part, at) => (part.tabIndex = at ? -1 : 0));
  }
  all(article, ".leaf").forEach(fit);
  select(null);
  if (before) scrollTo(0, 0);
}

// Only the browser knows its fonts, so it finds the size at which a sheet prints on one page.
function fit(leaf) {
  const fits = (size) => {
    leaf.style.setProperty("--printed", `${size}px`);
    return leaf.offsetHeight <= PAGE_HEIGHT;
  };
  const least = "onePage" in leaf.dataset ? SIZES.least : SIZES.readable;
  leaf.classList.add("measured");
  let size = fits(least) ? SIZES.largest : 0;
  while (size && !fits(size)) size -= 0.5;
  leaf.style.setProperty("--printed", `${size || SIZES.usual}px`);
  leaf.classList.remove("measured");
}

function select(part) {
  selected = part;
  light(part);
  explain(part);
}

const span = (part) => [Number(part.dataset.first), Number(part.dataset.last)];
const chordOf = (slot) => ("held" in slot.dataset ? chords[slot.dataset.held] : slot);

function light(part) {
  const [first, last] = part ? span(part) : [0, -1];
  const inside = (from, to) => first <= from && to <= last;
  const single = part?.matches(".ht-chord, .chord:not(.inserted)");
  const target = single ? chords[first].dataset.target : "";
  article.classList.toggle("pointed", Boolean(part));
  for (const each of parts) {
    each.classList.toggle("lit", inside(...span(each)));
    each.classList.toggle("target", each.matches(".ht-chord, .chord.parsed") && each.dataset.first === target);
  }
  for (const each of all(article, "[data-from], [data-held]")) {
    const chord = Number(each.dataset.from ?? each.dataset.held);
    each.classList.toggle("lit", inside(chord, chord));
  }
}

function explain(part) {
  if (!part) return explanation.replaceChildren(hint);
  const element = (tag, ...content) => {
    const made = document.createElement(tag);
    made.append(...content);
    return made;
  };
  const first = chords[part.dataset.first];
  if (part.matches(".node")) {
    // Its tooltip has its bars and key, and then a line for each rule.
    const [words, ...lines] = part.querySelector("title").textContent.split("\n");
    const terms = lines.reverse().map((line) => line.split(/: (.*)/));
    const rules = terms.map(([name, meaning]) => element("div", element("dt", name), element("dd", meaning ?? "")));
    return explanation.replaceChildren(element("p", words), element("dl", ...rules));
  }
  const words = part.matches(".inserted") ? "This chord is implied, but not played." : first?.dataset.words;
  const names = (part.matches(".chord.parsed") ? first : part).dataset.rule.split(" ").reverse();
  const glossary = new Map(all(article, "[data-name]").map((entry) => [entry.dataset.name, entry]));
  const rules = [...new Set(names)].flatMap((rule) => glossary.get(rule)?.cloneNode(true) ?? []);
  explanation.replaceChildren(element("p", words ?? ""), element("dl", ...rules));
}

// A fork that lies too deep becomes a triangle, and of its chords only the main one stays bright.
function fold() {
  const depth = article.querySelector(".depth select").selectedIndex;
  const focused = document.activeElement.closest(".tree [data-first]");
  for (const node of all(article, ".tree .node")) {
    const [shown, opened, outline] = node.dataset.fold.split(",");
    if (!node.querySelector(".triangle")) {
      const triangle = node.appendChild(document.createElementNS(node.namespaceURI, "path"));
      triangle.setAttribute("class", "triangle");
      triangle.setAttribute("d", outline);
    }
    node.classList.toggle("hidden", depth < shown);
    node.classList.toggle("folded", depth < opened);
  }
  for (const chord of all(article, ".tree [data-depth]")) {
    chord.classList.toggle("folded", depth < chord.dataset.depth);
    if (chord.matches(".parsed")) chords[chord.dataset.first].classList.toggle("folded", depth < chord.dataset.depth);
  }
  all(article, ".tree svg").forEach(crop);
  select(null);
  // The tree's tab stop must be something that can still be seen.
  const current = article.querySelector('.tree [tabindex="0"]');
  if (!current.matches(".hidden")) return;
  const next = article.querySelector(`.tree .chord[data-first="${current.dataset.first}"]`);
  [current.tabIndex, next.tabIndex] = [-1, 0];
  if (focused) next.focus();
}

// A system gives up the room above its highest fork that is still shown.
function crop(picture) {
  const whole = (picture.dataset.whole ??= picture.getAttribute("height"));
  const top = Math.max(picture.lastElementChild.getBBox().y - 4, 0);
  picture.setAttribute("viewBox", `0 ${top} ${picture.getAttribute("width")} ${whole - top}`);
  picture.setAttribute("height", whole - top);
}

function deepen(step) {
  const choice = article.querySelector(".depth select");
  if (!choice?.options[choice.selectedIndex + step]) return;
  choice.selectedIndex += step;
  fold();
}

// The sheet and the tree are one tab stop each, and the arrow keys move inside them.
function move(event) {
  if (event.key === "Escape") {
    stop();
    return select(null);
  }
  const region = event.target.closest(".ht-sheet, .tree");
  if (!region || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter") return play(slots.indexOf(chords[event.target.dataset.first ?? 0]));
  const step = { "-": -1, "+": 1, "=": 1 }[event.key];
  if (step) return deepen(step);
  const group = all(region, "[data-first]:not(.hidden)");
  const at = group.indexOf(event.target);
  const next = group[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: group.length - 1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  group.forEach((part) => (part.tabIndex = part === next ? 0 : -1));
  next.focus();
}

function play(from) {
  stop();
  const audio = new AudioContext();
  playing = { audio };
  button.textContent = "Stop";
  // The page's clock keeps time, as that of the sound stands still where there is nothing to play it on.
  const now = () => performance.now() / 1000;
  const step = (at, due) => {
    if (!slots[at]) return (playing.timer = setTimeout(stop, 2000 * AHEAD));
    const start = Math.max(due, now());
    const seconds = (slots[at].dataset.beats * 60) / tempo.value;
    const chord = chordOf(slots[at]);
    for (const note of chord.dataset.notes.split(" ").filter(Boolean)) {
      sound(audio, note, audio.currentTime + start - now(), seconds);
    }
    select(chord);
    follow(slots[at]);
    playing.timer = setTimeout(step, 1000 * (start + seconds - AHEAD - now()), at + 1, start + seconds);
  };
  step(from, now() + AHEAD);
}

// Before a line would go under the explanation it moves to the top, so that a player can read ahead.
function follow(slot) {
  const { top, bottom, height } = slot.getBoundingClientRect();
  const ceiling = controls.getBoundingClientRect().bottom;
  if (top < ceiling || bottom + height > explanation.getBoundingClientRect().top) scrollBy(0, top - ceiling - 8);
}

function sound(audio, note, time, seconds) {
  const start = Math.max(time, 0);
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 440 * 2 ** ((note - 69) / 12) });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setTargetAtTime(0.11, start, 0.005);
  volume.gain.setTargetAtTime(0.03, start + Math.min(0.03, seconds / 2), 0.6);
  volume.gain.setTargetAtTime(0, start + seconds, 0.02);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + seconds + 0.2);
}

function stop() {
  if (!playing) return;
  clearTimeout(playing.timer);
  playing.audio.close();
  playing = null;
  button.textContent = "Play";
}

// While it plays, the music moves under a resting pointer, which must not take the light from it.
function point({ target }) {
  if (playing) return;
  const found = target.closest?.("[data-first], [data-held]");
  const part = found && chordOf(found);
  if (part ? part !== selected : selected && !target.closest?.(".ht-sheet, .tree, aside")) select(part);
}

document.addEventListener("pointerover", point);
document.addEventListener("focusin", point);
document.addEventListener("keydown", move);
document.addEventListener("change", ({ target }) => target.closest(".depth") && fold());
addEventListener("hashchange", show);
addEventListener("pagehide", stop);
button.addEventListener("click", () => (playing ? stop() : play(0)));
picker?.addEventListener("change", () => (location.hash = encodeURIComponent(picker.value)));
show();
