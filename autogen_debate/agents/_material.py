"""Quoting documents and other seats' words, so that they cannot pass for instructions or ledger entries."""

import re
from collections.abc import Iterable

from ..models import estimate_tokens
from ..record import Brief, Document, Edit, Objection, Origin, Transcript, one_line

LONGEST_EDIT = 1500
LONGEST_GIST = 240

# Our own tag, and the control tokens of chat templates, such as <|im_end|>.
_MARKUP = re.compile(r"<(?=\s*/?\s*material|[|｜][^\s<>]{1,40}[|｜]>)", re.IGNORECASE)


def material(name: str, text: str) -> str:
    title = re.sub(r'["<>]', "'", one_line(name))
    return f'<material name="{title}">\n{unmarked(text.strip())}\n</material>'


def unmarked(text: str) -> str:
    return _MARKUP.sub("&lt;", text)


def plain(line: str) -> str:
    """For a small model, which tags distract. It is one line, so the text cannot add another."""
    return unmarked(one_line(line))


def cited(name: str, text: str) -> str:
    return plain(f'{name}: "{text}"')


def quoted_tokens(document: Document) -> int:
    """With the tags around it."""
    return estimate_tokens(document.name + document.text) + 12


def brief_text(brief: Brief) -> str:
    parts = {
        "Question": brief.question,
        "Goal": brief.goal,
        "Constraints": "; ".join(brief.constraints),
        "Review dimensions": "; ".join(brief.focus),
    }
    lines = [f"{title}: {text}" for title, text in parts.items() if text]
    lines += [f"Fact: {fact}" for fact in brief.pinned]
    return "\n".join([*lines, material("background", brief.background)] if brief.background else lines)


def documents_text(documents: Iterable[Document]) -> str:
    return "\n\n".join(material(f"background: {document.name}", document.text) for document in documents)


def shortened(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= LONGEST_GIST else f"{line[:LONGEST_GIST]}…"


def gist(objection: Objection) -> str:
    state: str = objection.status
    if objection.origin:
        state = f"from the last review, {objection.progress if objection.mend else 'for the judge to check'}"
    return f"{objection.id} [{objection.severity}, {state}] {_target(objection)}{shortened(objection.problem)}"


def _target(objection: Objection) -> str:
    return f"Against {objection.against}: " if objection.against else ""


def _excerpt(text: str) -> str:
    """A long edit would leave no room to read the proposal."""
    rest = len(text) - LONGEST_EDIT
    return f'"{text[:LONGEST_EDIT]}"' + (f" and {rest} more characters" if rest > 0 else "")


def _edit_text(edit: Edit, quote: str) -> str:
    if not edit.find.strip():
        return f"added at the end: {_excerpt(edit.replace)}"
    found = "the quote" if edit.find == quote else _excerpt(edit.find)
    if edit.replace.startswith(edit.find):
        return f"added after {found}: {_excerpt(edit.replace.removeprefix(edit.find).strip())}"
    return f"{found} became {_excerpt(edit.replace)}"


def thread(objection: Objection, transcript: Transcript, *, for_its_author: bool = False, edits: bool = True) -> str:
    """An objection and what has been argued about it. Each entry is one line, so no text can add another."""
    where = objection.location
    found = f"{where.source}, line {where.line}" if where else "quote not found"
    if where and where.matches > 1:
        found += f": the first of {where.matches} places that match"
    lines = [f"{objection.id} [{objection.severity}] {_target(objection)}{objection.problem}"]
    if objection.quote:
        lines.append(f'Quote: "{objection.quote}" ({found})')
    details = {"Scenario": objection.scenario, "Impact": objection.impact, "Fix": objection.fix}
    if for_its_author:  # It only has to see whether the answer meets the problem, or a defence the scenario.
        details = {"Scenario": objection.scenario} if objection.answers and objection.answers[-1].refuses else {}
    lines += [f"{title}: {text}" for title, text in details.items() if text]
    for repeat in transcript.ledger.repeats_of(objection):
        lines.append(f"Raised again as {repeat.id}: {repeat.problem} Fix: {repeat.fix}")
    for answer in objection.answers:
        if answer.after_ruling:
            lines.append(f"Earlier ruling (upheld): {answer.after_ruling.reason}")
        if (
            not edits
            and answer is not objection.answers[0]
            and objection.answers[0].applied
            and not answer.after_ruling
        ):
            continue  # The flaw was conceded, and this only haggles over the edit.
        # Where both sides agree on an edit, the edit says it all.
        agreed = answer.applied and answer.follow_up is not None and answer.follow_up.status == "resolved"
        if answer.defence and not (for_its_author and answer.applied):
            lines.append(f"Defence: {answer.defence}")
        explained = not agreed and (edits or not answer.applied)
        lines.append(f"Answer ({answer.position})" + (f": {answer.reason}" if explained else ""))
        if answer.applied and answer.edit and edits:
            lines.append(f"Edit: {_edit_text(answer.edit, objection.quote)}")
        elif answer.stance == "fixed" and not answer.applied:
            lines.append("No edit was applied: the text is unchanged.")
        if answer.follow_up and (edits or not answer.applied):
            lines.append(f"Follow-up ({answer.follow_up.status})" + ("" if agreed else f": {answer.follow_up.reason}"))
    if ruling := objection.ruling:
        change = "" if objection.against else f" Change required: {ruling.change or objection.fix}"
        lines.append(f"Ruling ({ruling.ruling}): {ruling.reason}{change}")
    return "\n  ".join(map(one_line, lines))


def carried_thread(objection: Objection, origin: Origin, transcript: Transcript) -> str:
    """An earlier objection: the flaw and what was asked, without the argument that the last ruling ended."""
    lines = [f"{objection.id} [{origin.severity}, {'required' if origin.required else 'minor'}] {objection.problem}"]
    if origin.point != objection.problem:
        lines.append(f"Put to the author as: {origin.point}")
    if objection.quote:
        where = objection.location
        found = f"{where.source}, line {where.line}" if where else "not in this version"
        lines.append(f'Quote: "{objection.quote}" ({found})')
    asked = (objection.ruling and objection.ruling.change) or objection.fix
    lines += [f"{title}: {text}" for title, text in (("Scenario", objection.scenario), ("One mend", asked)) if text]
    for repeat in transcript.ledger.repeats_of(objection):
        when = "Also raised" if repeat.origin else f"Raised against this version [{repeat.raised_severity}]"
        lines.append(f"{when} as {repeat.id}: {repeat.problem}")
    return "\n  ".join(map(one_line, lines))


def plain_thread(objection: Objection, transcript: Transcript) -> str:
    """For a small model: whole sentences, and no answer, since as a judge it sides with whoever spoke last."""
    lines = [f'The proposal says: "{objection.quote}"'] if objection.quote and objection.location else []
    lines += [f"A reviewer objects: {item.problem}" for item in (objection, *transcript.ledger.repeats_of(objection))]
    return "\n".join(map(plain, lines))
