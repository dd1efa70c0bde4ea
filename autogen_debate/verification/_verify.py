"""Which of a verdict's checks a revised text meets. A model finds the evidence, and code checks that it is there."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autogen_core.code_executor import CodeExecutor

from ..agents import leading, material, quoted_tokens, strategy_for
from ..errors import InputError
from ..evidence import Background, Reader, diff_lines, expanded, holds_markup, is_quoted, locate, sentences, terms
from ..formats import Scenario
from ..models import ModelFailure, estimate_tokens, optional, record, text
from ..record import SEVERITIES, Document, Objection, Report, Usage, encodable, one_line, say
from ..teams import Clients, execute
from ._result import Check, Verification
from ._standalone import StandaloneModel, one_seat

LEAST_QUOTE_TERMS = 2
MOST_QUOTABLE = 200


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


def _telling_terms(words: str) -> set[str]:
    return {term for term in terms(words) if len(term) > 4 or not term.isascii()}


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
        # A page is read as it was for the review, or all that its scripts say would seem to be gone.
        reader = Reader(html_as_source=any(holds_markup(item.text) for item in self._reviewed))
        self._documents = reader.path(self.revised) if isinstance(self.revised, Path) else [self.revised]
        if not any(document.text.strip() for document in self._documents):
            raise InputError("The revised proposal is empty. Give its text.")
        self._background = Background(self._documents)
        self.checker = StandaloneModel(self.scenario, self.client, self.report.question, self.report.language)
        self.checker.warnings += [self._say("file_skipped", cause=cause) for cause in reader.skipped]

    async def run(self) -> Verification:
        report, checker = self.report, self.checker
        standing = [item for item in report.objections if item.stands and item.repeats is None]
        if standing:
            await checker.prepare()
        checks = [
            await self._check(item) for item in sorted(standing, key=lambda item: SEVERITIES.index(item.severity))
        ]
        if checks and self.tests and not self.executor:
            checker.warn("not_executed")
        usage, warnings = Usage.of(checker.calls), checker.warnings
        return Verification(debate=report.id, language=report.language, checks=checks, usage=usage, warnings=warnings)

    def _say(self, key: str, **values: object) -> str:
        return say(self.report.language, key, **values)

    @cached_property
    def _reviewed(self) -> list[Document]:
        """The text that the verdict was about. Nothing in it can show that a flaw has been mended."""
        proposal = self.report.proposal
        if proposal is None:
            return []
        return [Document(name="", text=(proposal.first or proposal.text) if proposal.source else proposal.text)]

    async def _check(self, objection: Objection) -> Check:
        ruling = objection.ruling if objection.ruling and objection.ruling.ruling == "upheld" else None
        change = (ruling and ruling.change) or objection.fix or objection.problem
        wanted = (ruling and ruling.check) or change
        check = Check(objection=objection.id, severity=objection.severity, problem=objection.problem, check=wanted)
        lines = {"Flaw": objection.problem, "Change required": change, "Check": wanted}
        requirement = material("requirement", "\n".join(f"{title}: {one_line(line)}" for title, line in lines.items()))
        shown = self._shown(f"{objection.quote} {requirement}")
        parts = [*(material(f"revised: {document.name}", document.text) for document in shown), requirement]
        try:
            await self._read(check, objection, parts, shown)
            if self.tests or self.executor:
                check.test = (await self.checker.ask("write_test", parts, record(content=text())))["content"] + "\n"
        except ModelFailure as failure:
            check.status, check.reason = "unchecked", failure.message
        if self.executor and check.test:
            files = self._files() | {check.test_file: check.test}
            check.execution = await execute(self.executor, files, ["python", "-m", "pytest", "-q", check.test_file], 0)
            if check.execution.exit_code:
                check.status, check.reason = "unmet", f"{self._say('test_failed')} {check.reason}"
        return check

    async def _read(self, check: Check, objection: Objection, parts: list[str], shown: list[Document]) -> None:
        def related() -> list[str]:
            """Offered any new sentence, a model cites it for any check."""
            fresh = [line for item in shown for line in sentences(item.text) if not is_quoted(line, self._reviewed)]
            wanted = _telling_terms(f"{objection.problem} {objection.fix} {objection.quote}")
            return [
                "",
                *[line for line in fresh if len(_telling_terms(line) & wanted) >= LEAST_QUOTE_TERMS][:MOST_QUOTABLE],
            ]

        quote = strategy_for(self.checker.model).quote(related)
        schema = record(quote=optional(quote), reason=text(1), met={"type": "boolean"})
        answer = await self.checker.ask("verify", parts, schema)
        check.quote, check.reason, check.status = answer.get("quote", ""), answer["reason"], "unmet"
        check.location = locate(check.quote, self._documents) if len(terms(check.quote)) >= LEAST_QUOTE_TERMS else None
        if not answer["met"]:
            return
        if check.location and is_quoted(check.quote, self._kept) and not is_quoted(check.quote, self._reviewed):
            check.status = "met"
        elif self._removed(objection):
            check.status, check.reason = "met", self._say("passage_gone", reason=check.reason)
        else:
            check.reason = self._say("no_evidence", reason=check.reason)

    def _removed(self, objection: Objection) -> bool:
        """Some flaws are mended by taking something out, which leaves nothing to quote."""
        quote, is_diff = objection.quote, any(diff_lines(item.text) for item in self._documents)
        if not is_quoted(quote, self._reviewed) or is_quoted(quote, self._kept):
            return False
        if diff_lines(self._reviewed[0].text):  # The objection may be to a deletion, so any mention keeps it alive.
            return is_diff and not is_quoted(quote, self._documents)
        # A diff on top of the reviewed text omits most of it, so there an absence proves nothing.
        return not is_diff or is_quoted(quote, self._documents)

    @cached_property
    def _kept(self) -> list[Document]:
        """The revision without the lines that a diff takes out."""

        def kept(text: str) -> str:
            lines = diff_lines(text).values()
            return "\n".join(line.mark + line.text for line in lines if line.mark != "-") if lines else text

        return [Document(name=item.name, text=kept(item.text)) for item in self._documents]

    def _shown(self, query: str) -> list[Document]:
        model = self.checker.model
        room = model.context_tokens * 4 // 5 - self.checker.reply_tokens - estimate_tokens(query)
        if sum(map(quoted_tokens, self._documents)) <= room:
            return self._documents
        self.checker.warn("retrieved", model=model.label, name=model.name)
        return leading(self._background.search(query), quoted_tokens, room)

    def _files(self) -> dict[str, str]:
        """The revised files under their own relative names, for the tests to import."""
        root = Path(os.path.abspath(expanded(self.revised))) if isinstance(self.revised, Path) else None
        if root is None or not root.is_dir():
            return {Path(document.name).name: document.text for document in self._documents}
        return Reader(allow_empty=True, html_as_source=True).tree(root)
