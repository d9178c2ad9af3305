"""The browser table's static files."""

import mimetypes
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_HEADERS = {
    "cache-control": "no-cache",  # Or a browser would mix old and new modules after an upgrade.
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
}


class Pages(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).parents[1] / "web", html=True)
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which blocks modules.

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response
