"""Reading the numbers of a worked solution, so that two of them can be compared."""

import re
import unicodedata
from dataclasses import dataclass

_NAMES_A_STEP = re.compile(r"^[ *#(]*\d+[.:)、](?!\d)(?=.*\w)|\b[Ss]teps? \d+|第\s*\d+\s*步", re.MULTILINE)
_POWER_OF_A_UNIT = re.compile(r"(?<=[a-z]{2})\^\{?[23]\}?|(?<=\bm)\^\{?[23]\}?|[²³]")
# With braces and backslashes, it is how LaTeX writes them.
_THOUSANDS = re.compile(r"(?<=\d)(?:,|\{,\}|,?\\[,!]|[ '])(?=\d{3}(?!\d))")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")
_DIGITS = r"\d+(?:[.,]\d+)?|(?<![\w.)])\.\d+"
_NUMBER = re.compile(rf"((?<![\w)}}%])-\\?[$€£¥]?)?({_DIGITS})(?:/(\d+)(?!\.?\d))?( ?\\?%)?", re.ASCII)


@dataclass(frozen=True)
class Number:
    value: float
    rounding: float
    """How far the true value may lie from it, by its decimal places."""
    is_percent: bool

    def equals(self, other: "Number") -> bool:
        """25% is 25 or 0.25, since either side may leave the sign out."""
        scales = [1] if self.is_percent == other.is_percent else [1, 0.01 if self.is_percent else 100]
        return any(
            abs(self.value * scale - other.value) <= max(self.rounding * scale, other.rounding, 1e-9)
            for scale in scales
        )


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _POWER_OF_A_UNIT.sub("", text)).replace("−", "-")
    return _THOUSANDS.sub("", _LATEX_FRACTION.sub(r"\1/\2", _NAMES_A_STEP.sub("", text)))


def numbers(text: str) -> list[Number]:
    found = []
    for minus, digits, under, percent in _NUMBER.findall(_plain(text)):
        whole, _, places = digits.replace(",", ".").partition(".")
        value = float(f"{whole or 0}.{places}") / (float(under or 1) or 1)
        # A short decimal, such as 0.5, is more often exact than rounded.
        rounding = 0.5 * 10 ** -len(places) if len(digits.lstrip("0.,")) > 2 and places else 0
        found.append(Number(-value if minus else value, rounding, bool(percent)))
    return found


def figures(text: str) -> set[float]:
    """As they are written: without signs, and with a fraction as its two parts."""
    return {float(digits.replace(",", ".")) for digits in re.findall(_DIGITS, _plain(text), re.ASCII)}
