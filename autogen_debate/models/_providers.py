"""The table of providers, and how a scenario names a model."""

import ipaddress
import os
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeFloat, model_validator

from ._weights import default_repository

EMBEDDED = "local"

JsonMode = Literal["json_schema", "json_object", "prompt"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Region(Strict):
    url: str | None = None
    key: str
    prices: str | None = None


class Provider(Strict):
    regions: dict[str, Region] = {}
    url_variable: str | None = None
    url_path: str = ""
    json_mode: JsonMode = Field(default="json_schema", alias="json")
    enforces_schema: bool = True
    schema_bounds: bool = True
    schema_references: bool = True
    schema_properties: int | None = None
    limit: str = "max_tokens"
    limit_elsewhere: str | None = None
    temperature: tuple[float, float] | None = (0, 2)
    top_p: bool = True
    extra_body: dict[str, Any] = {}
    prices: str | None = None
    self_hosted: bool = False


@cache
def providers() -> dict[str, Provider]:
    table = yaml.safe_load((files(__package__) / "providers.yaml").read_text("utf-8"))
    return {name: Provider.model_validate(row) for name, row in table.items()}


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def checked_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "\\" in url:
        raise ValueError("a base URL looks like http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("a base URL is stored, so it may hold no password or query. Put the key in the environment")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


BaseUrl = Annotated[str, AfterValidator(checked_url)]


class Price(Strict):
    """US dollars per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat


class ModelSpec(Strict):
    """`PROVIDER:NAME`, or a mapping that says more."""

    name: str
    base_url: BaseUrl | None = None
    region: str | None = None
    context_tokens: int | None = Field(default=None, ge=1024)
    extra_body: dict[str, Any] = {}
    send_key: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value.strip()} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _known(self) -> Self:
        if self.name == EMBEDDED:
            self.name = f"{EMBEDDED}:{default_repository()}"
        known = [*providers(), EMBEDDED]
        if self.provider not in known or not self.model:
            raise ValueError(f"write {self.name!r} as PROVIDER:NAME, where PROVIDER is one of {', '.join(known)}")
        regions = [] if self.embedded else list(providers()[self.provider].regions)
        if self.region is not None and self.region not in regions:
            raise ValueError(f"{self.provider} has no region {self.region!r}. Use one of: {', '.join(regions)}")
        return self

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0]

    @property
    def model(self) -> str:
        return self.name.partition(":")[2]

    @property
    def embedded(self) -> bool:
        return self.provider == EMBEDDED

    def site(self) -> Region:
        """The named region; else the one that the address belongs to; else the first whose key is set."""
        regions = providers()[self.provider].regions
        if self.region:
            return regions[self.region]
        return min(regions.values(), key=lambda site: (site.url != self.base_url, not os.environ.get(site.key)))

    def address(self) -> str | None:
        provider = providers()[self.provider]
        moved = os.getenv(f"DEBATE_{self.provider.upper()}_BASE_URL") or os.getenv(provider.url_variable or "")
        url = self.base_url or moved or self.site().url
        if url is None:
            return None
        url = checked_url(url)
        return url if urlsplit(url).path else url + provider.url_path
