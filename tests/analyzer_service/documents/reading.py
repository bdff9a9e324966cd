"""`Reader` without its process, so that a test is quick and can change a limit."""

from analyzer_service.documents.isolated import Reader
from analyzer_service.documents.worker import answer


class _InProcess(Reader):
    def _call(self, seconds, *request):
        return answer(*request)


READER = _InProcess()


def read(data, name="-"):
    """What `scan` gets."""
    return READER.read_all(name, bytes(data), 600)


def shown(data):
    """What a model gets of a file that is read in full."""
    reading = READER.read("", "", data, 600)
    assert not reading.unread
    return reading.text
