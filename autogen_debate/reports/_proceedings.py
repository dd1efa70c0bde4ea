"""The parts of a Markdown report that are not the ledger: votes, statements, files and gates."""

from collections.abc import Iterator
from textwrap import dedent

from ..record import Fields, Gate, Intervention, Standing, Tally
from ._decision import sections
from ._layout import blocks
from ._markup import Page, bullets, escape, fenced, grid
from ._phrases import deeds


class Proceedings(Page):
    def fields(self, fields: Fields) -> Iterator[str]:
        for key, value in fields.items():
            title = f"**{escape(self.report.titles.get(key, key))}**"
            if isinstance(value, str):
                yield self.field(title, escape(value))
            elif value:
                yield title
                yield bullets(map(escape, value))

    def paragraphs(self, text: str) -> Iterator[str]:
        for block in blocks(text):
            shape, lines = block
            if shape == "list":
                yield bullets(map(escape, lines))
            elif shape == "table":
                yield grid([list(map(escape, row)) for row in block.rows])
            elif shape == "steps":
                steps = (line.split(". ", 1) for line in lines)
                yield "\n".join(f"{number}. {escape(step)}" for number, step in steps)
            elif shape == "code":
                yield fenced(dedent("\n".join(lines)))
            else:
                yield ("> " if shape == "quote" else "") + escape(" ".join(lines))

    def comparison(self) -> Iterator[str]:
        """The body of a decision record."""
        for section in sections(self.report):
            yield f"## {escape(section.heading)}"
            yield from self.paragraphs(section.text)
            if section.points:
                yield bullets(self._point(escape(lead), escape(text)) for lead, text in section.points)
            if section.rows:
                yield grid([list(map(escape, row)) for row in section.rows])

    def _point(self, lead: str, text: str) -> str:
        return self.field(f"**{lead}**", text) if lead and text else lead or text

    def tallies(self) -> Iterator[str]:
        tallies = self.report.tallies
        for tally in tallies[-1:]:
            heading = {"scored": "scores", "ranked": "ranking", "share": "final_tally"}[tally.method]
            yield f"## {self.say('final_tally' if tallies[1:] else heading)}"
            for place, standing in enumerate(tally.standings, 1):
                yield f"### {place}. {escape(standing.text)}"
                yield from [escape(standing.reasons)] if standing.reasons else []
                yield bullets(self._standing(tally, standing))
            if tally.method == "scored":
                yield f"### {self.say('ruling')}"
                yield bullets(self._readings(tally))
        for tally in tallies[:-1][:1]:
            lines = (f"{escape(standing.text)} ({self._votes(tally, standing)})" for standing in tally.standings)
            yield from self.section("opening_tally", lines)

    def _votes(self, tally: Tally, standing: Standing) -> str:
        return self.say("points" if tally.method == "ranked" else "votes", votes=standing.votes)

    def _standing(self, tally: Tally, standing: Standing) -> Iterator[str]:
        if tally.voters > 1:
            yield self._votes(tally, standing)
        if standing.score is not None:
            yield self.say("mean_score", score=f"{standing.score:.1f}")
        if standing.label not in standing.authors:
            yield self.field(self.say("held_by"), ", ".join(map(self.name, standing.authors)))
        for words in standing.also:
            yield self.field(self.say("also_given"), escape(words))
        for comment in standing.comments:
            yield self.field(self.name(comment.by), escape(comment.text))

    def _readings(self, tally: Tally) -> Iterator[str]:
        for ballot in tally.ballots:
            names = {"name": ballot.by, "first": ballot.order[0], "choice": ballot.ranking[0]}
            title = self.say("read_first", **{key: self.name(seat) for key, seat in names.items()})
            yield self.field(title, escape(ballot.reason))

    def statements(self) -> Iterator[str]:
        for statement in self.report.statements:
            yield f"## {escape(statement.title)} ({self.name(statement.speaker)})"
            yield from [escape(statement.text)] if statement.text else []
            yield from self.fields(statement.fields)

    def files(self) -> Iterator[str]:
        report = self.report
        proposal = f"{report.proposal.text}\n" if report.proposal else None
        if shown := {path: content for path, content in report.files.items() if content != proposal}:
            yield f"## {self.say('files')}"
        for path, content in shown.items():
            yield f"### {escape(path)}"
            yield fenced(content)
        if run := report.execution:
            yield self.say("executed", command=escape(" ".join(run.command)), code=run.exit_code)
            yield fenced(run.output)

    def gate(self, gate: Gate) -> Iterator[str]:
        first, *rest = gate.text.split("\n")
        yield escape(first)
        if listed := rest + gate.checklist:
            yield bullets(map(escape, listed))
        if gate.view:
            yield fenced(gate.view)

    def intervention(self, answer: Intervention) -> str:
        return self.field(escape(answer.by), escape(deeds(answer, self.report.language)))
