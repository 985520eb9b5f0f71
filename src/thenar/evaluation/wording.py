"""An evaluation's figures as rows of text, for the terminal and the report alike."""

from typing import Any

from thenar.base.printable import counted
from thenar.evaluation.rates import LEAST_ERRORS
from thenar.evaluation.summary import percent

Rows = list[tuple[str, ...]]


def verification_rows(s: dict[str, Any]) -> Rows:
    whose = f" of {s['identities']} identities" if "identities" in s else ""
    same_side = pair_rates(s["same_side"]) if s["same_side"] else []
    return [
        ("Prints", f"{s['prints']}{whose}; {s['failed']} failed to extract"),
        *pair_rates(s),
        *((f"Same side: {name}", value) for name, value in same_side),
        *([("Rank-1", percent(s["rank1"], s["rank1_interval"]))] if "rank1" in s else []),
        (
            f"At threshold {s['threshold']:g}",
            f"{counted(s['false_matches'], 'false match', 'false matches')}, "
            f"{counted(s['false_non_matches'], 'false non-match', 'false non-matches')}",
        ),
        *_run_rows(s),
    ]


def identification_rows(s: dict[str, Any]) -> Rows:
    searches, *points = search_rates(s)
    source = "unenrolled probes"
    if s["nonmated_from"] != source:
        source = "each probe with its own identity left out, since no readable probe is unenrolled"
    own = f"{counted(s['own_files'], 'probe')} also in the gallery, and not compared with itself"
    at = f"at threshold {s['threshold']:g}"
    return [
        ("Probes", f"{s['probes']:,}; {s['failed_probes']} failed to extract"),
        (
            "Gallery",
            f"{counted(s['gallery_prints'], 'print')} of {s['identities']:,} identities; "
            f"{s['failed_gallery_prints']} more failed to extract",
        ),
        *([("Own files", own)] if s["own_files"] else []),
        searches,
        ("Non-mated searches", source),
        ("Rank-1", percent(s["rank1"], s["rank1_interval"])),
        *((f"Rank-{rank}", percent(s["cmc"][rank - 1])) for rank in (5, 10, 20, 100) if rank < s["identities"]),
        *points,
        (f"FNIR {at}", f"{s['false_negatives']} of {s['mated_searches']}: {percent(s['fnir'], s['fnir_interval'])}"),
        (f"FPIR {at}", f"{s['false_positives']} of {s['nonmated_searches']}: {percent(s['fpir'], s['fpir_interval'])}"),
        ("Stranger first", f"{counted(s['strangers_first'], 'mated search', 'mated searches')} {at}"),
        *_run_rows(s),
    ]


def pair_rates(s: dict[str, Any]) -> Rows:
    return [
        ("Pairs", f"{s['genuine']:,} genuine, {s['impostor']:,} impostor"),
        ("EER", _point(s, "eer")),
        *((f"FNMR at FMR {fmr}", _target(s, "fnmr_at_fmr", fmr, "pairs")) for fmr in s["fnmr_at_fmr"]),
        ("FNMR at FMR 0", _point(s, "fnmr_at_zero_fmr")),
    ]


def search_rates(s: dict[str, Any]) -> Rows:
    return [
        ("Searches", f"{s['mated_searches']:,} mated, {s['nonmated_searches']:,} non-mated"),
        *((f"FNIR at FPIR {fpir}", _target(s, "fnir_at_fpir", fpir, "searches")) for fpir in s["fnir_at_fpir"]),
        ("FNIR above every stranger", _point(s, "fnir_at_zero_fpir")),
    ]


def _point(s: dict[str, Any], key: str) -> str:
    return _beside(s[key], s.get(f"{key}_interval"), s[f"{key}_threshold"])


def _target(s: dict[str, Any], key: str, target: str, trials: str) -> str:
    if s[key][target] is None:
        strangers = "impostor" if trials == "pairs" else "non-mated"
        return f"too few {trials} (needs {round(LEAST_ERRORS / float(target)):,} {strangers})"
    return _beside(s[key][target], s.get(f"{key}_intervals", {}).get(target), s[f"{key}_thresholds"][target])


def _beside(rate: float, interval: list[float] | None, threshold: float) -> str:
    return f"{percent(rate, interval)} at threshold {threshold}"


def _run_rows(s: dict[str, Any]) -> Rows:
    extraction = "none needed"
    if s["extracted"]:
        extraction = f"{s['seconds_per_extraction']:.3f} s each, {counted(s['extracted'], 'print')}"
    return [
        ("Not fully registered", counted(s["registration_failures"], "print")),
        ("Extraction", extraction),
        ("Matching", f"{s['seconds_per_match'] * 1e6:.0f} µs a pair, elapsed"),
        ("Parameters", s["parameters"] + ("" if s["calibrated"] else "; scores are uncalibrated")),
    ]
