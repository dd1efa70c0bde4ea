"""Ruling on each objection, and deciding."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import get_args

from ...evidence import Changes, locate
from ...formats import default_prompts
from ...models import (
    MAY_BE_EMPTY,
    Schema,
    estimate_tokens,
    listed,
    nullable,
    one_of,
    optional,
    record,
    schema_in_words,
    text,
)
from ...record import SEVERITIES, Decision, Judgement, Objection, Weight, can_reject, one_line
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import carried_thread, thread
from .._person import filled
from ._base import BOOLEAN, Handler
from ._mends import MEND, check_against_changes, faults_of_later_ruling

MEMO_KEYS = {"overlooked", "groups"}
ASSIGNMENT = {"owner": nullable(text()), "due": nullable(text())}
RULING = record(
    reason=text(),
    ruling=one_of(("upheld", "dismissed")),
    severity=optional(one_of(SEVERITIES)),
    change=nullable(text()),
    check=nullable(text()),
    **ASSIGNMENT,
)
ONE_RULING = record(rulings=record(O10=RULING))
"""To estimate what each objection adds to a judge's prompt."""


class RuleHandler(Handler[Judgement], kind="rule"):
    temperature = 0.5
    reply_tokens = 200
    cut_warning = "sections"
    assignment = ASSIGNMENT

    def task(self, chunk: Chunk) -> Task:
        ids, last, keys = [item.id for item in chunk.items if not item.origin], self.decides(chunk), []
        earlier = {item.id: self.mend(item) for item in chunk.items if item.origin}
        properties = {"earlier": record(**earlier)} if earlier else {}
        if ids:
            properties["rulings"] = record(**dict.fromkeys(ids, self.ruling()))
        groups = self.groups(ids) if last else {}
        if last:
            properties |= groups
            properties |= self.notes("key_decisions") | self.notes("assumptions") | self.notes("risks")
            keys = self.field_keys()
            if self.phase.actions:
                keys.append("actions: next steps beyond the changes required; owner and due only if named")
                action = record(what=self.sentence("what"), check=nullable(self.sentence("check")), **self.assignment)
                properties["actions"] = optional(listed(action, self.list_length))
            properties |= self.gaps() | {"reason": text(2)} | self.fields()
            properties["decision"] = one_of(self.scenario.decisions)
        edited = self.ledger.submitted is not None and bool(self.ledger.draft.changes)
        values = {"ids": ids, "last": last, "submitted": edited, "groups": bool(groups)}
        values |= {"earlier": list(earlier), "rereads": self.rereads, "branch": bool(self.header.git)}
        return Task("rule", record(**properties), values, keys, not last, preface=self.preface)

    @property
    def rereads(self) -> bool:
        return any(map(self.ledger.rereads, self.header.challengers))

    def groups(self, ids: list[str]) -> dict[str, Schema]:
        """Of the objections that are due, and those that earlier rulings left standing."""
        known = [item.id for item in self.ledger.originals if item.stands or item.id in ids]
        if not known or MEMO_KEYS & set(self.phase.fields):  # A scenario's own field keeps the name.
            return {}
        # Any text is read as an id, since code repairs the groups and a slip here must not cost the rulings.
        members = listed(text(), len(known), 1)
        edit = nullable(record(find=text() | {MAY_BE_EMPTY: True}, replace=text() | {MAY_BE_EMPTY: True}))
        group = record(
            objections=members,
            quote_from=optional(text()),
            title=text(1),
            weight=optional(one_of(get_args(Weight))),
            reason=optional(text(4)),
            change=optional(text(2)),
            **({"edit": edit} if self.header.git else {}),
        )
        # Only there to make the judge look past the ledger. What it finds goes into the groups.
        overlooked = optional(listed(text(1), self.list_length))
        return {"overlooked": overlooked, "groups": optional(listed(group, len(known)))}

    def decides(self, chunk: Chunk) -> bool:
        return not chunk.partial

    def code_rounds(self) -> int:
        return 2 if self.due() else 0

    def ruling(self) -> Schema:
        return record(**RULING["properties"], already_there=optional(BOOLEAN)) if self.rereads else RULING

    def mend(self, objection: Objection) -> Schema:
        return MEND

    @cached_property
    def changes(self) -> Changes:
        carried, proposal = self.ledger.carried, self.header.brief.proposal
        return Changes(carried.text if carried else "", [proposal] if proposal else [])

    def version(self) -> str:
        return super().version() if self.ledger.submitted is None else self.ledger.submitted

    def due(self) -> list[Objection]:
        return self.ledger.to_rule()

    def thread(self, objection: Objection) -> str:
        """A submitted text is judged as it is, so the wording of the edits would only add to the reading."""
        if objection.origin:
            return carried_thread(objection, objection.origin, self.transcript)
        return thread(objection, self.transcript, edits=self.ledger.submitted is None)

    def calls(self, chunk: Chunk) -> int:
        return max(math.ceil(len(self.due()) / max(len(chunk.items), 1)), 1)

    def tokens_to_come(self) -> int:
        """Nearly all of its template is about objections. The rest covers the frame around them."""
        key = self.prompt_key("rule")
        template = self.scenario.prompts.get(key) or default_prompts()[key]
        return 0 if self.ledger.objections else estimate_tokens(template)

    def item_tokens(self) -> int:
        return estimate_tokens(schema_in_words(ONE_RULING))

    def other_objections(self, chunk: Chunk, task: Task) -> list[Objection]:
        return [] if task.partial else super().other_objections(chunk, task)

    def history(self, chunk: Chunk, task: Task, cuts: list[str]) -> list[str]:
        parts = super().history(chunk, task, cuts)
        if self.transcript.absent:
            parts.append(f"Not heard: {one_line(', '.join(map(self.transcript.name, self.transcript.absent)))}.")
        return parts

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Judgement:
        for key in MEMO_KEYS & set(self.phase.fields):
            reply.pop(key, None)
        judgement = Judgement.model_validate(reply | {"decision": None if task.partial else Decision(**reply)})
        for group in judgement.groups:
            group.objections = re.findall(r"O\d+", " ".join(group.objections).upper())
        sources = self.sources()
        for items in (judgement.rulings.values(), judgement.actions):
            for item in items:  # An owner or a date that the user never gave is invented, however plausible.
                item.owner = item.owner if locate(item.owner or "", sources) else None
                item.due = item.due if locate(item.due or "", sources) else None
        if self.ledger.carried:
            check_against_changes(judgement, self.ledger, self.changes, sources[:1], by_person=self.role.person)
        return judgement

    def faults(self, move: Judgement, task: Task) -> Iterator[Fault]:
        yield from faults_of_later_ruling(move, self.ledger)
        if move.decision and move.decision.decision == "reject" and not self.role.person:
            after = self.ledger.copy()
            after.rule(move, in_argument=False)
            if not can_reject(self.transcript, after):
                yield Fault("groundless", "it rejects, but no objection stands. Uphold a valid one, or decide again")

    def describe(self, move: Judgement) -> list[str]:
        say = self.transcript.say
        lines = [self.entry(key, item.result, item.reason) for key, item in move.earlier.items()]
        lines += [self.entry(key, item.ruling, item.reason) for key, item in move.rulings.items()]
        if move.decision:
            lines.append(self.entry(say("judge_decides"), move.decision.decision, move.decision.reason))
        return lines + [f"{say('action')}: {one_line(action.what)}" for action in move.actions]

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        return {"reason": " ".join([keyed["reason"], *filled(lines)])} if "reason" in keyed else {}
