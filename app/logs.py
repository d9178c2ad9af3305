"""One JSON object a line on standard error, for our own records and the libraries' alike."""

import logging

import structlog


def configure_logs(level: str) -> None:
    annotate: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *annotate, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(foreign_pre_chain=annotate, processor=structlog.processors.JSONRenderer()))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # Other libraries stay at warnings: below that, httpx logs URLs with their stream keys.
    logging.getLogger("app").setLevel(level.upper())
