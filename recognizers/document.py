"""A text as the recognizers read it."""

from recognizers.clean_text import CleanText


class Document(CleanText):
    @property
    def prose(self) -> str:
        return self.text
