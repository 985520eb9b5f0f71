// A list of prints to compare with the mark, and stepping through it.

import { byId, counted, element, scoreOf, work } from "./api.js";
import { Pairing } from "./pairing.js";
import { mayLeave } from "./unsaved.js";

const VERDICTS = {
  match: "A candidate reaches the threshold. It is a lead for an examiner, not an identification.",
  review: "Nobody reaches the threshold, but the first candidate is worth a look.",
  "no match": "Nobody matches.",
  inconclusive: "Nobody matches, but the mark is too poor to rule anybody out.",
};

export function verdictOf(found) {
  const size = `${counted(found.searched, "print")} searched, with a threshold of ${found.threshold.toFixed(0)}.`;
  const damage = found.damage?.length ? ` ${counted(found.damage.length, "print")} could not be read.` : "";
  const old = found.outdated ? ` The gallery holds ${counted(found.outdated, "old template")} to refresh.` : "";
  const verdict = found.candidates.length ? VERDICTS[found.decision] : "Nothing was searched, so nobody is ruled out.";
  return `${verdict} ${size}${damage}${old}`;
}

export class Candidates {
  listed = [];
  current = -1;

  constructor(bench, concluding) {
    Object.assign(this, { bench, concluding });
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
  }

  clear() {
    this.listed = [];
    this.bench.pairing = null;
    byId("results").hidden = byId("more").hidden = true;
    this.concluding.close();
    this.bench.redraw();
  }

  // A blind candidate has only its number. `first` is the one to open.
  async list(listed, probe, verdict, first = 0) {
    this.clear();
    Object.assign(this, { probe });
    this.extend(listed);
    byId("verdict").textContent = verdict;
    byId("results").hidden = false;
    return listed.length ? this.open(first) : "There was no print to search.";
  }

  extend(listed) {
    const open = this.bench.pairing?.number;
    this.listed = listed;
    this.current = listed.findIndex((one) => one.print === open);
    byId("candidates").replaceChildren(...listed.map((one, rank) => this.item(one, rank)));
  }

  item(candidate, rank) {
    const words = candidate.blind ? "to verify" : `${scoreOf(candidate)}, ${candidate.decision}`;
    const button = element("button", element("b", `${rank + 1}. ${titleOf(candidate)}`), element("span", words));
    button.dataset.decision = candidate.decision ?? "";
    button.setAttribute("aria-current", rank === this.current);
    button.onclick = () => this.choose(() => rank);
    return element("li", button);
  }

  step(way) {
    this.choose((count) => (this.current + way + count) % count);
  }

  choose(rankAmong) {
    if (mayLeave(this.concluding.unsaved))
      work("Fetching the candidate", () => (this.listed.length ? this.open(rankAmong(this.listed.length)) : ""));
  }

  async open(rank) {
    const { listed, bench } = this;
    const candidate = listed[rank];
    const pairing = await Pairing.load(candidate.print, this.probe, bench.markup.layers, Boolean(candidate.blind));
    if (listed !== this.listed) return ""; // the mark was edited meanwhile
    this.current = rank;
    byId("candidates").querySelectorAll("button").forEach((one, k) => one.setAttribute("aria-current", k === rank));
    const shown = `${candidate.name || `print ${candidate.print}`}, shown by ${pairing.layers.shownBy}`;
    const facts = candidate.blind ? "" : `; ${factsOf(candidate, pairing.fit)}`;
    byId("print-caption").textContent = `${candidate.blind ? "" : `${candidate.identity}: `}${shown}${facts}`;
    await this.concluding.open(pairing);
    bench.compareWith(pairing);
    const decision = candidate.blind ? "to verify blind" : candidate.decision;
    return `Candidate ${rank + 1} of ${listed.length}: ${titleOf(candidate)}, ${decision}.`;
  }
}

const titleOf = (candidate) => (candidate.blind ? `print ${candidate.print}` : candidate.identity);

function factsOf(candidate, fit) {
  const facts = [
    scoreOf(fit),
    counted(fit.pairs.length, "pair"),
    fit.regions.length && `on the ${fit.regions.join(" and the ")}`,
    fit.rotation !== null && `turned ${Math.abs(fit.rotation).toFixed(0)}°`,
    fit.mirrored && "mirrored",
    !fit.calibrated && "uncalibrated",
    fit.positions_differ && "the positions differ",
    ...Object.entries(candidate.meta ?? {}).map((fact) => fact.join("=")),
  ];
  return facts.filter(Boolean).join(", ");
}
