"""`/profiles/NAME` in front of any route, for gateways that can only be given a URL."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

PROFILE_KEY = "pii.profile"
_PREFIX = re.compile(r"/profiles/([^/]+)/*(?=/)")


def with_profile_prefix(app: WSGIApplication) -> WSGIApplication:
    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if prefix := _PREFIX.match(environ.get("PATH_INFO", "")):
            environ[PROFILE_KEY] = prefix[1]
            environ["PATH_INFO"] = prefix.string[prefix.end() :]
        return app(environ, start_response)

    return call
