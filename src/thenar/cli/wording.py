"""The command line's words for the Python names in the library's messages."""

from thenar.base.messages import Api, Remedy

FLAGS = {
    "afresh": "--afresh",
    "best": "--best",
    "card": "--card",
    "check": "--check",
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
    "Gallery.cases": "case list",
    "Gallery.enroll": "enroll",
    "Gallery.prints": "gallery list",
    "Gallery.refresh": "gallery refresh",
    "Gallery.remove": "gallery remove GALLERY",
    "Gallery.search": "search",
    "Model.enroll": "hand enroll",
    "Model.remove": "hand remove",
    "list(Parameters())": "info --parameters",
    "thenar.export": "convert",
    "thenar.hand": "hand",
}


def command_words(remedy: Remedy) -> str:
    """Such as --ppi, --print 1 --print 2, or `thenar enroll`."""
    if isinstance(remedy, Api):
        prints = "".join(f" --print {number}" for number in remedy.prints or [])
        return f"`thenar {COMMANDS[remedy.name]}{prints}`"
    flag = FLAGS.get(remedy.name)
    if not flag:
        return str(remedy)
    if remedy.value is None or remedy.value is True:
        return flag
    values = remedy.value if isinstance(remedy.value, list) else [remedy.value]
    return " ".join(f"{flag} {value}" for value in values)
