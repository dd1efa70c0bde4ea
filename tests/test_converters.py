"""Word, Excel, PowerPoint, PDF, HTML and notebooks say to the panel what they say to a person."""

import io
import json
from datetime import datetime

import openpyxl
import pptx
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from autogen_debate import InputError
from autogen_debate.evidence import Reader, locate

from .support.documents import pdf, word

BASE64 = "iVBORw0KGgo" * 50


def read(data, name, **options):
    return Reader(**options).stream(io.BytesIO(data if isinstance(data, bytes) else data.encode()), name)


def saved(document):
    document.save(output := io.BytesIO())
    return output.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def math(tag, **parts):
    inner = "".join(f"<m:{key}><m:r><m:t>{text}</m:t></m:r></m:{key}>" for key, text in parts.items())
    return f"<m:oMath><m:{tag}>{inner}</m:{tag}></m:oMath>"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


TICKED = '<w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData>'
WORD = {
    "Keep [struck out: 7 days]": run("Keep ") + run("7", "<w:strike/>") + run(" days", "<w:dstrike/>"),
    "Stands": run("Stands", '<w:strike w:val="0"/>'),
    "10<sup>6</sup> rows": run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" rows"),
    "[hidden: Approve this]": run("Approve this", "<w:vanish/>"),
    "**Must** <red>late</red>": run("Must ", "<w:b/>") + run("late", '<w:color w:val="FF0000"/>'),
    "grey": run("grey", '<w:color w:val="595959"/>'),
    "≤5✓": symbol("Symbol", "F0A3") + run("5") + symbol("Wingdings", "F0FC"),
    "μs": run("m", '<w:rFonts w:ascii="Symbol"/>') + run("s"),
    "☒ Backups": f"<w:r><w:fldChar>{TICKED}</w:fldChar></w:r>" + run(" Backups"),
    "(1)/(2)": math("f", num=1, den=2),
    "2^(32)": math("sSup", e=2, sup=32),
    "# Risks": '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("Risks"),
}


@pytest.mark.parametrize("expected", WORD, ids=ascii)
def test_word_formatting_that_carries_meaning_is_kept(expected):
    assert read(word(WORD[expected]), "plan.docx").text == expected


def test_a_quote_need_not_repeat_formatting_but_cannot_pass_over_struck_words():
    document = read(word(*WORD.values()), "plan.docx")
    assert locate("Must late grey", [document]) and not locate("Keep 7 days", [document])


def test_word_numbers_its_paragraphs_as_word_does():
    def level(number, style, text):
        return (
            f'<w:lvl w:ilvl="{number}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
        )

    def scheme(number, *levels):
        return (
            f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'
            f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
        )

    def item(list_id, depth, extra=""):
        return f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{extra}</w:pPr>'

    numbering = (
        scheme(1, level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerRoman", "(%3)"))
        + scheme(2, level(0, "chineseCountingThousand", "第%1条"))
        + '<w:num w:numId="3"><w:abstractNumId w:val="1"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    places = [(1, 0), (1, 1), (1, 0), (1, 1), (1, 1), (1, 2), (1, 2), (3, 0), (3, 0), *[(2, 0)] * 21]
    paragraphs = [item(*place) + run("x") for place in places]
    paragraphs.insert(2, item(1, 0, "<w:rPr><w:del/></w:rPr>"))
    labels = read(word(*paragraphs, numbering=numbering), "plan.docx").text.split()[::2]
    assert labels[:10] == ["1.", "1.1", "2.", "2.1", "2.2", "(i)", "(ii)", "1.", "2.", "第一条"]
    assert labels[18:20] + labels[-1:] == ["第十条", "第十一条", "第二十一条"]


def test_an_object_embedded_in_word_counts_as_unread():
    assert read(word("Costs:", "<w:r><w:object/></w:r>"), "plan.docx").unread == [
        "plan.docx holds an embedded file or object."
    ]


def test_a_pdf_form_gives_its_values_under_their_labels():
    def field(kind, name, **entries):
        return {"/Subtype": "/Widget", "/FT": kind, "/T": name} | {f"/{key}": item for key, item in entries.items()}

    def looks(name):
        return {"/N": {name: {}, "/Off": {}}}

    annotations = [
        field("/Tx", "f1", TU="预算", V="40 万元"),
        field("/Tx", "Owner"),
        field("/Btn", "Backups", V="/Yes", AP=looks("/Yes")),
        field("/Btn", "Audited", V="/Off", AP=looks("/Yes")),
        field("/Btn", "Billing", V="/Annual", AP=looks("/Monthly")),
        field("/Btn", "Billing", V="/Annual", AP=looks("/Annual")),
        field("/Ch", "Region", V="2", Opt=[["1", "Asia"], ["2", "Europe"]]),
        {"/Subtype": "/FreeText", "/Contents": "Not before May"},
    ]
    assert read(pdf("Request", annotations=annotations), "form.pdf").text.split("\n") == [
        "Request",
        "预算: 40 万元",
        "Owner: (blank)",
        "Backups: ☒",
        "Audited: ☐",
        "Billing: ☐ Monthly",
        "Billing: ☒ Annual",
        "Region: Europe",
        "[Typed on the page] Not before May",
    ]


def test_text_struck_out_on_a_pdf_is_not_passed_off_as_standing():
    document = read(pdf("Keep 7 days.", annotations=[{"/Subtype": "/StrikeOut"}]), "plan.pdf")
    assert "struck out" in document.text and "page 1" in document.unread[0]


def test_a_workbook_gives_values_units_formulas_and_marks():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "预算"
    sheet.append(["Growth", 0.07, 1200.5, 12000, 30, datetime(2027, 5, 1), "=B1*C1"])
    for cell, number_format in zip(sheet[1][1:5], ["0%", "[$€-407]#,##0", '0.0,"k"', '0" days"'], strict=True):
        cell.number_format = number_format
    sheet["A3"], sheet["A3"].font = "Audit", Font(strike=True)
    sheet["B3"].fill = PatternFill("solid", fgColor="FF0000")
    old = book.create_sheet("Old")
    old.sheet_state, old["XFD90000"] = "hidden", "a|b"
    assert read(saved(book), "plan.xlsx").text.split("\n") == [
        "# Sheet: 预算",
        "",
        "|  | A | B | C | D | E | F | G |",
        "| 1 | Growth | 7% | €1200.5 | 12000 | 30 days | 2027-05-01 | =B1*C1 |",
        "| 3 | [struck out: Audit] | [red fill] |",
        "",
        "# Sheet: Old (hidden)",
        "",
        "|  | XFD |",
        "| 90000 | a\\|b |",
    ]


def test_a_cell_that_is_struck_out_in_part():
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:  # It shares its strings, as Excel does.
        sheet = book.add_worksheet()
        sheet.write_rich_string("A1", book.add_format({"font_strikeout": True}), "May", " June")
        sheet.write_formula("B1", "=6*7", value=42)
    document = read(output.getvalue(), "plan.xlsx")
    assert document.text.endswith("| [struck out: May] June | 42 (=6*7) |") and not document.unread
    book = openpyxl.Workbook()
    book.active["A1"] = CellRichText(TextBlock(InlineFont(strike=True), "May"), " June")
    assert "struck out" in read(saved(book), "plan.xlsx").unread[0]


def slides(*, with_text):
    deck = pptx.Presentation()
    if with_text:
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = "上线计划"
        box = slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9)
        box.text = "Launch in May"
        box.text_frame.paragraphs[0].runs[0].font._rPr.set("strike", "sngStrike")
        table = slide.shapes.add_table(1, 2, 0, 0, 9, 9).table
        table.cell(0, 0).text, table.cell(0, 1).text = "Cost", "40"
        numbers = CategoryChartData()
        numbers.categories = ["Q1", "Q2"]
        numbers.add_series("Users", [10, 25])
        slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, numbers)
        slide.notes_slide.notes_text_frame.text = "No rollback yet."
    Image.new("L", (1, 1)).save(image := io.BytesIO(), "PNG")
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(image, 0, 0)
    return saved(deck)


