"""Which of a verdict's flaws a revised text mends. A model finds the evidence, and code checks that it is there."""

import asyncio
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autogen_core.code_executor import CodeExecutor

from ..agents import changes_material, leading, material, quoted_tokens, strategy_for
from ..errors import InputError
from ..evidence import Background, Changes, Reader, expanded, holds_markup, joined_text, locate
from ..formats import Scenario
from ..models import ModelFailure, Schema, estimate_tokens, nullable, one_of, optional, record, text
from ..record import SEVERITIES, Document, Objection, Report, Usage, encodable, one_line, reviewed_text, say
from ..teams import Clients, execute
from ._result import Check, Verification, Waived
from ._standalone import StandaloneModel, one_seat

BOOLEAN: Schema = {"type": "boolean"}
INSTRUCTION_TOKENS = 400


async def verify(
    report: Report,
    proposal: str | Path,
    *,
    model_client: Clients | None = None,
    tests: bool = False,
    code_executor: CodeExecutor | None = None,
    **settings: Any,
) -> Verification:
    """Check a revised text (a str) or file or folder (a Path) against each objection that stands in `report`.

    With `tests`, each check is also written as a pytest file. These run only in `code_executor`, which implies `tests`.
    `settings` are a scenario's model settings, such as `model=`.
    """
    if isinstance(proposal, str) and os.path.isfile(proposal):
        raise InputError(f"A str is taken as text. To check the file, pass Path({proposal!r}).")
    revised = Document(name="proposal", text=encodable(proposal)) if isinstance(proposal, str) else proposal
    return await Verifier(report, revised, one_seat(**settings), model_client, tests, code_executor).run()


def _flaw(title: str, objection: Objection) -> list[str]:
    details = {title: objection.problem, "It quoted": objection.quote, "Scenario": objection.scenario}
    return [f"{name}: {words}" for name, words in details.items() if words]


