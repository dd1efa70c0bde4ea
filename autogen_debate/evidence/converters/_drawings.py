"""The text of shapes, charts and SmartArt, which Word and PowerPoint write alike."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ._extracted import Run, colour_name, join_runs, table_row
from ._numbering import numeral
from ._symbols import formula, symbols
from ._xml import attribute, child, related, tag, value

_EMPHASIS = {"b": "bold", "i": "italic"}
_NUMERALS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


def paragraphs(body: Any) -> Iterator[str]:
    counts = Counter[int]()
    for paragraph in body.iter("{*}p"):
        text = join_runs(map(_run, paragraph))
        if not text.strip():
            continue
        level = min(int(attribute(child(paragraph, "pPr"), "lvl") or 0), 8)
        numbered = child(paragraph, "pPr/buAutoNum")
        counts = Counter({key: count for key, count in counts.items() if key <= level})
        if numbered is None:
            counts[level] = 0
        else:
            number = int(attribute(numbered, "startAt") or 1) + counts[level]
            text = f"{numeral(number, _NUMERALS.get(numbered.get('type', '')[:7], 'decimal'))}. {text}"
            counts[level] += 1
        yield "  " * level + text


def _run(element: Any) -> Run:
    if tag(element) == "br":
        return Run("\n")
    if tag(element) not in ("r", "fld"):
        return Run("".join(map(formula, element.iter("{*}oMath"))))
    look = child(element, "rPr")
    baseline = float((attribute(look, "baseline") or "0").rstrip("%"))
    styles = [style for key, style in _EMPHASIS.items() if attribute(look, key) in ("1", "true")]
    if baseline:
        styles.insert(0, "sup" if baseline > 0 else "sub")
    if child(look, "highlight") is not None:
        styles.append("mark")
    colour = colour_name(value(look, "solidFill/srgbClr"))
    if colour:
        styles.append(colour)
    if attribute(look, "strike") not in (None, "noStrike"):
        styles.append("struck")
    # `sym` is the font of the private-use characters only.
    symbol_font, font = attribute(child(look, "sym"), "typeface"), attribute(child(look, "latin"), "typeface")
    characters = element.findtext("{*}t") or ""
    text = "".join(symbols(item, symbol_font or font if item >= "\uf000" else font) for item in characters)
    return Run(text, tuple(styles))


def graphic_text(reference: Any, part: Any) -> str:
    """SmartArt as its words, and a chart as the numbers that it shows."""
    if tag(reference) == "relIds":
        return "\n".join(["[diagram]", *paragraphs(related(part, reference, "dm"))])
    chart = related(part, reference, "id")
    lines = [" ".join(["[chart]", *paragraphs(chart)])]
    for series in chart.iter("{*}ser"):
        labels = _points(child(series, "cat")) or _points(child(series, "xVal"))
        numbers = _points(child(series, "val")) or _points(child(series, "yVal"))
        name = " ".join(item.text or "" for item in series.findall("{*}tx//{*}v"))
        lines.append(table_row([name, *(f"{labels.get(key, key + 1)}: {number}" for key, number in numbers.items())]))
    for data in chart.findall("{*}chartData/{*}data"):  # Waterfalls and the other newer kinds.
        lines += [table_row(point.text or "" for point in level) for level in data.iter("{*}lvl")]
    return "\n".join(lines)


def _points(source: Any) -> dict[int, str]:
    found: dict[int, str] = {}
    for point in [] if source is None else source.iter("{*}pt"):
        key = int(point.get("idx"))
        found[key] = f"{point.findtext('{*}v') or ''} {found.get(key, '')}".strip()
    return found
