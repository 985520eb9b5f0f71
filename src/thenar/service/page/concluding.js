// The form in which an examiner concludes on the mark and the open candidate.

import { currentView } from "./adjustments.js";
import { ask, askJson, byId, download, element, pathOf, work } from "./api.js";

function inWords({ conclusion, blind, by, time, note }) {
  const when = new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return `${conclusion}${blind ? ", verified blind," : ""} by ${by} on ${when}${note ? `: ${note}` : ""}`;
}

export function showHistory(conclusions) {
  const items = conclusions.map((one) => element("li", `${one.identity ?? "An erased print"}: ${inWords(one)}`));
  byId("history").replaceChildren(...items);
}

export class Concluding {
  pairing = null;

  // `mark.filed()` gives its case and its number, or throws while it has changes that are not filed.
  constructor(mark) {
    this.mark = mark;
    byId("concluding").onsubmit = (event) => {
      event.preventDefault();
      work("Adding the conclusion", () => this.conclude());
    };
    byId("save-case-report").onclick = () => work("Writing the report", () => this.saveReport());
  }

  get unsaved() {
    return Boolean(this.pairing && (this.pairing.changed || byId("note").value || this.chosen));
  }

  get chosen() {
    return document.querySelector("[name=conclusion]:checked")?.value;
  }

  close() {
    this.pairing = null;
    byId("concluding").hidden = byId("pair-tools").hidden = true;
    byId("concluding").reset();
  }

  // The pairs are as the latest conclusion left them, unless it is to be verified blind.
  async open(pairing) {
    this.close();
    this.pairing = pairing;
    const earlier = await this.showEarlier();
    const marked = earlier.findLast((one) => one.added.length || one.rejected.length);
    if (marked) {
      pairing.restore(marked);
      await pairing.layAgain();
    }
    byId("concluding").hidden = byId("pair-tools").hidden = false;
  }

  async showEarlier() {
    const filed = this.mark.filedAs();
    const held = filed && !this.pairing.blind ? (await askJson(pathOf("cases", filed.case))).conclusions : [];
    const ofMark = held.filter((one) => one.mark === filed.mark);
    const earlier = ofMark.filter((one) => one.print === this.pairing.number);
    showHistory(ofMark);
    byId("conclusions").replaceChildren(...earlier.map((one) => element("li", inWords(one))));
    return earlier;
  }

  async conclude() {
    const { pairing } = this;
    const filed = this.mark.filed();
    const stated = { conclusion: this.chosen, by: byId("by").value, note: byId("note").value };
    const pair = { mark: filed.mark, print: pairing.number, blind: pairing.blind };
    const path = `${pathOf("cases", filed.case)}/conclusions`;
    const done = await askJson(path, { ...stated, ...pair, ...pairing.fields(), ...currentView() });
    pairing.changed = false;
    byId("concluding").reset();
    this.mark.viewIsSaved();
    if (pairing.blind) await this.mark.endBlind(pairing.number);
    else await this.showEarlier();
    const differing = done.differing.map((one) => ` It differs from the ${one.conclusion} by ${one.by}.`).join("");
    return `Concluded: ${done.conclusion}.${differing || (done.blind ? " It agrees with the first." : "")}`;
  }

  async saveReport() {
    const { number, blind } = this.pairing;
    const filed = this.mark.filed();
    const report = await ask(`${pathOf("cases", filed.case)}/report`, { mark: filed.mark, print: number, blind });
    download(await report.blob(), `mark-${filed.mark}-print-${number}.html`);
    return "The case's report is saved.";
  }
}