@dataclass
class Verifier:
    report: Report
    revised: Document | Path
    scenario: Scenario
    client: Clients | None = None
    tests: bool = False
    executor: CodeExecutor | None = None

    def __post_init__(self) -> None:
        if self.report.verdict is None:
            raise InputError(f"Debate {self.report.id} has no verdict, so there is nothing to verify. Resume it first.")
        if self.report.choice:
            raise InputError(f"Debate {self.report.id} chose among options. To review a plan, use --revise.")
        self._reviewed = reviewed_text(self.report)
        # A page is read as it was for the review, or all that its scripts say would seem to be gone.
        reader = Reader(html_as_source=holds_markup(self._reviewed))
        self._documents = reader.path(self.revised) if isinstance(self.revised, Path) else [self.revised]
        if not any(document.text.strip() for document in self._documents):
            raise InputError("The revised proposal is empty. Give its text.")
        self._background, self._changes = Background(self._documents), Changes(self._reviewed, self._documents)
        self.checker = StandaloneModel(self.scenario, self.client, self.report.question, self.report.language)
        self.checker.warnings += [self._say("file_skipped", cause=cause) for cause in reader.skipped]

    async def run(self) -> Verification:
        report, checker = self.report, self.checker
        originals = [item for item in report.objections if item.repeats is None and report.concerns(item)]
        originals.sort(key=lambda item: SEVERITIES.index(item.severity))
        standing = [item for item in originals if item.stands]
        if standing:
            await checker.prepare()
        checks = await asyncio.gather(*map(self._check, standing))
        if self.executor:
            for check in checks:  # An executor has one working folder.
                await self._run_test(check, self.executor)
        elif checks and self.tests:
            checker.warn("not_executed")
        waived = [
            Waived(**item.waiver.model_dump(), objection=item.id, severity=item.severity, problem=item.problem)
            for item in originals
            if item.waiver
        ]
        return Verification(
            debate=report.id,
            language=report.language,
            checks=checks,
            usage=Usage.of(checker.calls),
            warnings=checker.warnings,
            waived=waived,
        )

    def _say(self, key: str, **values: object) -> str:
        return say(self.report.language, key, **values)

    async def _check(self, objection: Objection) -> Check:
        ruling = objection.ruling if objection.ruling and objection.ruling.ruling == "upheld" else None
        change = (ruling and ruling.change) or objection.fix or objection.problem
        repeats = [item for item in self.report.objections if item.repeats == objection.id]
        groups = self.report.verdict.groups if self.report.verdict else []
        check = Check(
            objection=objection.id,
            severity=objection.severity,
            problem=objection.problem,
            check=(ruling and ruling.check) or change,
            repeats=[item.id for item in repeats],
            point=next((group.title for group in groups if objection.id in group.objections), ""),
        )
        lines = [*_flaw("Flaw", objection), f"One mend: {change}", f"Check: {check.check}"]
        lines += [line for item in repeats for line in _flaw(f"Also raised as {item.id}", item)]
        requirement = material("requirement", "\n".join(map(one_line, lines)))
        parts = [*self._shown(requirement), requirement]
        try:
            await self._read(check, objection, parts)
            if self.tests or self.executor:
                check.test = (await self.checker.ask("write_test", parts, record(content=text())))["content"] + "\n"
        except ModelFailure as failure:
            check.status, check.result, check.reason = "unchecked", None, failure.message
        return check

    def _schema(self, check: Check, objection: Objection) -> Schema:
        flaw = f"{objection.problem} {objection.fix} {objection.quote}"
        quote = strategy_for(self.checker.model).quote(lambda: ["", *self._changes.related(flaw)])
        if self.checker.model.small:  # It would fill any further key at random.
            return record(quote=optional(quote), reason=text(1), met=BOOLEAN)
        each = {"repeats": optional(record(**dict.fromkeys(check.repeats, BOOLEAN)))} if check.repeats else {}
        otherwise = nullable(one_of(("standing", "partly", "cannot_tell")))
        return record(
            quote=optional(quote), removed=optional(text()), reason=text(1), **each, met=BOOLEAN, otherwise=otherwise
        )

    async def _read(self, check: Check, objection: Objection, parts: list[str]) -> None:
        job = "small_verify" if self.checker.model.small and "verify" not in self.scenario.prompts else "verify"
        answer = await self.checker.ask(job, parts, self._schema(check, objection), ids=check.repeats)
        check.quote, check.reason = answer.get("quote", ""), answer["reason"]
        check.location = locate(check.quote, self._documents)
        check.result = "mended" if answer["met"] else answer.get("otherwise") or "standing"
        left = [key for key, mended in answer.get("repeats", {}).items() if not mended]
        if left and check.result == "mended":
            check.result, check.reason = "partly", self._say("repeats_left", ids=", ".join(left), reason=check.reason)
        if check.result in ("mended", "partly") and not self._changes.shows(check.quote):
            if self._changes.took_out(answer.get("removed", "")):
                check.removed = answer["removed"]
            else:
                check.result = "standing" if self._changes.none else "cannot_tell"
                check.reason = self._say("no_change_found", reason=check.reason)
        check.status = "met" if check.result == "mended" else "unmet"

    async def _run_test(self, check: Check, executor: CodeExecutor) -> None:
        if check.test is None:
            return
        files = self._files() | {check.test_file: check.test}
        check.execution = await execute(executor, files, ["python", "-m", "pytest", "-q", check.test_file], 0)
        if check.execution.exit_code:
            check.status, check.result, check.reason = "unmet", "standing", f"{self._say('test_failed')} {check.reason}"

    def _shown(self, query: str) -> list[str]:
        """The revision, or what bears on `query`; then what changed, without which a move or a deletion is unseen."""
        model, documents = self.checker.model, self._documents
        room = model.context_tokens * 4 // 5 - self.checker.reply_tokens - estimate_tokens(query) - INSTRUCTION_TOKENS
        if sum(map(quoted_tokens, documents)) > room:
            self.checker.warn("retrieved", model=model.label, name=model.name)
            documents = leading(self._background.search(query), quoted_tokens, room * 3 // 4)
        parts = [material(f"revised: {document.name}", document.text) for document in documents]
        if self._changes.comparable and not model.small:
            room -= sum(map(quoted_tokens, documents))
            parts.append(changes_material(self._reviewed, self._revised_text, room)[0])
        return parts

    @cached_property
    def _revised_text(self) -> str:
        return self._documents[0].text if len(self._documents) == 1 else joined_text(self._documents)

    def _files(self) -> dict[str, str]:
        """The revised files under their own relative names, for the tests to import."""
        root = Path(os.path.abspath(expanded(self.revised))) if isinstance(self.revised, Path) else None
        if root is None or not root.is_dir():
            return {Path(document.name).name: document.text for document in self._documents}
        return Reader(allow_empty=True, html_as_source=True).tree(root)
