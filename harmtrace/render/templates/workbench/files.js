// Files that are dropped in, opened, or saved.

import { element } from "../article.js";
import { stand } from "./editor.js";
import { $, ask, notify, sentence } from "./server.js";
import { change, open, state, view } from "./state.js";
import { keepBook } from "./storage.js";

const mostBytes = Number(document.body.dataset.mostBytes);
const dialog = $("saving");

const encoded = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name.slice(-200), content: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`));
    reader.readAsDataURL(file);
  });

// Shows that the page is busy, and any error that the work ends in.
async function working(work) {
  document.body.ariaBusy = "true";
  notify();
  await work().catch((error) => notify(error.message));
  document.body.ariaBusy = "false";
}

// One tune opens in the editor, and more become a songbook in the library.
async function openFiles(given) {
  if (given.reduce((sum, file) => sum + file.size, 0) > mostBytes) {
    throw new Error(`Files may have ${mostBytes >> 20} MiB in all. Name a larger songbook when you start the server.`);
  }
  const files = await Promise.all(given.map(encoded));
  const { tunes, address, problems } = await (await ask("workbench/open", { files })).json();
  const book = `${files[0].name}${files[1] ? ` and ${files.length - 1} more` : ""} (${tunes} tunes)`;
  if (tunes > 1) await keepBook(book, files);
  if (tunes > 1) change({ screen: "library", book, pattern: "", similar: "" });
  else open(address);
  notify(...problems.map(sentence));
}

async function save(button) {
  const { paper, answers } = button.form.elements;
  const worksheet = { blank: { answer_key: false }, key: { worksheet: false, answer_key: true } }[state.worksheet && answers.value];
  const response = await ask("api/save", { ...view(), ...worksheet, format: button.value, paper: paper.value });
  const name = (stand.sheet?.title ?? "tune").replace(/ …$/, "") + (worksheet?.answer_key ? ", answer key" : "");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(element("a"), { href, download: name + button.dataset.suffix }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  notify(...JSON.parse(response.headers.get("Losses")).map(sentence));
}

$("open").addEventListener("click", () => $("files").click());
$("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) working(() => openFiles(files));
});
stand.addEventListener("pasted", ({ detail }) => working(() => openFiles([new File([detail], "Pasted text")])));
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    const files = [...event.dataTransfer.files];
    if (kind === "drop") working(() => openFiles(files));
  });
}
$("save").addEventListener("click", () => {
  dialog.querySelector('[name="answers"]').hidden = !state.worksheet;
  dialog.showModal();
});
dialog.addEventListener("submit", ({ submitter }) => submitter.value && working(() => save(submitter)));
