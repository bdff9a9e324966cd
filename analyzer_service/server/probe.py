"""The image's health check. It imports next to nothing, since it shares the service's core."""

import os
import sys
from http.client import HTTPConnection

if __name__ == "__main__":
    ports = map(os.environ.get, ("PII_OPS_PORT", "PII_PORT", "PORT"))
    connection = HTTPConnection("127.0.0.1", int(next(filter(None, ports), 3000)), timeout=4)
    connection.request("GET", "/health")
    sys.exit(connection.getresponse().status != 200)