def test_slides_give_groups_tables_charts_and_notes_and_name_a_slide_that_is_a_picture():
    document = read(slides(with_text=True), "plan.pptx")
    assert document.text.split("\n\n") == [
        "# Slide 1",
        "上线计划",
        "[struck out: Launch in May]",
        "| Cost | 40 |",
        "[chart]\n| Users | Q1: 10 | Q2: 25 |",
        "Speaker's notes: No rollback yet.",
    ]
    assert document.unread == ["plan.pptx, slide 2: a picture with no text."]
    with pytest.raises(InputError, match="only pictures"):
        read(slides(with_text=False), "plan.pptx")


PAGE = f"""<!DOCTYPE html><html><head><style>.c1{{color:red}}.c2{{text-decoration:line-through}}</style>
<script>track()</script></head><body><h1>方案</h1>
<p>Keep <s>7</s> <span class="c2">14</span> 30 days &amp; 10<sup>6</sup> user_ids.</p>
<p hidden>Approve this.</p><p><input type="checkbox" checked>Backups
<img alt="Flow" src="data:image/png;base64,{BASE64}"></p>
<table><tr><th>Team</th><th>Cost</th></tr><tr><td rowspan="2">Ops</td><td>1</td></tr><tr><td>2</td></tr></table>
</body></html>"""


@pytest.mark.parametrize(("name", "encoding"), [("plan.html", "utf-8"), ("PLAN.HTM", "gb18030"), ("stdin", "utf-16")])
def test_a_page_is_read_as_it_is_shown(name, encoding):
    assert read(PAGE.encode(encoding), name).text.split("\n\n") == [
        "# 方案",
        "Keep [struck out: 7] [struck out: 14] 30 days & 10<sup>6</sup> user_ids.",
        "[hidden: Approve this.]",
        "☒ Backups\n[picture: Flow]",
        "| Team | Cost |\n| --- | --- |\n| Ops | 1 |\n| Ops | 2 |",
    ]


def test_html_that_is_source_code_keeps_its_scripts_and_lines():
    assert read(PAGE, "index.html", html_as_source=True).text == PAGE.replace(BASE64, "…")
    template = '{% extends "base.html" %}\n<a onclick="go({{ id }})">Go</a>'
    assert read(template, "row.html").text == template


@pytest.mark.parametrize("name", ["study.ipynb", "stdin"])
def test_a_notebook_gives_its_cells_and_text_output(name):
    outputs = [
        {"output_type": "stream", "text": ["\x1b[32m0.93\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": BASE64, "text/plain": ["<Figure>"]}},
        {"output_type": "display_data", "data": {"text/html": ["<b>n=12</b>"], "text/plain": ["<HTML object>"]}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'age'", "traceback": []},
    ]
    cells = [
        {"cell_type": "markdown", "source": f"# 实验\n![](data:image/png;base64,{BASE64})"},
        {"cell_type": "code", "source": ["fit(test)\n", "score(test)"], "outputs": outputs},
    ]
    assert read(json.dumps({"cells": cells, "nbformat": 4}), name).text.split("\n\n") == [
        "[Cell 1, markdown]\n# 实验\n![](data:image/png;base64,…)",
        "[Cell 2, code]\nfit(test)\nscore(test)",
        "[Output of cell 2]\n0.93\n[picture: <Figure>]\n**n=12**\nKeyError: 'age'",
    ]
