"""Word, Excel and PowerPoint files are all zip archives."""

import io
import warnings
import zipfile

from ...errors import InputError
from ._extracted import MAX_UNZIPPED_BYTES, Extracted, only_pictures
from ._sheets import sheets_text
from ._slides import slides_text
from ._word import word_text

_CONVERTERS = {"word": word_text, "xl": sheets_text, "ppt": slides_text}


def office_text(data: bytes, name: str) -> Extracted:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNZIPPED_BYTES:
            raise InputError(f"{name} unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB. Save it as text.")
        folder = next((key for key in _CONVERTERS for member in members if member.filename.startswith(f"{key}/")), None)
        if folder is None:
            raise InputError(f"{name} is a zip archive or an OpenDocument file. Give text, PDF, DOCX, XLSX or PPTX.")
        with warnings.catch_warnings(action="ignore"):  # They are about what would be lost on saving.
            found = _CONVERTERS[folder](data, name)
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise nearly anything from inside the parser.
        raise InputError(f"{name} is damaged or too deeply nested ({error}). Save it again.") from error
    has_media = any(member.filename.startswith(f"{folder}/media/") for member in members)
    if only_pictures(found.text) or (has_media and not found.text.strip()):
        raise InputError(f"{name} has only pictures: it looks scanned. Run OCR on it, or give the original document.")
    if found.unread and not found.text.strip():
        raise InputError(f"{' '.join(found.unread)} Nothing else is in it. Save it as PDF.")
    return found
