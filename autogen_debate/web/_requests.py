"""What a request may say. It holds texts and choices, never a path or an address."""

import base64
import io
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ..errors import InputError
from ..evidence import Reader
from ..record import Document, encodable, one_line

MAX_REQUEST_BYTES = 30_000_000
MAX_UPLOADS = 50

Text = Annotated[str, BeforeValidator(lambda value: encodable(value) if isinstance(value, str) else value)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Upload(Body):
    """A document: its `text`, or the bytes of a file in `base64`."""

    name: Text = Field(default="document", max_length=200, description="Only a label.")
    text: Text | None = None
    base64: str | None = None

    def read(self, reader: Reader) -> Document:
        name = PurePosixPath(one_line(self.name).replace("\\", "/")).name or "document"
        if (self.text is None) == (self.base64 is None):
            raise InputError(f"{name} needs either text or base64. Give one of them.")
        if self.text is not None:
            return reader.text(self.text, name)
        try:
            data = base64.b64decode("".join((self.base64 or "").split()), validate=True)
        except ValueError as error:
            raise InputError(f"{name} is not in standard base64 ({error}). Encode the whole file.") from None
        return reader.stream(io.BytesIO(data), name)


class Draft(Body):
    format: Text = Field(default="review", description="A built-in format.")
    scenario: Text | None = Field(default=None, max_length=200_000, description="YAML that changes or replaces it.")


class NamedPanel(Draft):
    name: Text = Field(description="Any text.")
    replace: bool = False


class NewDebate(Draft):
    question: Text = Field(default="", description="Give a question, a proposal or both.")
    proposal: Text | Upload | None = Field(default=None, description="The text under review, or an upload.")
    files: list[Upload] = Field(default=[], max_length=MAX_UPLOADS, description="Background.")
    options: list[Text | Upload] = Field(
        default=[],
        max_length=MAX_UPLOADS,
        description="Names or uploads to choose among. They select the format choice.",
        exclude_if=lambda options: not options,  # A request that 0.1.0 stored keeps its digest.
    )
    background: Text | None = None
    goal: Text | None = None
    constraints: list[Text] | None = None
    focus: list[Text] | None = None
    language: Text | None = Field(default=None, description="Such as en or zh. Without it, that of the question.")
    rounds: int | None = None
    gates: list[Text] | None = Field(
        default=None, description="Where to wait: sign_off, no_consensus, refused_high, budget, drift or after:PHASE."
    )
    checklist: list[Text] | None = Field(default=None, description="What a person confirms at sign-off.")
    model: Text | None = Field(default=None, description="For all seats: one of the server's models.")
    models: dict[Text, Text] = Field(default={}, description="The same, by role or group.")
    precedents: list[Text] = Field(default=[], max_length=20, description="Decided debates to show as background.")


class GateAnswer(Body):
    approve: bool = False
    reject: bool = False
    guidance: Text = ""
    grant_round: bool = False
    overrule: dict[Text, Text] = Field(default={}, description='Such as {"O2": "dismissed", "decision": "revise"}.')
    say: Text = Field(default="", description="The turn of a seat that a person holds.")
    reason: Text = ""
    by: Text = "user"
    gate: Text | None = Field(default=None, description="The key of the gate. If another is open, nothing is done.")


class Resumption(Body):
    model: Text | None = Field(default=None, description="Carry on with another of the server's models.")


class Outcome(Body):
    text: Text = Field(description="What really went wrong.")
    objection: Text | None = Field(default=None, description="The objection that foresaw it, if one did.")


class NextVersion(Body):
    proposal: Text | Upload = Field(description="The whole of the new text, or an upload.")


class Waiving(Body):
    objections: list[Text] = Field(min_length=1, description='Such as ["O2"].')
    reason: Text = Field(description="Why the risk is accepted.")
    by: Text = Field(description="Who accepts it.")
