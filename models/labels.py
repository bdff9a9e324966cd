"""What the networks tell apart: a label for each word, and the topics of a whole text."""

from enum import IntEnum, auto


class Label(IntEnum):
    OUTSIDE = 0
    PERSON = auto()  # a private one
    PUBLIC = auto()  # a public figure, fiction or a placeholder
    HOME = auto()  # a private person's address, town or birthplace
    PLACE = auto()  # any other
    ORG = auto()
    ID = auto()  # a number of a person, or of their account, case, vehicle or device
    USER = auto()
    SECRET = auto()
    BORN = auto()  # a private person's date of birth or death
    PHONE = auto()
    PLATE = auto()


NAMED = [Label.PERSON, Label.PUBLIC, Label.HOME, Label.PLACE]
PRIVATELY_NAMED = [Label.PERSON, Label.HOME]
VALUES = [label for label in Label if label >= Label.ID]

# The special categories of GDPR articles 9 and 10.
CATEGORIES = ("health", "religion", "politics", "union", "sexuality", "ethnicity", "criminal")
PRIVATE = "private"  # the text is about a private person
TOPICS = (PRIVATE, *CATEGORIES)

# The columns of a network's logits. Each word speaks for the topics, and the surest one decides.
LABEL_COLUMNS = slice(0, len(Label))
TOPIC_COLUMNS = slice(len(Label), len(Label) + len(TOPICS))
