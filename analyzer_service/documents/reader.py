"""Put a file's text together with that of its attachments. This runs in the reading process."""

from collections.abc import Iterator
from importlib import import_module
from io import StringIO

from analyzer_service.documents.content import (
    Attachment,
    Content,
    FileText,
    Passage,
    Unread,
    UnreadableError,
    marker,
    paragraph,
    within,
)
from analyzer_service.documents.formats import format_of, plain_text
from analyzer_service.documents.limits import MAX_DEPTH, Job


def read_document(kind: str, data: bytes, job: Job) -> FileText:
    whole, text = FileText(is_picture=kind == "picture"), StringIO(newline="")
    for content in _contents(Attachment("", data), job, kind):
        if isinstance(content, Unread):
            whole.unread.append(content)
        elif isinstance(content, Passage) and _is_wanted(content, job):
            if content.place:  # the tabs between cells have none
                whole.starts.append(text.tell())
                whole.places.append(content.place)
            if whole.is_picture:
                whole.boxes += content.boxes or [[]] * len(content.text)
            text.write(content.text)
    whole.text, whole.unread = text.getvalue(), list(dict.fromkeys(whole.unread))
    return whole


def _is_wanted(passage: Passage, job: Job) -> bool:
    return bool(passage.text) and (job.wants_hidden or not passage.is_hidden)


def _contents(file: Attachment, job: Job, kind: str | None, depth: int = 0) -> Iterator[Content]:
    """A fault ends this file alone: what was read stays, and the file around it goes on."""
    try:
        if depth > MAX_DEPTH:
            raise UnreadableError(f"It lies more than {MAX_DEPTH} attachments deep")
        job.charge(len(file.data))
        if not (kind := kind or format_of(file.name, "", file.data)):
            yield paragraph("text", plain_text(file.data)[0])
            return
        for content in import_module(f"{__package__}.{kind}").read(file.data, job):
            if isinstance(content, Attachment):
                yield from _attached(content, job, depth + 1)
            else:
                yield content
    except UnreadableError as error:
        yield Unread("", str(error))
    except MemoryError:
        raise
    except Exception as error:  # the parsers raise all sorts, and their messages quote the file
        yield Unread("", f"It is damaged, or not what its name says ({type(error).__name__})")


def _attached(file: Attachment, job: Job, depth: int) -> Iterator[Content]:
    contents = list(_contents(file, job, None, depth))
    if any(isinstance(item, Passage) and item.text and not item.is_hidden for item in contents):
        yield marker(f"embedded file {file.name}")._replace(place=file.name)
    yield from (within(file.name, content) for content in contents)
