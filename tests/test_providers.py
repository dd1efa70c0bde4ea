"""What each provider is sent, and what happens when it refuses a parameter."""

import pytest
from autogen_ext.models.openai import OpenAIChatCompletionClient
from pydantic import BaseModel

from autogen_debate import DebateTeam, ScenarioError
from autogen_debate.models._providers import ModelSpec, providers

from .conftest import MODEL_INFO
from .support.replies import PROPOSAL
from .support.scripts import STREAMING, limit_of, prolific
from .support.server import Completion, error

SHORT = {"proposal": PROPOSAL, "rounds": 1}
SCHEMA, OBJECT, OLD, NEW = "json_schema", "json_object", "max_tokens", "max_completion_tokens"

# Key variable, JSON mode, limit field, what a temperature of 2 and of 0 become, and whether top_p is sent.
PRESETS = {
    "openai": ("OPENAI_API_KEY", SCHEMA, OLD, 2, 0, True),
    "azure": ("AZURE_OPENAI_API_KEY", SCHEMA, NEW, 2, 0, True),
    "anthropic": ("ANTHROPIC_API_KEY", None, OLD, 1, 0, False),
    "gemini": ("GEMINI_API_KEY", SCHEMA, OLD, 2, 0, True),
    "glm": ("ZHIPUAI_API_KEY", OBJECT, OLD, 1, 0.01, True),
    "deepseek": ("DEEPSEEK_API_KEY", OBJECT, OLD, 2, 0, True),
    "qwen": ("DASHSCOPE_API_KEY", OBJECT, OLD, 1.99, 0, True),
    "moonshot": ("MOONSHOT_API_KEY", OBJECT, NEW, None, None, False),
    "openrouter": ("OPENROUTER_API_KEY", SCHEMA, OLD, 2, 0, True),
    "ollama": ("OLLAMA_API_KEY", SCHEMA, OLD, 2, 0, True),
    "vllm": ("VLLM_API_KEY", SCHEMA, OLD, 2, 0, True),
    "llamacpp": ("LLAMA_API_KEY", SCHEMA, OLD, 2, 0, True),
}


def json_mode(request):
    return request.body.get("response_format", {}).get("type")


@pytest.mark.parametrize("provider", providers())
async def test_each_preset_sends_what_its_provider_takes(server, review, monkeypatch, provider):
    variable, mode, limit, hottest, coldest, top_p = PRESETS[provider]
    for other, *_ in PRESETS.values():
        monkeypatch.setenv(other, f"key-of-{other}")
    roles = {"risk": {"temperature": 2, "top_p": 0.9}, "judge": {"temperature": 0}}
    report = await review(**SHORT, model=f"{provider}:some/model:7b", roles=roles)
    assert (report.status, report.warnings) == ("decided", [])
    for request in server.requests:
        assert (request.path, request.model) == ("/v1/chat/completions", "some/model:7b")
        assert request.headers["authorization"] == f"Bearer key-of-{variable}"
        assert (json_mode(request), request.body.keys() & {OLD, NEW}) == (mode, {limit})
        system, user = request.body["messages"]
        assert (system["role"], user["role"]) == ("system", "user")
        assert system.keys() == user.keys() == {"role", "content"} and system["content"] and user["content"]
        assert "JSON" in request.prompt
        assert ("fits this JSON schema" in request.prompt) == (mode != SCHEMA or provider == "openrouter")
        assert ("plugins" in request.body) == (provider == "openrouter")
    [risk], [judge] = server.of("risk"), server.of("judge")
    assert (risk.body.get("temperature"), judge.body.get("temperature")) == (hottest, coldest)
    assert ("top_p" in risk.body) == top_p


@pytest.mark.parametrize(
    ("provider", "region", "address"),
    [
        ("openai", None, "https://api.openai.com/v1"),
        ("anthropic", None, "https://api.anthropic.com/v1"),
        ("gemini", None, "https://generativelanguage.googleapis.com/v1beta/openai"),
        ("glm", None, "https://open.bigmodel.cn/api/paas/v4"),
        ("glm", "global", "https://api.z.ai/api/paas/v4"),
        ("deepseek", None, "https://api.deepseek.com"),
        ("qwen", None, "https://dashscope.aliyuncs.com/compatible-mode/v1"),
        ("qwen", "global", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
        ("moonshot", None, "https://api.moonshot.ai/v1"),
        ("moonshot", "cn", "https://api.moonshot.cn/v1"),
        ("openrouter", None, "https://openrouter.ai/api/v1"),
        ("ollama", None, "http://localhost:11434/v1"),
        ("vllm", None, "http://localhost:8000/v1"),
        ("llamacpp", None, "http://127.0.0.1:8080/v1"),
    ],
)
def test_the_address_of_each_region(provider, region, address):
    """Looked up only: no client is built."""
    assert ModelSpec(name=f"{provider}:test", region=region).site().url == address


async def test_the_key_that_is_set_chooses_the_glm_region(server, review, monkeypatch):
    monkeypatch.setenv("ZAI_API_KEY", "international-key")
    assert ModelSpec(name="glm:test").site() == providers()["glm"].regions["global"]
    await review(**SHORT, model="glm:test")
    assert server.requests[0].headers["authorization"] == "Bearer international-key"


async def test_azure_takes_the_endpoint_of_a_resource(server, review, monkeypatch):
    monkeypatch.delenv("DEBATE_AZURE_BASE_URL")
    with pytest.raises(ScenarioError, match="AZURE_OPENAI_ENDPOINT"):
        DebateTeam.from_format("review", model="azure:test")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url.removesuffix("v1"))
    await review(**SHORT, model="azure:test")
    assert {request.path for request in server.requests} == {"/openai/v1/chat/completions"}


