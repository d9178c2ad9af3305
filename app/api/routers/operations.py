"""Routes for those who run the server."""

from typing import Literal

from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from app.api.call import Call
from app.api.problems import problems
from app.api.replies import Reply
from app.api.route import lean_router
from app.wire import Shape

router = lean_router("operations", prefix="")


class Health(Shape):
    """The server can take actions."""

    status: Literal["ok"] = "ok"


@router.get("/healthz", operation_id="getHealth", responses=problems())
async def get_health(call: Call) -> Health:
    """Answers 200 while the server can take actions."""
    call.hall.check_ownership()
    await call.hall.store.check()
    return Health()


@router.get(
    "/metrics", operation_id="getMetrics", response_class=PlainTextResponse, response_model=None, responses=problems()
)
async def get_metrics(call: Call) -> Reply:
    """Gives this process's figures, for Prometheus."""
    return Reply(200, generate_latest(), CONTENT_TYPE_PLAIN_0_0_4.encode())
