// Requests to the service, and telling the user how they go. Text is only ever set as text, never as HTML.

export const byId = (id) => document.getElementById(id);

const BUSY_TRIES = 10;
let token = "";
let working = Promise.resolve();

export function useToken(value) {
  token = value;
}

// A field may be a list, and one that is null or empty is left out.
export async function ask(path, fields) {
  const body = fields && new FormData();
  for (const [name, given] of Object.entries(fields ?? {}))
    for (const value of [given].flat()) if (value !== null && value !== "") body.append(name, value);
  const request = { method: fields ? "POST" : "GET", headers: { Authorization: `Bearer ${token}` }, body };
  for (let tries = 1; ; tries++) {
    const response = await fetch(path, request).catch(() => {
      throw new Error("The service does not answer. Check that it is still running.");
    });
    if (response.ok) return response;
    if (response.status !== 503 || tries === BUSY_TRIES) throw await failureOf(response);
    say("The service is busy. Waiting for a turn…");
    await new Promise((resolve) => setTimeout(resolve, 1000 * (Number(response.headers.get("Retry-After")) || 1)));
  }
}

export async function askJson(path, fields) {
  return (await ask(path, fields)).json();
}

async function failureOf(response) {
  if (response.status === 401) return new Error("The service does not know that token.");
  const body = await response.json().catch(() => null);
  return new Error(body?.error?.message ?? `The service failed, with status ${response.status}.`);
}

export function say(text) {
  byId("status").textContent = text;
}

export function complain(text) {
  byId("error").textContent = text;
  byId("error").hidden = !text;
}

// Jobs run one after another, so that a slow answer cannot overwrite a later one. Each returns what to say of it.
export function work(doing, job) {
  working = working.then(async () => {
    complain("");
    say(`${doing}…`);
    byId("progress").hidden = false;
    try {
      say((await job()) ?? "");
    } catch (error) {
      say("");
      complain(error.message);
    }
    byId("progress").hidden = true;
  });
}

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

export function lines(id) {
  return byId(id).value.split("\n").filter((line) => line.trim());
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export const scoreOf = (candidate) => `score ${candidate.score.toFixed(1)}`;

export function pathOf(collection, name) {
  if (/^\.\.?$/.test(name)) throw new Error("A name of dots alone cannot be sent. Choose another.");
  return `v1/${collection}/${encodeURIComponent(name)}`;
}

export function showView(name) {
  for (const view of ["search", "cases", "enrol"]) {
    byId(`${view}-view`).hidden = view !== name;
    byId(`to-${view}`).setAttribute("aria-pressed", view === name);
  }
}

export async function showGallery() {
  const status = await askJson("v1/status");
  const held = `${counted(status.prints, "print")} and ${counted(status.unsolved, "unsolved mark")}`;
  byId("gallery").textContent = `${status.gallery}: ${held}. ${status.user ?? "Signed in"}, as ${status.role}`;
  return status;
}
