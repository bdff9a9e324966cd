"""Read Presidio's three configuration files. Unlike stock, a broken one stops the start."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from presidio_analyzer.input_validation import ConfigurationValidator
from pydantic import ValidationError

from analyzer_service.errors import ConfigurationError, first_fault
from analyzer_service.settings import Settings


@dataclass(frozen=True)
class StockFiles:
    analyzer: dict[str, Any]
    nlp: dict[str, Any] | None
    registry: dict[str, Any] | None


def read_stock_files(settings: Settings) -> StockFiles:
    """As in stock, sections of the analyzer file override the other two files."""
    with blaming("ANALYZER_CONF_FILE"):
        analyzer = read_yaml(settings.analyzer_conf_file) or {}
        nlp, registry = (
            analyzer.pop(k, None) for k in ("nlp_configuration", "recognizer_registry")
        )
        ConfigurationValidator.validate_analyzer_configuration(analyzer)
    with blaming("NLP_CONF_FILE"):
        nlp = nlp or read_yaml(settings.nlp_conf_file)
    with blaming("RECOGNIZER_REGISTRY_CONF_FILE"):
        registry = registry or read_yaml(settings.recognizer_registry_conf_file)
    return StockFiles(analyzer, nlp, registry)


def read_yaml(path: Path | None) -> dict[str, Any] | None:
    if path is None:
        return None
    with path.open("rb") as file:
        content = yaml.load(file, yaml.CSafeLoader)
    if not isinstance(content, dict):
        raise ValueError("the file must hold a YAML mapping")
    return content


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Turn a fault in the operator's input into one line that says where it is."""
    try:
        yield
    except ValidationError as error:
        raise ConfigurationError(f"{source}: {first_fault(error)}") from None
    except (OSError, ValueError, TypeError, yaml.YAMLError) as error:
        raise ConfigurationError(f"{source}: {error}") from None
