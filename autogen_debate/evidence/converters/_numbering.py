"""Word's automatic numbers. The file holds only the rules, yet the text says "see 3.2"."""

import re
from typing import Any

from ._xml import attribute, child, is_on, value

LEVELS = 9

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9}
_ROMAN |= {"V": 5, "IV": 4, "I": 1}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_CHINESE = ("chineseCounting", "japaneseCounting", "taiwaneseCounting")


def numeral(number: int, style: str) -> str:
    """Digits, for a style that is not known."""
    if style == "none":
        return ""
    if not 0 < number < 1000:
        return str(number)
    if style.endswith("Letter"):
        letters = chr(ord("A") + (number - 1) % 26) * ((number - 1) // 26 + 1)
        return letters.lower() if style.startswith("lower") else letters
    if style.endswith("Roman"):
        return _roman(number).lower() if style.startswith("lower") else _roman(number)
    if style.startswith(_CHINESE):
        return _chinese(number)
    if number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    return f"{number:02}" if style == "decimalZero" else str(number)


def _roman(number: int) -> str:
    letters = ""
    for letter, worth in _ROMAN.items():
        count, number = divmod(number, worth)
        letters += letter * count
    return letters


def _chinese(number: int) -> str:
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    words = "".join("零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + unit for digit, unit in places)
    return re.sub("^一十", "十", words.strip("零"))


class Numbering:
    """Counts paragraphs as they are met."""

    def __init__(self, definitions: Any) -> None:
        elements = [] if definitions is None else list(definitions)
        self._lists = {attribute(item, "numId"): item for item in elements if attribute(item, "numId")}
        self._schemes = {
            attribute(item, "abstractNumId"): item for item in elements if attribute(item, "abstractNumId")
        }
        self._by_style = {value(item, "styleLink"): item for item in self._schemes.values()}
        self._counts: dict[Any, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, list_id: str, level: int | None, style: str | None) -> str:
        """The next number of a list, indented. With no level, the paragraph's style tells it."""
        instance = self._lists.get(list_id)
        scheme = self._schemes.get(value(instance, "abstractNumId"))
        if value(scheme, "numStyleLink"):
            scheme = self._by_style.get(value(scheme, "numStyleLink"))
        if instance is None or scheme is None:
            return ""
        overrides = _by_level(instance.findall("{*}lvlOverride"))
        levels = _by_level(scheme.findall("{*}lvl")) | _by_level(instance.findall("{*}lvlOverride/{*}lvl"))
        if level is None:
            level = next((key for key, item in levels.items() if style and value(item, "pStyle") == style), 0)
        if level not in levels:
            return ""
        counts = self._counts.setdefault(scheme, {})  # Lists that share a scheme count on from each other.
        restart = value(overrides.get(level), "startOverride")
        if restart and (list_id, level) not in self._begun:
            counts[level] = int(restart) - 1
        self._begun.add((list_id, level))
        _advance(counts, levels, level)
        return "  " * level + _written(counts, levels, level)


def _by_level(elements: list[Any]) -> dict[int, Any]:
    return {int(attribute(item, "ilvl") or 0): item for item in elements}


def _advance(counts: dict[int, int], levels: dict[int, Any], level: int) -> None:
    for other in range(LEVELS):
        start = int(value(levels.get(other), "start") or 0)
        if other < level:
            counts.setdefault(other, start)
        elif other == level:
            counts[other] = counts.get(other, start - 1) + 1
        elif level < int(value(levels.get(other), "lvlRestart") or other):
            counts.pop(other, None)


def _written(counts: dict[int, int], levels: dict[int, Any], level: int) -> str:
    if value(levels[level], "numFmt") == "bullet":
        return "- "

    def number(match: re.Match[str]) -> str:
        place = int(match[1]) - 1
        style = None if is_on(child(levels[level], "isLgl")) else value(levels.get(place), "numFmt")
        return numeral(counts.get(place, 1), style or "decimal")

    label = re.sub("%([1-9])", number, value(levels[level], "lvlText") or "")
    return f"{label} " if label else ""
