"""When two spellings are one identity."""

import re
import unicodedata

from thenar.base.errors import ThenarError

MAX_IDENTITY = 1000  # characters

# Soft hyphens, zero-width spaces, byte order marks and marks of direction come along with pasted text.
STRAY = re.compile(r"[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")
# Joiners, fillers and variation selectors belong to some spellings, but cannot be told by eye or typed with ease.
UNSEEN = re.compile(r"[\u034f\u115f\u1160\u200c\u200d\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e01ef]")
# Ligatures, Arabic presentation forms, wide and narrow forms, and styled letters. A superscript is not among them.
TYPESET = re.compile(r"[\u0132\u0133\ufb00-\ufdff\ufe70-\uffef\U0001d400-\U0001d7ff]+")
DASHES = re.compile(r"[\u2010-\u2015\u2212]")
APOSTROPHES = re.compile(r"[\u02bc\u2018\u2019\u2032]")
# The Cyrillic and then the Greek letters that are drawn as Latin ones.
TWINS = str.maketrans(
    "\u0410\u0412\u0421\u0415\u041d\u0406\u0408\u041a\u041c\u041e\u0420\u0405\u0422\u0425\u0423"
    "\u0430\u0441\u0435\u0456\u0458\u043e\u0440\u0455\u0445\u0443"
    "\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7\u03a5\u0396\u03bf\u03bd",
    "ABCEHIJKMOPSTXY" + "aceijopsxy" + "ABEHIKMNOPTXYZov",
)


def check_identity(identity: str) -> None:
    if not isinstance(identity, str) or not 0 < len(identity) <= MAX_IDENTITY or "\0" in identity:
        raise ThenarError(f"an identity must be text of 1 to {MAX_IDENTITY} characters, not {str(identity)[:40]!r}")


def check_new_identity(identity: str) -> None:
    check_identity(identity)
    if not plain(identity):
        raise ThenarError(f"the identity {identity[:40]!a} is blank; give a name or a number")


def normalise(identity: str) -> str:
    """The spelling that is stored: composed, with single spaces between words and none around them."""
    return unicodedata.normalize("NFC", " ".join(STRAY.sub("", identity).split()))


def plain(identity: str) -> str:
    """Equal for spellings that differ only in how they were typed or set, which are one identity."""
    text = TYPESET.sub(lambda found: unicodedata.normalize("NFKC", found[0]), UNSEEN.sub("", identity))
    return normalise(APOSTROPHES.sub("'", DASHES.sub("-", text)))


def likeness(identity: str) -> str:
    """Equal also for spellings that look the same in different alphabets, which may be different people."""
    return unicodedata.normalize("NFD", plain(identity)).translate(TWINS)
