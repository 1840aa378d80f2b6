// The worksheet: a student's numerals, which are kept in the address, and their marks.

import { all, element } from "../article.js";
import { stand } from "./editor.js";
import { $, ask, notify } from "./server.js";
import { change, onChange, state, view } from "./state.js";

const SIGNS = { right: "✓", fair: "≈", wrong: "✗" };
const TASK = "Type each chord's numeral, such as ii7 or V7/ii, and press Enter to check. You may name its key first, as in Eb: ii7.";
const root = document.querySelector("article");

const fields = () => all(root, ".ht-answer input");
const chordOf = (field) => field.closest("[data-chord]").dataset.chord;
const answers = () => Object.fromEntries(fields().filter((field) => field.value.trim()).map((field) => [chordOf(field), field.value]));

function fill() {
  const given = new URLSearchParams(state.answers);
  for (const field of fields()) {
    const answer = given.get(chordOf(field)) ?? "";
    if (field.value.trim() === answer.trim()) continue;
    field.value = answer;
    unmark(field);
  }
  $("marking").hidden = !state.worksheet;
}

function unmark(field) {
  delete field.parentNode.dataset.sign;
  field.className = field.title = field.ariaInvalid = "";
}

async function check() {
  const asked = answers();
  const marks = await ask("workbench/marks", { ...view(), answers: asked }).then((reply) => reply.json(), (error) => notify(error.message));
  if (!marks) return;
  const notes = [];
  for (const field of fields().filter((each) => marks[chordOf(each)] && each.value === asked[chordOf(each)])) {
    const { verdict, words } = marks[chordOf(field)];
    Object.assign(field, { className: verdict, title: words, ariaInvalid: String(verdict === "wrong") });
    field.parentNode.dataset.sign = SIGNS[verdict];
    const place = element("b", `${SIGNS[verdict]} Bar ${field.closest("[data-bar]").dataset.bar}, ${field.value}. `);
    if (verdict !== "right") notes.push([field, Object.assign(element("p", place, words), { className: `note ${verdict}` })]);
  }
  all(root, ".note").forEach((note) => note.remove());
  notes.forEach(([field, note]) => field.closest(".ht-system").append(note));
  const good = Object.values(marks).filter((mark) => mark.verdict !== "wrong").length;
  $("score").value = `${good} of ${fields().length} right`;
}

stand.addEventListener("drawn", () => {
  fill();
  $("score").value = "";
  if (fields().length) root.querySelector(".facts").after(Object.assign(element("p", TASK), { className: "hint task" }));
});
onChange(fill);
root.addEventListener("input", ({ target }) => {
  if (!target.matches(".ht-answer input")) return;
  unmark(target);
  change({ answers: String(new URLSearchParams(answers())) }, { typed: true });
});
root.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.matches(".ht-answer input")) return;
  check();
  fields()[fields().indexOf(target) + 1]?.focus();
});
$("check").addEventListener("click", check);
