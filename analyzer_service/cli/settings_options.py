"""Give a command one flag and one variable for each setting."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from pydantic import ValidationError

from analyzer_service.errors import ConfigurationError
from analyzer_service.operations.logs import configure_logging
from analyzer_service.settings import Settings, variables_of

# Kubernetes sets these for a Service whose name starts with "pii".
_SERVICE_LINK = re.compile(r".*_(SERVICE_(HOST|PORT.*)|PORT(_\d+_.*)?)")

logger = logging.getLogger(__name__)


def settings_options(names: Iterable[str]) -> Callable[[click.Command], click.Command]:
    def decorate(command: click.Command) -> click.Command:
        command.params += map(_option, names)
        return command

    return decorate


def _option(name: str) -> click.Option:
    field = Settings.model_fields[name]
    is_switch = field.annotation is bool
    default = "" if field.default_factory or field.default in (None, (), {}) else field.default
    return click.Option(
        [_flag(name)],
        is_flag=False,
        flag_value="true" if is_switch else None,
        type=str,
        metavar="[true|false]" if is_switch else "VALUE",
        help=f"{field.description} [{variables_of(name)[0]}={default}]",
    )


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def read_settings(flags: dict[str, Any]) -> Settings:
    """A flag comes before a variable, and an empty variable counts as unset."""
    values, sources = {}, {}
    for name in Settings.model_fields:
        given = [(_flag(name), flags.get(name))]
        given += [(variable, os.environ.get(variable) or None) for variable in variables_of(name)]
        for source, value in given:
            if value is not None and name not in values:
                values[name], sources[name] = value, source
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        faults = error.errors(include_input=False)
        lines = (f"{sources[str(fault['loc'][0])]}: {fault['msg']}" for fault in faults)
        raise click.UsageError("\n".join(lines)) from None

    configure_logging(settings.log_level)
    known = {variable for name in Settings.model_fields for variable in variables_of(name)}
    for variable in sorted(os.environ.keys() - known):
        if variable.startswith("PII_") and not _SERVICE_LINK.fullmatch(variable):
            logger.warning("%s is no setting, and is ignored", variable)
    # Presidio reads this when it is imported, and fails on a fraction.
    os.environ.pop("REGEX_TIMEOUT_SECONDS", None)
    # spaCy imports PyTorch if it is installed. Only what Presidio's files name could use it.
    if not any(value for name, value in settings if name.endswith("_conf_file")):
        sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    return settings


@contextmanager
def refusing_bad_configuration() -> Iterator[None]:
    try:
        yield
    except ConfigurationError as error:
        raise click.UsageError(str(error)) from None
