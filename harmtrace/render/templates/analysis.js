// The written page of `analyse`: its list of songs and its controls.

import { Article, all, follow } from "./article.js";
import { isPlaying, play, stop } from "./player.js";

const [picker, button, tempo, panel] = ["song", "play", "tempo", "explanation"].map((id) =>
  document.getElementById(id),
);
const hint = panel.firstChild;
const songs = all(document, "article");
const controls = document.querySelector("nav");

let article;

// The address says which song is shown, so that links, Back and reloading need nothing more.
function show() {
  const index = songs.findIndex((each) => `#${encodeURIComponent(each.dataset.link)}` === location.hash);
  const [before, root] = [article, songs[Math.max(index, 0)]];
  stop();
  if (root.firstChild.matches("noscript")) root.innerHTML = root.firstChild.textContent;
  songs.forEach((each) => (each.hidden = each !== root));
  if (picker) {
    picker.selectedIndex = Math.max(index, 0);
    document.title = picker.selectedOptions[0].text;
  }
  article = new Article(root, panel, hint);
  article.fitForPrint();
  if (before) scrollTo(0, 0);
}

function playFrom(part) {
  const slots = article.slotsAt(part);
  play(slots, {
    from: part ? slots.findIndex((slot) => slot.dataset.chord === part.dataset.first) : 0,
    settings: () => ({ tempo: tempo.value }),
    onSlot(slot) {
      button.textContent = "Stop";
      article.sound(slot);
      follow(slot, controls.getBoundingClientRect().bottom, panel.getBoundingClientRect().top);
    },
    onStop() {
      button.textContent = "Play";
      article.sound(null);
    },
  });
}

function press(event) {
  const part = article.partAt(event.target);
  if (event.key === "Escape") {
    stop();
    article.select(null);
  } else if (event.key === "Enter" && part) playFrom(part);
  else article.move(event);
}

// While it plays, the music moves under a resting pointer, which must not take the light from it.
const point = ({ target }) => isPlaying() || article.point(target);

document.addEventListener("pointerover", point);
document.addEventListener("focusin", point);
document.addEventListener("keydown", press);
document.addEventListener("change", ({ target }) => target.closest(".depth") && article.fold());
addEventListener("hashchange", show);
addEventListener("pagehide", stop);
button.addEventListener("click", () => (isPlaying() ? stop() : playFrom(null)));
picker?.addEventListener("change", () => (location.hash = encodeURIComponent(picker.value)));
show();
