"""Our review, and the same roles and rounds in a stock SelectorGroupChat."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core.models import ChatCompletionClient, ModelInfo
from autogen_ext.models.openai import OpenAIChatCompletionClient

from autogen_debate import DebateTeam
from autogen_debate.formats._loader import from_format

QUESTION = "Should we launch gift cards with this design?"
PROPOSAL = (Path(__file__).parents[2] / "scenarios/inputs/gift-cards.md").read_text("utf-8")
INFO = ModelInfo(vision=False, function_calling=True, json_output=True, structured_output=True, family="unknown")


def client_at(url: str) -> ChatCompletionClient:
    return OpenAIChatCompletionClient(model="scripted", base_url=url, api_key="none", model_info=INFO)


def ours(client: ChatCompletionClient, rounds: int, **keywords: Any) -> DebateTeam:
    """Nothing closes the argument early, so that both teams take the same turns."""
    limits = {"rounds": rounds, "max_objections": max(rounds, 5), "close_when": []}
    return DebateTeam.from_format("review", model_client=client, proposal=PROPOSAL, **limits, **keywords)


def stock(client: ChatCompletionClient, rounds: int, *, by_model: bool) -> SelectorGroupChat:
    review = from_format("review")
    order = [*review.members("challengers"), "proposer"] * rounds + ["judge"]

    def in_order(thread: Sequence[BaseAgentEvent | BaseChatMessage]) -> str:
        return order[sum(isinstance(message, BaseChatMessage) for message in thread) - 1]

    agents = []
    for seat, role in review.roles.items():
        system = " ".join(filter(None, [role.profile, role.goal, role.focus, f"Do not {'; '.join(role.do_not)}."]))
        agents.append(AssistantAgent(seat, client, description=role.profile, system_message=system))
    return SelectorGroupChat(
        agents,
        client,
        max_turns=len(order),
        allow_repeated_speaker=True,
        selector_func=None if by_model else in_order,
    )
