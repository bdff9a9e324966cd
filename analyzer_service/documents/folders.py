"""The files in a folder."""

from collections.abc import Iterator
from pathlib import Path

from analyzer_service.documents.content import Unread


def files_in(folder: Path) -> Iterator[str | Unread]:
    """All files below it by name, hidden ones too, and what had to be passed over."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield Unread(str(folder), error.strerror or str(error))
        return
    for path in paths:
        try:
            if path.is_file():
                yield str(path)
            elif path.is_dir() and not path.is_symlink():
                yield from files_in(path)
            else:  # a pipe would block, and a link may lead in a circle
                yield Unread(str(path), "This is a link to a folder, a broken link or no real file")
        except OSError as error:
            yield Unread(str(path), error.strerror or str(error))
