// Signing in, choosing a view, and dropping files.

import { byId, showGallery, showView, useToken, work } from "./api.js";
import { listCases } from "./cases.js";
import "./enrol.js";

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
    for (const control of document.querySelectorAll("#search-view .changes button")) control.disabled = status.role === "reader";
    for (const control of document.querySelectorAll("#enrol-view .changes button")) control.disabled = status.role !== "registrar";
    Object.assign(byId("by"), { defaultValue: status.user ?? "", readOnly: Boolean(status.user) });
    const positions = Object.entries(status.positions).filter(([code]) => Number(code));
    const choices = positions.map(([code, name]) => new Option(name, code));
    byId("mark-position").replaceChildren(new Option("as found", ""), ...choices);
    showView("search");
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
byId("to-search").onclick = () => showView("search");
byId("to-enrol").onclick = () => showView("enrol");
byId("to-cases").onclick = () => {
  showView("cases");
  work("Listing the cases", listCases);
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  const { files } = event.dataTransfer;
  const input = document.querySelector("main:not([hidden]) [type=file]");
  if (!files.length || !input) return;
  input.files = files;
  input.dispatchEvent(new Event("change"));
};
window.onhashchange = start;
start();
