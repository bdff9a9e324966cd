"""The two ways to say no. Neither message may ever quote a caller's text."""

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
    """For a model without free keys, so that the place holds only field names and indices."""
    fault = error.errors(include_input=False)[0]
    place = ".".join(map(str, fault["loc"]))
    return f"{place}: {fault['msg']}" if place else fault["msg"]
