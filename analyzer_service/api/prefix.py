"""`/profiles/NAME` in front of any route, for gateways that can only be given a URL."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect

PROFILE_KEY = "pii.profile"
_BARE = re.compile(r"/profiles/([\w-]+)", re.ASCII)
_PREFIX = re.compile(r"/profiles/([^/]+)/*(?=/)")


def with_profile_prefix(app: WSGIApplication) -> WSGIApplication:
    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if bare := _BARE.fullmatch(environ.get("PATH_INFO", "")):  # the page's links are relative
            return redirect(f"{bare[1]}/", 308)(environ, start_response)
        if prefix := _PREFIX.match(environ.get("PATH_INFO", "")):
            environ[PROFILE_KEY] = prefix[1]
            environ["PATH_INFO"] = prefix.string[prefix.end() :]
        return app(environ, start_response)

    return call
