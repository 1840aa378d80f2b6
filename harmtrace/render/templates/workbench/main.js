// Starts the workbench, and ties its controls to the address.

import { all } from "../article.js";
import { stand } from "./editor.js";
import "./files.js";
import "./library.js";
import "./picking.js";
import { $, notify } from "./server.js";
import { canRedo, canUndo, change, onChange, open, start, state, write } from "./state.js";
import { ownTunes } from "./storage.js";
import "./transport.js";
import "./worksheet.js";

const controls = all(document, "[data-state]");
const tabs = all(document, "[data-screen]");

onChange(() => {
  for (const control of controls) {
    const value = state[control.dataset.state];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = value;
  }
  tabs.forEach((tab) => (tab.ariaPressed = String(tab.dataset.screen === state.screen)));
  [$("tune").hidden, $("library").hidden] = [Boolean(state.screen), !state.screen];
  [$("undo").disabled, $("redo").disabled] = [!canUndo(), !canRedo()];
  document.body.classList.toggle("browsing", Boolean(state.screen));
  document.body.classList.toggle("testing", Boolean(state.worksheet));
});

for (const control of controls) {
  const value = () => (control.type === "checkbox" ? (control.checked ? "1" : "") : control.value);
  control.addEventListener("change", () => change({ [control.dataset.state]: value() }));
}
tabs.forEach((tab) => tab.addEventListener("click", () => change({ screen: tab.dataset.screen, similar: "" })));

function travel(steps) {
  write();
  if (steps < 0 ? canUndo() : canRedo()) history.go(steps);
}

$("undo").addEventListener("click", () => travel(-1));
$("redo").addEventListener("click", () => travel(1));
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  travel(event.shiftKey ? 1 : -1);
});
$("new").addEventListener("click", () => {
  open("#");
  $("source").focus();
});
$("share").addEventListener("click", async () => {
  write();
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied. It holds the whole tune, with its pins.");
  } catch {
    // A browser lends its clipboard only to its own machine's server, or to one with a certificate.
    prompt("Copy this link. It holds the whole tune, with its pins.", location.href);
  }
});
$("print").addEventListener("click", () => print());
addEventListener("beforeprint", () => stand.article.fitForPrint());

const [latest] = ownTunes();
start(latest?.address ?? document.body.dataset.opening, latest?.id);
