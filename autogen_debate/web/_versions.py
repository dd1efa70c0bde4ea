"""The routes from one version of a proposal to the next."""

import asyncio

from fastapi import APIRouter, HTTPException
from fastapi.responses import PlainTextResponse

from ..evidence import Reader, is_diff
from ..record import Report, Transcript
from ._api import Jobs, Receipt
from ._requests import NextVersion, Upload, Waiving

router = APIRouter(prefix="/api")


def revised_text(transcript: Transcript, report: Report) -> str:
    """Empty if the panel changed nothing, or read a diff or several files, which are no one text to save."""
    submitted, text = transcript.header.brief.proposal, report.proposal.text if report.proposal else ""
    if submitted and (submitted.joined or submitted.text == text or is_diff(submitted.text)):
        return ""
    return text


@router.get("/debates/{debate}/revised", response_class=PlainTextResponse)
def get_revised(debate: str, jobs: Jobs) -> str:
    """The proposal with the panel's edits, as plain text. 404 if there are none."""
    transcript = jobs.repository.transcript(debate)
    if not (text := revised_text(transcript, jobs.report(transcript))):
        raise HTTPException(404, f"Debate {transcript.header.id} has no revised text.")
    return f"{text.rstrip()}\n"


@router.post("/debates/{debate}/versions", status_code=202)
async def submit_version(debate: str, request: NextVersion, jobs: Jobs) -> Receipt:
    """Have the same panel review the next version of a decided debate's proposal, in a new debate."""
    earlier, given = jobs.repository.transcript(debate), request.proposal
    upload = Upload(name="proposal", text=given) if isinstance(given, str) else given
    reader = Reader([], html_as_source=earlier.runs[-1].scenario.get("html_as_source", False))
    return Receipt(id=jobs.revise(earlier, await asyncio.to_thread(upload.read, reader)), status="running")


@router.post("/debates/{debate}/waivers")
def waive(debate: str, request: Waiving, jobs: Jobs) -> Report:
    """Accept the risk of objections that stand, in this version and every later one."""
    return jobs.service.waive(debate, request.objections, reason=request.reason, by=request.by)
