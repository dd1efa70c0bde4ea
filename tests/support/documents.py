"""PDF and Word files, built in memory."""

import io
import zipfile

import docx
import pypdf
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

SCAN = object()
"""A page that is only a picture."""

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def _entries(**values):
    def wrapped(value):
        return NameObject(value) if isinstance(value, str) else NumberObject(value) if isinstance(value, int) else value

    return DictionaryObject({NameObject(f"/{key}"): wrapped(value) for key, value in values.items()})


def _stream(writer, data, **values):
    stream = DecodedStreamObject()
    stream.set_data(data)
    stream.update(_entries(**values))
    return writer._add_object(stream.flate_encode(1))


def pdf(*pages, password=None, annotations=()):
    writer = pypdf.PdfWriter()
    for text in pages:
        if text is SCAN:
            gray = {"ColorSpace": "/DeviceGray", "BitsPerComponent": 8}
            picture = _stream(writer, b"\x80", Type="/XObject", Subtype="/Image", Width=1, Height=1, **gray)
            resources, content = _entries(XObject=_entries(Scan=picture)), "/Scan Do"
        else:
            resources = _entries(Font=_entries(F=_entries(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")))
            content = "BT /F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in text.split("\n")) + " ET"
        page = writer.add_blank_page(612, 792)
        page.update(_entries(Resources=resources, Contents=_stream(writer, content.encode())))
    for annotation in annotations:
        writer.add_annotation(0, annotation)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(output := io.BytesIO())
    return output.getvalue()


def word(*blocks, footnotes=None, numbering=None):
    """A block is a paragraph's text, a table's rows, or a paragraph's inner XML."""
    document = docx.Document()
    if footnotes:
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, footnotes.encode())
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    if numbering:
        document.part.numbering_part.element[:] = list(parse_xml(word_part("numbering", numbering)))
    for block in blocks:
        if isinstance(block, list):
            for row, values in zip(document.add_table(len(block), len(block[0])).rows, block, strict=True):
                for cell, value in zip(row.cells, values, strict=True):
                    cell.text = value
        elif block.startswith("<"):
            document.add_paragraph()._p.extend(parse_xml(f"<w:p {_NAMESPACES}>{block}</w:p>"))
        else:
            document.add_paragraph(block)
    document.save(output := io.BytesIO())
    return output.getvalue()


def zipped(members, onto=None):
    if onto:
        with zipfile.ZipFile(io.BytesIO(onto)) as old:
            members = {name: old.read(name) for name in old.namelist()} | members
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def word_part(tag, inner):
    return f"<w:{tag} {_NAMESPACES}>{inner}</w:{tag}>"
