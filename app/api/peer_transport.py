"""httpx on aiohttp's connections, which take under half the CPU of its own. They come with the `postgres` extra."""

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

_KEEP_ALIVE_SECONDS = 4
"""Less than uvicorn's default, so that the owner never closes a connection just as a request sets out on it."""


class PeerTransport(AiohttpTransport):
    """Raises `httpx.ConnectError` only if the request was never sent."""

    def __init__(self) -> None:
        super().__init__(limits=httpx.Limits(keepalive_expiry=_KEEP_ALIVE_SECONDS))

    def get_client(self) -> aiohttp.ClientSession:
        session = super().get_client()
        session._retry_connection = False  # It would send a DELETE again, though the first may have taken effect.
        return session

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return await super().handle_async_request(request)
        except (httpx.TransportError, aiohttp.ClientError) as error:
            unsent = isinstance(error.__cause__, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            raise (httpx.ConnectError if unsent else httpx.ReadError)(type(error).__name__) from None
