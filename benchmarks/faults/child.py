"""The process that gets killed. The fork server imports this module once, so that each start is quick."""

import asyncio
import os
from pathlib import Path
from typing import Any

import autogen_ext.models.openai  # noqa: F401
import openai.resources.chat  # noqa: F401
from genai_prices import data  # noqa: F401

from autogen_debate import DebateTeam, Store
from autogen_debate.models._providers import providers


def stored_id(store: Store, question: str) -> str | None:
    return next((entry.id for entry in store.entries() if entry.question == question), None)


def play(path: Path, url: str, question: str, streamed: bool, fields: dict[str, Any]) -> None:
    """Start the debate, or resume it if the store has it."""
    for name in list(os.environ):
        if name.startswith(("DEBATE_", "OPENAI_", "AZURE_")) or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ.update({f"DEBATE_{provider.upper()}_BASE_URL": url for provider in providers()})
    store, on_text = Store(path), (lambda seat, text: None) if streamed else None
    team = DebateTeam.from_format("review", question=question, store=store, on_text=on_text, **fields)

    async def run() -> None:
        if key := stored_id(store, question):
            await team.load_state(store.state(key))
        await team.run()

    asyncio.run(run())
