// What this browser keeps for its user: the tunes that they have worked on, and the songbooks that they dropped in.
// None of it is on the server.

import { notify } from "./server.js";

const PREFIX = "tune:";

// Gives the tunes, the latest first. Each has its own key, so that two tabs cannot overwrite each other's.
export const ownTunes = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ id: key.slice(PREFIX.length), ...JSON.parse(localStorage[key]) }))
    .sort((a, b) => b.time - a.time);

export function keepTune(id, title, address) {
  try {
    localStorage[PREFIX + id] = JSON.stringify({ title, address, time: Date.now() });
  } catch {
    notify("This browser has no room to keep the tune. Save it, or remove some of your tunes in the library.");
  }
}

export const forgetTune = (id) => localStorage.removeItem(PREFIX + id);

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("harmtrace");
opening.onupgradeneeded = () => opening.result.createObjectStore("books");
const database = finished(opening);
const books = async (action) => finished(action((await database).transaction("books", "readwrite").objectStore("books")));

// A songbook is a list of files, each with its `name` and its `content` in Base64.
export const bookNames = () => books((store) => store.getAllKeys());
export const bookFiles = (name) => books((store) => store.get(name));
export const keepBook = (name, files) => books((store) => store.put(files, name));
export const forgetBook = (name) => books((store) => store.delete(name));
