"""Errors that the caller can fix. A model's failure is an outcome of the debate, so it is not among them."""


class DebateError(Exception):
    """Base of every error that this package raises on purpose."""


class ScenarioError(DebateError, ValueError):
    """A scenario, keyword or model setting is wrong."""


class InputError(DebateError, ValueError):
    """A question, document or saved debate cannot be used."""


class SelectorError(DebateError, ValueError):
    """A selector chose a phase or speaker that the debate does not allow."""


class StoreError(DebateError):
    """The store cannot be read or written, or the debate is running elsewhere."""
