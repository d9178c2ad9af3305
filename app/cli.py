"""The `paizhuo` command."""

import argparse
import json
import signal
import socket
import sys
from importlib.metadata import version
from pathlib import Path

import structlog
import uvicorn

from app.errors import StartupError
from app.logs import configure_logs
from app.main import Server
from app.settings import Settings
from app.store.backup import back_up
from app.store.copy import copy_database
from app.store.store import Database

log = structlog.get_logger(__name__)

_BACKLOG = 4096


def main() -> None:
    arguments = vars(_parser().parse_args())
    try:
        arguments.pop("run")(**arguments)
    except StartupError as error:
        sys.exit(f"paizhuo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="paizhuo", description="A table server for Doudizhu and Mahjong.")
    parser.add_argument("--version", action="version", version=f"paizhuo {version('paizhuo')}")
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")

    serve = commands.add_parser(
        "serve",
        help="migrate the database and serve",
        epilog="Every setting is also an environment variable, such as PAIZHUO_PORT; docs/deploying.md lists them.",
        argument_default=argparse.SUPPRESS,
    )
    serve.add_argument("--host", help="address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", help="port to listen on (default: 8000)")
    serve.add_argument(
        "--database", dest="database_url", metavar="URL", help="sqlite:///… or postgresql://… (default: ./paizhuo.db)"
    )
    serve.add_argument("--advertise-url", metavar="URL", help="where other servers reach this one (default: its own)")
    serve.set_defaults(run=_serve)

    commands.add_parser("openapi", help="print the OpenAPI document").set_defaults(run=_print_openapi)

    copy = commands.add_parser("copy", help="copy everything to another, empty database")
    copy.add_argument("source", metavar="FROM_URL")
    copy.add_argument("target", metavar="TO_URL")
    copy.set_defaults(run=copy_database)

    backup = commands.add_parser(
        "backup",
        help="copy a SQLite database to a new file, even while it is served",
        argument_default=argparse.SUPPRESS,
    )
    backup.add_argument("target", metavar="FILE")
    backup.add_argument("--database", dest="database_url", metavar="URL", help="default: ./paizhuo.db")
    backup.set_defaults(run=_back_up)
    return parser


def _print_openapi() -> None:
    print(json.dumps(Server().openapi(), indent=2))


def _back_up(target: str, **given: str) -> None:
    back_up(Settings.load(**given).database_url, Path(target))
    print(f"Backed up to {target}.")


def _serve(**given: str) -> None:
    settings = Settings.load(**given)
    configure_logs(settings.log_level)
    listener = _listen(settings)
    settings = settings.model_copy(update={"port": listener.getsockname()[1]})
    database = Database.open(settings.database_url, settings.own_url)
    config = uvicorn.Config(
        Server(settings, database),
        lifespan="on",
        ws="none",
        log_config=None,
        log_level="error",  # Anyone could fill the log with its warnings of invalid requests.
        access_log=False,
        server_header=False,
        proxy_headers=False,  # The gate reads them.
        backlog=_BACKLOG,
        timeout_keep_alive=75,  # Longer than a player thinks, and than a proxy keeps an idle connection.
    )
    log.info("serving", url=settings.url_for(settings.host), database=str(database.engine.url))
    # uvicorn raises the signal again after a clean shutdown, which would make that look like a crash.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.Server(config).run([listener])


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise StartupError(
            f"Cannot listen on {settings.url_for(settings.host)}: {cause}. See --host and --port."
        ) from None