async def test_azure_gets_no_schema_beyond_its_limits(server, review):
    server.script = prolific(5)
    report = await review(**SHORT, model="azure:test")
    assert (report.status, len(report.objections), report.warnings) == ("decided", 15, [])
    assert [json_mode(request) for request in server.requests] == [SCHEMA] * 3 + [OBJECT] * 2
    assert not any("maxItems" in str(request.body["response_format"]) for request in server.requests)


async def test_json_steps_down_to_the_prompt_alone_and_says_so(server, review):
    server.script = lambda r: error(400, "This response_format type is unavailable now") if json_mode(r) else None
    report = await review(rounds=1)
    assert report.status == "decided"
    assert [json_mode(request) for request in server.requests] == [SCHEMA, OBJECT] + [None] * len(report.turns)
    assert report.warnings == [
        "openai:test refused json_schema, so json_object was sent in its place.",
        "openai:test refused json_object, so it was left out.",
    ]


async def test_parallel_refusals_step_down_once(server, review):
    server.script = lambda r: error(422, "response_format: unknown variant") if json_mode(r) == SCHEMA else None
    report = await review(**SHORT)
    assert {json_mode(request) for request in server.requests if request.answered} == {OBJECT}
    assert len(report.warnings) == 1


async def test_a_schema_that_is_accepted_but_not_enforced_is_spelled_out(server, review):
    server.script = lambda request: None if "fits this JSON schema" in request.prompt else "I like it."
    assert (await review(proposal=PROPOSAL)).status == "decided"
    ignored = [request.seat for request in server.requests if "fits this JSON schema" not in request.prompt]
    assert len(ignored) == len(set(ignored)) and not {"proposer", "judge"} & set(ignored)  # Only in the first step.


REFUSALS = {
    "temperature": (lambda body: "temperature" in body, "`temperature` is deprecated for this model."),
    "top_p": (lambda body: "top_p" in body, "`temperature` and `top_p` cannot both be specified."),
    "max_tokens": (lambda body: OLD in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."),
    "max_tokens=8000": (lambda body: body[OLD] > 2000, "Range of max_tokens should be [1, 2000]"),
    "stream_options": (lambda body: "stream_options" in body, "Unknown field: stream_options"),
    "stream": (lambda body: body["stream"], "Your organization must be verified to stream this model."),
    "stream=false": (lambda body: not body["stream"], "enable_thinking must be false for non-streaming calls"),
}


@pytest.mark.parametrize("parameter", REFUSALS)
async def test_a_refused_parameter_is_changed_once_and_named(server, review, parameter):
    refuses, message = REFUSALS[parameter]
    server.script = lambda request: error(400, message) if refuses(request.body) else None
    mode = STREAMING["unstreamed" if parameter == "stream=false" else "streamed"]
    report = await review(rounds=1, retries=0, roles={"proposer": {"top_p": 0.9}}, **mode)
    assert (report.status, report.usage.calls) == ("decided", len(report.turns) + 1)
    [warning] = report.warnings
    assert f"refused {parameter}," in warning
    assert limit_of(server.requests[-1])


async def test_a_refusal_that_nothing_cures_is_reported_without_a_loop(server, review):
    server.script = lambda request: error(400, "temperature, max_tokens, max_completion_tokens, schema, stream: no")
    report = await review()
    assert report.status == "no_verdict" and "HTTP 400: temperature" in report.stop_reason
    assert len(server.requests) < 10


def own_client(server, **settings):
    return OpenAIChatCompletionClient(model="own", base_url=server.url, api_key="x", model_info=MODEL_INFO, **settings)


@pytest.mark.parametrize("limit", [OLD, NEW])
async def test_settings_on_a_users_own_client_stand(server, review, limit):
    report = await review(**SHORT, model_client=own_client(server, temperature=0, seed=7, **{limit: 9000}))
    assert report.status == "decided"
    for body in (request.body for request in server.requests):
        assert (body["temperature"], body["seed"], body[limit], body.keys() & {OLD, NEW}) == (0, 7, 9000, {limit})


async def test_the_limit_on_a_users_own_client_is_never_raised(server, review):
    server.script = lambda request: Completion('{"text": "We', "length")
    report = await review(model_client=own_client(server, max_tokens=300))
    assert "cut off" in report.stop_reason
    assert set(map(limit_of, server.requests)) == {300}


async def test_refused_settings_of_a_users_own_client_are_dropped(server, review):
    class Weather(BaseModel):
        degrees: int

    def script(request):
        if "frequency_penalty" in request.body:
            return error(400, "Penalty is not enabled for this model")
        refused = request.body.keys() & {"temperature", "response_format"}
        return error(400, f"{min(refused)} is not supported") if refused else None

    server.script = script
    client = own_client(server, temperature=0.2, frequency_penalty=0.5, response_format=Weather)
    report = await review(rounds=1, model_client=client)
    assert (report.status, len(report.warnings)) == ("decided", 4)
    assert not any("degrees" in str(request.body) for request in server.requests)


@pytest.mark.parametrize(("provider", "shared"), [("openai", True), ("gemini", False)])
async def test_a_form_that_many_objections_share_is_sent_once(review, server, provider, shared):
    report = await review(model=f"{provider}:test", rounds=1)
    sent = str(server.of("judge")[0].body["response_format"])
    assert (sent.count("'upheld'"), "$ref" in sent) == (1 if shared else 3, shared)
    assert [item.status for item in report.objections] == ["upheld"] * 3
