"""The page's language. The English in the source is the key to its Chinese, in the files of `zh/`."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

import yaml
from starlette.requests import Request

from ..record import base_language, label, one_line
from ._yaml_lines import NAME

LANGUAGES = {"en": "en", "zh": "zh-CN"}
"""Each with its tag in HTML."""
COOKIE, HEADER = "debate_language", "debate-language"
MOST_PLACES = 3

# The errors that a request can cause, and whose advice is written for the command.
_INSTEAD_OF_FLAGS = {
    ", with --say (in Python, say=)": "",
    " with --option (elsewhere, options)": " options",
    "as --proposal": "as the proposal",
    "Name a model with --model": "Choose a model",
    "Use --follow-up in place of --revise": "Start a new debate",
    " Try `--text`.": "",
    "Install autogen-debate with its extra, as in pip install '.[local]', or name another model, as in --model "
    "openai:NAME --base-url URL": "Pick another model, or ask whoever runs this server to install it",
    ", or pass --base-url": " on the server",
}
_PLACE = re.compile(r"([^\s:]+(?: [^\s:]+)??)(?:, line (\d+))?: (.+)")


@cache
def chinese(*sections: str) -> dict[str, str]:
    texts = (
        (files(__package__) / "zh" / f"{name}.yaml").read_text("utf-8")
        for name in sections or ("pages", "values", "api")
    )
    entries: dict[str, str] = yaml.load("".join(texts), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return entries


def language_of(request: Request) -> str:
    """A program gets English whatever its client sends. The page's scripts name their language in a header."""
    wishes = [request.headers.get(HEADER, "")]
    if not request.scope["path"].startswith("/api/"):
        accepted = re.findall(r"([\w-]+)(?:\s*;\s*q=(\d(?:\.\d*)?))?", request.headers.get("accept-language", ""))
        ranked = sorted(accepted, key=lambda item: -float(item[1] or 1))
        wishes += [request.cookies.get(COOKIE, ""), *(tag for tag, weight in ranked if float(weight or 1))]
    return next((code for code in map(base_language, wishes) if code in LANGUAGES), "en")


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, text: str, /, **values: object) -> str:
        """One of the page's own texts, with its values filled in."""
        return (chinese().get(text, text) if self.language == "zh" else text).format(**values)

    def known(self, text: str) -> str:
        """A heading or a description that comes from another package."""
        return chinese().get(one_line(text), text) if self.language == "zh" else text

    def built_in(self, text: str) -> str:
        """A scenario's text. Unless it is a built-in format's, it stays as it is."""
        return chinese("formats").get(text, text) if self.language == "zh" else text

    def value(self, value: str) -> str:
        """A decision, a status or a kind of alert."""
        if self.language == "zh" and label("zh", value) != value:
            return label("zh", value)
        return self.known(value.replace("_", " "))

    def phase(self, name: str) -> str:
        return chinese("formats").get(f"phase {name}", name) if self.language == "zh" else name

    def failure(self, text: str) -> str:
        """A text that tells of a failed call, in our words and the provider's."""
        for english, translation in chinese("failures").items() if self.language == "zh" else ():
            phrase = re.escape(english).replace(r"\{\}", r"(\w+(?:\.\d+)?)")
            translation = translation.format(r"\1")
            text = re.sub(phrase, translation, re.sub(rf"{phrase}\.(?: |$)", f"{translation}。", text))
        return text

    def for_scripts(self) -> dict[str, str]:
        return chinese("scripts") if self.language == "zh" else {}

    def error(self, message: str) -> str:
        """A message that was raised in English, with its values already in it."""
        if self.language == "zh":
            message = "\n".join(map(_translated, message.split("\n")))
        for advice, instead in _INSTEAD_OF_FLAGS.items():
            message = message.replace(advice, instead)
        return message


class _Filler(Formatter):
    """`{0!t}` is a value that is itself a message."""

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return _translated(value) if conversion == "t" else value


@cache
def _templates() -> list[tuple[list[str], str]]:
    """The fixed parts of each message, and its Chinese. The one that says the most is tried first."""
    entries = sorted(chinese("errors").items(), key=lambda entry: -len(entry[0].replace("{}", "")))
    return [(english.removesuffix(".").split("{}"), translation) for english, translation in entries]


def _translated(message: str, depth: int = 0) -> str:
    """A scenario's problem starts with the file, and then the key."""
    place = _PLACE.fullmatch(message) if depth < MOST_PLACES else None
    if place and (rest := _translated(place[3], depth + 1)) != place[3]:
        key, line = "" if place[1] == NAME else f"{place[1]}：", f"第 {place[2]} 行：" if place[2] else ""
        return key + line + rest
    for parts, translation in _templates():
        if (values := values_in(message.removesuffix("."), parts)) is not None:
            return _Filler().format(translation, *values)
    return message


def values_in(message: str, parts: list[str]) -> list[str] | None:
    """What stands between the fixed parts, if the message is made of them. A regex could take long on a user's text."""
    if len(parts) == 1:
        return [] if message == parts[0] else None
    if not (message.startswith(parts[0]) and message[len(parts[0]) :].endswith(parts[-1])):
        return None
    rest, values = message[len(parts[0]) :].removesuffix(parts[-1]), []
    for part in parts[1:-1]:
        value, found, rest = rest.partition(part)
        if not found:
            return None
        values.append(value)
    return [*values, rest]
