"""The two ways to say no. Neither message may ever quote a caller's text."""

from collections.abc import Iterator
from contextlib import contextmanager

import yaml
from pydantic import ValidationError


class ApiError(Exception):
    """A refused request. It is answered with `{"error": message, "code": code}`."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class ConfigurationError(Exception):
    """A setting or file with which the service must not start."""


def bad_request(message: str) -> ApiError:
    return ApiError(400, "invalid_request", message)


def too_large(message: str) -> ApiError:
    return ApiError(413, "too_large", message)


def first_fault(error: ValidationError) -> str:
    """The place may hold a mapping's keys, so a request's model must have no free ones."""
    fault = error.errors(include_input=False)[0]
    place = ".".join(map(str, fault["loc"]))
    return f"{place}: {fault['msg']}" if place else fault["msg"]


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Turn a fault in the operator's input into one line that says where it is."""
    try:
        yield
    except ValidationError as error:
        raise ConfigurationError(f"{source}: {first_fault(error)}") from None
    except (OSError, ValueError, TypeError, yaml.YAMLError) as error:
        raise ConfigurationError(f"{source}: {error}") from None
