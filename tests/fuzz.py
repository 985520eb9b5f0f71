"""Coverage-guided fuzzing of the parsers, as far as pixels or minutiae. It needs `pip install atheris`.

    python tests/fuzz.py TARGET CORPUS --seconds 600

The only failure allowed is a ThenarError of one short line. Anything else ends the run with a status other than 0, and
leaves its input beside the corpus folder, which belongs outside the repository.
"""

import argparse
import sys
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["thenar"]):
    from mutations import decode_all
    from packing import parser_seeds

    import thenar.formats.nist_xml  # noqa: F401 - it would load later, uninstrumented

LONGEST_INPUT = 8192  # bytes
MOST_SECONDS, MOST_MEGABYTES = 20, 2560  # for one input, which may truly be an image of 100 megapixels


def main() -> None:
    targets = parser_seeds()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=targets)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seconds", type=int, default=600, help="of wall clock")
    options = parser.parse_args()

    seeds, all_hints = targets[options.target]
    options.corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (options.corpus / f"seed-{number}").write_bytes(seed)

    def try_one(content: bytes) -> None:
        for hints in all_hints:
            decode_all(content, hints)

    warnings.simplefilter("ignore")  # Pillow's, of odd metadata
    flags = {
        "max_total_time": options.seconds,
        "max_len": LONGEST_INPUT,
        "timeout": MOST_SECONDS,
        "rss_limit_mb": MOST_MEGABYTES,
        "artifact_prefix": f"{options.corpus.resolve()}-",
        "print_final_stats": 1,
    }
    atheris.Setup([sys.argv[0], str(options.corpus), *(f"-{name}={value}" for name, value in flags.items())], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
