// The list that a search gives, and stepping through it.

import { askJson, byId, counted, element, scoreOf, work } from "./api.js";

const VERDICTS = {
  match: "A candidate reaches the threshold. It is a lead for an examiner, not an identification.",
  review: "Nobody reaches the threshold, but the first candidate is worth a look.",
  "no match": "Nobody matches.",
  inconclusive: "Nobody matches, but the mark is too poor to rule anybody out.",
};

export class Candidates {
  found = null;
  current = -1;

  constructor(bench) {
    this.bench = bench;
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
  }

  clear() {
    this.found = this.bench.fit = null;
    byId("results").hidden = true;
    this.bench.redraw();
  }

  async list(found, probe) {
    this.clear();
    Object.assign(this, { found, probe });
    const size = `${counted(found.searched, "print")} searched, with a threshold of ${found.threshold.toFixed(0)}.`;
    const damage = found.damage.length ? ` ${counted(found.damage.length, "print")} could not be read.` : "";
    const old = found.outdated ? ` The gallery holds ${counted(found.outdated, "old template")} to refresh.` : "";
    const verdict = found.candidates.length ? VERDICTS[found.decision] : "Nothing was searched, so nobody is ruled out.";
    byId("verdict").textContent = `${verdict} ${size}${damage}${old}`;
    byId("candidates").replaceChildren(...found.candidates.map((one, rank) => this.item(one, rank)));
    byId("results").hidden = false;
    return found.candidates.length ? this.open(0) : "There was no print to search.";
  }

  item(candidate, rank) {
    const words = `${scoreOf(candidate)}, ${candidate.decision}`;
    const button = element("button", element("b", `${rank + 1}. ${candidate.identity}`), element("span", words));
    button.dataset.decision = candidate.decision;
    button.onclick = () => work("Fetching the candidate", () => this.found && this.open(rank));
    return element("li", button);
  }

  step(way) {
    work("Fetching the candidate", () => {
      const count = this.found?.candidates.length;
      return count ? this.open((this.current + way + count) % count) : "";
    });
  }

  async open(rank) {
    const { found } = this;
    const candidate = found.candidates[rank];
    const fit = await askJson(`v1/prints/${candidate.print}/fit`, { probe: this.probe });
    if (found !== this.found) return ""; // the mark was edited meanwhile
    this.current = rank;
    byId("candidates").querySelectorAll("button").forEach((one, k) => one.setAttribute("aria-current", k === rank));
    const facts = [
      counted(fit.pairs.length, "pair"),
      fit.regions.length && `on the ${fit.regions.join(" and the ")}`,
      fit.rotation !== null && `turned ${Math.abs(fit.rotation).toFixed(0)}°`,
      fit.mirrored && "mirrored",
      !fit.calibrated && "uncalibrated",
      candidate.positions_differ && "the positions differ",
      ...Object.entries(candidate.meta).map((fact) => fact.join("=")),
    ];
    const described = facts.filter(Boolean).join(", ");
    const name = candidate.name || `print ${candidate.print}`;
    byId("print-caption").textContent = `${candidate.identity}: ${name}, shown by ${fit.shown_by}; ${described}`;
    await this.bench.compareWith(fit);
    return `Candidate ${rank + 1} of ${found.candidates.length}: ${candidate.identity}, ${candidate.decision}.`;
  }
}
