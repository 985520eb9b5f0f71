"""Users' names, made safe to show."""

UNDECODED = range(0xDC80, 0xDD00)  # how Python holds the bytes of a file name that are not UTF-8


def printable(text: object) -> str:
    """With backslash escapes for whatever could steer a terminal, or break a picture or a page."""
    shown = str(text)
    if shown.isprintable():
        return shown
    return "".join(character if character.isprintable() else _escape(character) for character in shown)


def _escape(character: str) -> str:
    code = ord(character)
    return f"\\x{code & 0xFF:02x}" if code in UNDECODED else ascii(character)[1:-1]


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 print" or "1,200 prints"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
