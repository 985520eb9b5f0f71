// The view that lists the cases, with what waits in each. It is blind, so that a verifier can pass through it.

import { askJson, byId, counted, element, showView, work } from "./api.js";
import { mayLeaveMark, reopen } from "./search.js";

function button(text, name, mark, options) {
  const made = element("button", text);
  made.onclick = () => {
    if (!mayLeaveMark()) return;
    showView("search");
    work("Opening the mark", () => reopen({ case: name, mark }, options));
  };
  return made;
}

function row({ case: name, marks, hits, conclusions, to_verify: unverified }) {
  const pairOf = ({ mark, print }) => `mark ${mark} and print ${print}`;
  const cells = [
    marks.map(({ mark, name: file }) => button(`Open mark ${mark}${file && `: ${file}`}`, name, mark)),
    hits.map((hit) => button(`Hit: ${pairOf(hit)}`, name, hit.mark, { print: hit.print })),
    unverified.map((one) => button(`Verify blind: ${pairOf(one)}`, name, one.mark, { print: one.print, blind: true })),
    [`${conclusions.length}`],
  ];
  return element("tr", Object.assign(element("th", name), { scope: "row" }), ...cells.map((held) => element("td", ...held)));
}

// Those with work waiting come first.
export async function listCases() {
  const { cases } = await askJson("v1/cases?blind=true");
  const waits = (one) => Boolean(one.hits.length || one.to_verify.length);
  byId("cases").replaceChildren(...cases.toSorted((a, b) => waits(b) - waits(a)).map(row));
  const total = (key) => cases.reduce((sum, one) => sum + one[key].length, 0);
  const waiting = `${counted(total("hits"), "hit")} waiting and ${total("to_verify")} to verify`;
  return `${counted(cases.length, "case")}, with ${waiting}.`;
}
