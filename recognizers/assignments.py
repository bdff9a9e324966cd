"""What stands between a label and its value, in code and in a sentence."""

FOR_WHAT = r"(?: (?:für|for|zum?|zur|von|to|of)(?: [^\s:]{1,30}){1,4}?)?"
IS = rf"{FOR_WHAT} (?:is|ist|was|war|lautet)(?: (?:now|jetzt|nun))?:? "
_TYPED = r": ?[\w\[\]|]{3,20} ="
ASSIGNED = rf"""["'`\]*]{{0,2}} {{0,16}}(?:{_TYPED}|:=|=>|[:=](?!=))\**[ \t]{{0,8}}"""
