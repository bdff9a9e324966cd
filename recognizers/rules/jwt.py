"""JSON Web Tokens (RFC 7519): three parts in base64url, or five if encrypted."""

from recognizers.rule import PROVEN, Form, Rule

_PART = r"[\w-]"
_HEADER = rf"(?<!{_PART})eyJ{_PART}{{8,}}+"  # it opens `{"`
_ENCRYPTED = rf"\.{_PART}*+(?:\.{_PART}++){{3}}"  # the key, if any; vector, ciphertext and tag
_SIGNED = rf"\.{_PART}{{3,}}+\.{_PART}*+"  # the claims, and the signature, if any


class Jwt(Rule):
    NAME = "JwtRecognizer"
    ENTITY = "JWT"
    CLUE = "eyJ"
    ANY_LENGTH = True
    FORMS = (Form("compact", f"(?a){_HEADER}(?:{_ENCRYPTED}|{_SIGNED})", PROVEN),)
    SAMPLES = ("«eyJhbGciOiJub25lIn0.eyJzdWIiOiI0MiJ9.»", "eyJhbGciOiJ")
