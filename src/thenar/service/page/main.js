// Signing in, choosing a view, and dropping files.

import { byId, showGallery, useToken, work } from "./api.js";
import "./enrol.js";
import "./search.js";

let view = null;

function show(name) {
  view = name;
  for (const other of ["search", "enrol"]) {
    byId(`${other}-view`).hidden = other !== name;
    byId(`to-${other}`).setAttribute("aria-pressed", other === name);
  }
}

// The token lasts as long as the tab.
function signIn(token) {
  work("Signing in", async () => {
    useToken(token);
    byId("sign-in").hidden = false;
    const status = await showGallery();
    sessionStorage.setItem("token", token);
    byId("sign-in").hidden = true;
    byId("sample").hidden = !status.sample;
    document.querySelector("nav").hidden = false;
    for (const control of document.querySelectorAll(".changes button")) control.disabled = status.token !== "full";
    show("search");
    return "Open a mark to begin.";
  });
}

function start() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? sessionStorage.getItem("token");
  history.replaceState(null, "", location.pathname);
  if (token) signIn(token);
  else byId("sign-in").hidden = false;
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn(byId("token").value.trim());
};
byId("to-search").onclick = () => show("search");
byId("to-enrol").onclick = () => show("enrol");
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  const { files } = event.dataTransfer;
  if (!files.length || !view) return;
  const input = byId(view === "search" ? "mark-file" : "print-file");
  input.files = files;
  input.dispatchEvent(new Event("change"));
};
window.onhashchange = start;
start();
