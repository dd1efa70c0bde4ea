"""Panels saved under a name. They are notes of no debate, so the file stays one that every release can open."""

from ._repository import Repository

PANEL = "panel"
_OWNER = "panel:"


def saved_panels(repository: Repository) -> dict[str, str]:
    """The YAML of each, by name."""
    notes = (note for key in sorted(repository.with_note(PANEL)) for note in repository.notes(key, PANEL))
    return {note["name"]: note["scenario"] for note in notes}


def save_panel(repository: Repository, name: str, scenario: str) -> None:
    repository.set_note(_OWNER + name, PANEL, {"name": name, "scenario": scenario})


def delete_panel(repository: Repository, name: str) -> None:
    repository.remove_notes(_OWNER + name, PANEL)
