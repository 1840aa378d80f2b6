// One song's sheet and tree: pointing, the keyboard, folding the tree, and fitting a sheet to its page.

const PAGE_HEIGHT = 950; // in pixels: what Letter has inside its margins, and A4 has more
const SIZES = { largest: 15, usual: 13, readable: 11, least: 7 }; // of printed type, in pixels

export const all = (root, selector) => [...root.querySelectorAll(selector)];

// Gives the first and the last chord that a chord or a node covers.
export const spanOf = (part) => [Number(part.dataset.first), Number(part.dataset.last)];

export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

export class Article {
  // `panel` is where a chord or a node is explained. While none is, it shows `hint`.
  constructor(root, panel, hint) {
    Object.assign(this, { root, panel, hint });
    this.chords = all(root, ".ht-sheet [data-first]");
    this.parts = all(root, "[data-first]");
    for (const group of [this.chords, all(root, ".tree [data-first]")]) {
      group.forEach((part, at) => (part.tabIndex = at ? -1 : 0));
    }
    this.select(null);
  }

  // Gives the chord or the node that an element belongs to.
  partAt(target) {
    const found = target.closest?.("[data-first], [data-held]");
    return found && "held" in found.dataset ? this.chords[found.dataset.held] : found;
  }

  // Gives the slots of the sheet that holds an element, or else of the first, which may be a worksheet.
  slotsAt(target) {
    const sheets = all(this.root, ".ht-sheet");
    const sheet = target?.closest(".ht-sheet") ?? sheets.at(target?.closest(".tree") ? -1 : 0);
    return sheet ? all(sheet, "[data-beats]") : [];
  }

  point(target) {
    const part = this.partAt(target);
    if (part ? part !== this.selected : this.selected && !target.closest?.(".ht-sheet, .tree, aside")) this.select(part);
  }

  select(part) {
    this.selected = part;
    this.#light(part);
    this.panel.replaceChildren(...(part ? this.explanation(part) : [this.hint]));
  }

  // Lights the slot that is being played, or none. On a worksheet that gives nothing away.
  sound(slot) {
    all(this.root, ".sounding").forEach((each) => each.classList.remove("sounding"));
    if (!slot) return;
    slot.classList.add("sounding");
    this.select(this.partAt(slot));
  }

  #light(part) {
    const [first, last] = part ? spanOf(part) : [0, -1];
    const inside = (from, to) => first <= from && to <= last;
    const single = part?.matches(".ht-chord, .chord:not(.inserted)");
    const target = single ? this.chords[first].dataset.target : "";
    this.root.classList.toggle("pointed", Boolean(part));
    for (const each of this.parts) {
      each.classList.toggle("lit", inside(...spanOf(each)));
      each.classList.toggle("target", each.dataset.first === target && each.matches(".ht-chord, .chord.parsed"));
    }
    for (const each of all(this.root, "[data-from], [data-held]")) {
      const chord = Number(each.dataset.from ?? each.dataset.held);
      each.classList.toggle("lit", inside(chord, chord));
    }
  }

  explanation(part) {
    if (part.matches(".node")) {
      // Its tooltip has its bars and key, and then a line for each rule.
      const [words, ...lines] = part.querySelector("title").textContent.split("\n");
      const terms = lines.reverse().map((line) => line.split(/: (.*)/));
      const rules = terms.map(([name, meaning]) => element("div", element("dt", name), element("dd", meaning ?? "")));
      return [element("p", words), element("dl", ...rules)];
    }
    const first = this.chords[part.dataset.first];
    const words = part.matches(".inserted") ? "This chord is implied, but not played." : first?.dataset.words;
    const names = (part.matches(".chord.parsed") ? first : part).dataset.rule.split(" ").reverse();
    const glossary = new Map(all(this.root, "[data-name]").map((entry) => [entry.dataset.name, entry]));
    const rules = [...new Set(names)].flatMap((rule) => glossary.get(rule)?.cloneNode(true) ?? []);
    return [element("p", words ?? ""), element("dl", ...rules)];
  }

  // The sheet and the tree are one tab stop each, and the arrow keys move inside them.
  // It gives the part that has been reached, if the key leads to one.
  move(event) {
    const region = event.target.closest("[data-first]")?.closest(".ht-sheet, .tree");
    if (!region || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { "-": -1, "+": 1, "=": 1 }[event.key];
    if (step) return this.#deepen(step);
    const group = all(region, "[data-first]:not(.hidden)");
    const at = group.indexOf(event.target);
    const next = group[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: group.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    this.focus(next);
    return next;
  }

  focus(part, options) {
    all(part.closest(".ht-sheet, .tree"), '[data-first][tabindex="0"]').forEach((each) => (each.tabIndex = -1));
    part.tabIndex = 0;
    part.focus(options);
  }

  #deepen(step) {
    const choice = this.root.querySelector(".depth select");
    if (!choice?.options[choice.selectedIndex + step]) return;
    choice.selectedIndex += step;
    this.fold();
  }

  // A fork that lies too deep becomes a triangle, and of its chords only the main one stays bright.
  fold() {
    const { root, chords } = this;
    const depth = root.querySelector(".depth select").selectedIndex;
    const focused = document.activeElement.closest(".tree [data-first]");
    for (const node of all(root, ".tree .node")) {
      const [shown, opened, outline] = node.dataset.fold.split(",");
      if (!node.querySelector(".triangle")) {
        const triangle = node.appendChild(document.createElementNS(node.namespaceURI, "path"));
        triangle.setAttribute("class", "triangle");
        triangle.setAttribute("d", outline);
      }
      node.classList.toggle("hidden", depth < shown);
      node.classList.toggle("folded", depth < opened);
    }
    for (const chord of all(root, ".tree [data-depth]")) {
      chord.classList.toggle("folded", depth < chord.dataset.depth);
      if (chord.matches(".parsed")) chords[chord.dataset.first].classList.toggle("folded", depth < chord.dataset.depth);
    }
    all(root, ".tree svg").forEach(crop);
    this.select(null);
    // The tree's tab stop must be something that can still be seen.
    const current = root.querySelector('.tree [data-first][tabindex="0"]');
    if (!current.matches(".hidden")) return;
    const next = root.querySelector(`.tree .chord[data-first="${current.dataset.first}"]`);
    [current.tabIndex, next.tabIndex] = [-1, 0];
    if (focused) next.focus();
  }

  // Only the browser knows its fonts, so it finds the size at which each sheet prints on one page.
  fitForPrint() {
    for (const leaf of all(this.root, ".leaf")) {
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
  }
}

// A system gives up the room above its highest fork that is still shown.
function crop(picture) {
  const whole = (picture.dataset.whole ??= picture.getAttribute("height"));
  const top = Math.max(picture.lastElementChild.getBBox().y - 4, 0);
  picture.setAttribute("viewBox", `0 ${top} ${picture.getAttribute("width")} ${whole - top}`);
  picture.setAttribute("height", whole - top);
}

// Before a line would go below `floor` it moves up to `ceiling`, so that a player can read ahead.
export function follow(slot, ceiling, floor) {
  const { top, bottom, height } = slot.getBoundingClientRect();
  if (top < ceiling || bottom + height > floor) scrollBy(0, top - ceiling - 8);
}
