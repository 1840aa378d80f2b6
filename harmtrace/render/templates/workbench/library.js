// The library: a songbook's titles, the places where a pattern occurs, and the tunes that share a passage.

import { all, element } from "../article.js";
import { $, filling } from "./server.js";
import { change, onChange, open, state, view } from "./state.js";
import { bookFiles, bookNames, forgetBook, forgetTune, ownTunes } from "./storage.js";

const PAGES = { titles: 100, found: 30 }; // how many are shown at first, and with each "Show more"
const MOST = 2000;
const [books, form] = [document.querySelector('[data-state="book"]'), $("finding")];
const counts = { ...PAGES };

// A link may name a songbook that only its sender has.
const files = async () => (state.book && (await bookFiles(state.book))) || [];

const showTitles = filling($("titles"), async () => [
  "workbench/titles",
  { files: await files(), words: $("words").value, count: counts.titles },
]);

const showFound = filling($("found"), async () => {
  const { pattern, section, at, similar } = state;
  const [first, last] = similar.split("-").map(Number);
  if (similar) return ["workbench/similar", { ...view(), files: await files(), first, last }];
  if (pattern) return ["workbench/matches", { files: await files(), pattern, section, at: at || null, count: counts.found }];
});

async function listBooks() {
  const names = await bookNames();
  books.replaceChildren(books.options[0], ...names.map((name) => new Option(name)));
  books.value = names.includes(state.book) ? state.book : "";
  $("forget-book").hidden = !books.value;
}

function listOwnTunes() {
  const items = ownTunes().map(({ id, title, address, time }) => {
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const link = Object.assign(element("a", title, " ", element("small", when)), { href: address });
    const remove = Object.assign(element("button", "×"), { className: "close", ariaLabel: `Remove ${title}` });
    link.dataset.tune = id;
    remove.onclick = () => confirm(`Remove ${title} from this browser?`) && (forgetTune(id), listOwnTunes());
    return element("li", link, remove);
  });
  $("own").hidden = !items.length;
  $("own").querySelector("ul").replaceChildren(...items);
}

onChange(() => {
  if (!state.screen) return;
  for (const field of all(form, "[name]")) field.value = state[field.name];
  $("library").classList.toggle("answering", Boolean(state.pattern || state.similar));
  listOwnTunes();
  listBooks();
  showTitles();
  showFound();
});

function find(pattern) {
  counts.found = PAGES.found;
  change({ ...Object.fromEntries(new FormData(form)), pattern, similar: "" });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  find(form.elements.pattern.value);
});
$("words").addEventListener("input", () => {
  counts.titles = PAGES.titles;
  showTitles();
});
$("forget-book").addEventListener("click", () => forgetBook(state.book).then(() => change({ book: "" })));
$("library").addEventListener("click", (event) => {
  const [link, list] = [event.target.closest("a[href]"), event.target.closest("#titles, #found")?.id];
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    open(link.hash, link.dataset.tune);
  } else if (event.target.matches("[data-pattern]")) find(event.target.dataset.pattern);
  else if (event.target.matches("[data-more]")) {
    counts[list] = Math.min(counts[list] + PAGES[list], MOST);
    (list === "titles" ? showTitles : showFound)();
  }
});
