"""The command line's words for the Python names in the library's messages."""

import re

from thenar.base.errors import SETTING

FLAGS = {
    "afresh": "--afresh",
    "best": "--best",
    "card": "--card",
    "choice": "--choice",
    "convention": "--convention",
    "distances": "--distances",
    "image": "--image",
    "join": "--join",
    "kind": "--kind",
    "labels": "--labels",
    "look_alikes": "--look-alikes",
    "mark": "--mark",
    "meta": "--meta",
    "number": "--print (--print-a and --print-b for compare)",
    "position": "--position",
    "ppi": "--ppi",
    "prefix": "--prefix",
    "prints": "--print",
    "region": "--region",
    "roi": "--roi",
    "size": "--size",
    "threshold": "--threshold",
    "top": "--top",
    "unencrypted": "--unencrypted",
    "where": "--where",
    "workers": "--workers",
}
COMMANDS = {
    "`Gallery.enroll`": "`thenar enroll`",
    "`Gallery.prints`": "`thenar gallery list`",
    "`Gallery.refresh`": "`thenar gallery refresh`",
    "`Gallery.search`": "`thenar search`",
    "`Model.enroll`": "`thenar hand enroll`",
    "`Model.remove`": "`thenar hand remove`",
    "`list(Parameters())`": "`thenar info --parameters`",
    "`thenar.export`": "`thenar convert`",
    "`thenar.hand`": "`thenar hand`",
}
REMOVAL = re.compile(r"`Gallery\.remove\(prints=\[(\d+)\]\)`")


def reworded(message: str) -> str:
    """With `ppi=` as --ppi, `prints=[1, 2]` as --print 1 --print 2, and `Gallery.enroll` as `thenar enroll`."""
    for name, command in COMMANDS.items():
        message = message.replace(name, command)
    message = REMOVAL.sub(r"`thenar gallery remove GALLERY --print \1`", message)
    return SETTING.sub(_as_flag, message)


def _as_flag(setting: re.Match[str]) -> str:
    flag = FLAGS.get(setting["name"])
    if not flag:
        return setting[0]
    if setting["value"] in ("", "True"):
        return flag
    return " ".join(f"{flag} {value}" for value in re.findall(r"[\w.]+", setting["value"]))
