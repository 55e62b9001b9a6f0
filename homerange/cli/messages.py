"""What the commands say on standard error."""

import logging

log = logging.getLogger("homerange")


def printable(text: str) -> str:
    """Users' text, without the characters that a terminal would act on."""
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text)
