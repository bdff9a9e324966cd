"""One JSON object a line. Of an exception only type and place: its message may hold a value."""

import json
import logging
import traceback
from datetime import UTC, datetime

# These log what they were given, such as a pattern or an entity name or a header.
_SILENCED = ("presidio-analyzer", "presidio-anonymizer", "tldextract", "httpx2", "httpcore2")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            entry["exception"] = type(error).__name__
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry)


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for name in _SILENCED:
        logging.getLogger(name).disabled = True
        logging.getLogger(name).setLevel(logging.CRITICAL)  # for the loggers below it
