"""Every setting. Each is read from the environment variable `PAIZHUO_<NAME>`."""

import ipaddress
import re
import socket
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import StartupError
from app.wire import spelt

DAY = 24 * 3600


def _origins(text: str) -> str:
    """As a browser writes them, since any other spelling would silently match nothing."""
    origins = [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", one.rstrip("/")) for one in _items(text)]
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\[\]-]+", origin):
            raise ValueError(f"{origin!r} is not an origin. Give * or a list such as https://example.com")
    return ",".join(origins)


def _networks(text: str) -> str:
    if _items(text) == ["*"]:
        return "*"
    return ",".join(str(ipaddress.ip_network(one, strict=False)) for one in _items(text))


def _items(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PAIZHUO_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    database_url: str = "sqlite:///paizhuo.db"
    advertise_url: Annotated[str | None, Field(pattern=r"^https?://[^/\s]+/?$")] = None
    cors_origins: Annotated[str, AfterValidator(_origins)] = "*"
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = "127.0.0.1,::1"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], spelt("debug", "info", "warning", "error")] = (
        "info"
    )

    rate_limit: bool = True
    requests_per_second: PositiveFloat = 500
    request_burst: PositiveInt = 10_000
    tables_per_hour: PositiveInt = 2_000
    max_unfinished_tables_per_address: PositiveInt = 5_000
    max_streams_per_address: PositiveInt = 1_000
    max_idle_connections_per_address: PositiveInt = 1_000

    max_head_bytes: PositiveInt = 32_768
    max_body_bytes: PositiveInt = 65_536
    max_name_length: PositiveInt = 40
    max_seed_length: PositiveInt = 256
    max_rounds: PositiveInt = 1_000
    max_seat_changes: PositiveInt = 1_000
    max_streams_per_seat: PositiveInt = 16
    max_spectators_per_table: PositiveInt = 1_000
    max_live_tables: PositiveInt = 20_000
    max_wait_seconds: PositiveFloat = 60
    stream_buffer_bytes: PositiveInt = 262_144

    client_timeout_seconds: PositiveFloat = 30
    heartbeat_seconds: PositiveFloat = 15
    match_wait_seconds: PositiveFloat = 10
    unload_idle_seconds: PositiveFloat = 60
    expire_unstarted_seconds: PositiveFloat = DAY
    expire_unplayed_seconds: PositiveFloat = 7 * DAY

    @property
    def own_url(self) -> str:
        """Where other servers reach this one."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return self.advertise_url or self.url_for(host)

    def url_for(self, host: str) -> str:
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @classmethod
    def load(cls, **overrides: Any) -> "Settings":
        try:
            return cls(**overrides)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise StartupError(f"PAIZHUO_{str(first['loc'][0]).upper()}: {cause}.") from None
