"""Nationalities, religions and political groups, from a word list. Scanned only when asked for.

Specimens: Türkin, evangelisch, Buddhist, Sozialdemokraten
"""

from recognizers.boundaries import END, START
from recognizers.rule import USUAL, Form, Rule

_ENGLISH = """
    Afghan Albanian Algerian American Arab Argentinian Armenian Australian Austrian Bangladeshi
    Belarusian Belgian Bosnian Brazilian British Bulgarian Canadian Chilean Chinese Colombian
    Croatian Cuban Czech Danish Dutch Egyptian English Eritrean Estonian Ethiopian Filipino Finnish
    French Georgian German Ghanaian Greek Hispanic Hungarian Indian Indonesian Iranian Iraqi Irish
    Israeli Italian Jamaican Japanese Kenyan Korean Kosovar Kurdish Kurd Latino Latvian Lebanese
    Lithuanian Mexican Moroccan Nigerian Norwegian Pakistani Palestinian Peruvian Polish Portuguese
    Romanian Russian Saudi Scottish Serbian Slovak Slovenian Somali Spanish Sudanese Swedish Swiss
    Syrian Taiwanese Thai Tunisian Turkish Ukrainian Venezuelan Vietnamese Welsh Anglican Baptist
    Christian Democrat Republican Tory Tories Labour Conservative Liberal Orthodox
"""
_ENGLISH_IN_ANY_CASE = """
    agnostic alevi atheist buddhist catholic evangelical hindu jew jewish lutheran methodist mormon
    muslim protestant shia shiite sikh sunni yazidi anarchist communist libertarian marxist
    socialist
"""
_GERMAN_ADJECTIVES = """
    afghanisch ägyptisch albanisch algerisch amerikanisch arabisch armenisch australisch belgisch
    bosnisch brasilianisch britisch bulgarisch chinesisch dänisch deutsch englisch eritreisch
    finnisch französisch griechisch indisch irakisch iranisch irisch israelisch italienisch
    japanisch kanadisch koreanisch kosovarisch kroatisch kurdisch libanesisch marokkanisch
    mexikanisch niederländisch nigerianisch norwegisch österreichisch pakistanisch palästinensisch
    polnisch portugiesisch rumänisch russisch schwedisch schweizerisch serbisch slowakisch somalisch
    spanisch syrisch tschechisch tunesisch türkisch ukrainisch ungarisch vietnamesisch alevitisch
    atheistisch buddhistisch christlich evangelisch hinduistisch islamisch jesidisch jüdisch
    katholisch konfessionslos muslimisch orthodox protestantisch schiitisch sunnitisch
    christdemokratisch kommunistisch sozialdemokratisch sozialistisch
"""
_GERMAN_NOUNS = """
    Afghane Ägypter Albaner Algerier Amerikaner Araber Armenier Australier Belgier Bosnier
    Brasilianer Brite Bulgare Chinese Däne Engländer Eritreer Finne Franzose Französin Grieche Inder
    Iraker Iraner Italiener Japaner Kanadier Koreaner Kosovare Kroate Kurde Libanese Marokkaner
    Mexikaner Niederländer Nigerianer Norweger Österreicher Pakistaner Palästinenser Pole Portugiese
    Rumäne Russe Schwede Schweizer Serbe Slowake Spanier Syrer Tscheche Tunesier Türke Ukrainer
    Ungar Vietnamese Sinti Roma Alevit Atheist Buddhist Christ Jeside Jude Jüdin Katholik Moslem
    Muslim Muslima Protestant Schiit Sunnit Christdemokrat Kommunist Sozialdemokrat Sozialist AfD
    BSW CDU CSU FDP SPD
"""


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_NOUNS = _any_of(" ".join(f"{w}?" if w.endswith("e") else w for w in _GERMAN_NOUNS.split()))


class Nrp(Rule):
    NAME = "NrpRecognizer"
    ENTITY = "NRP"
    CLUE = r"\w"
    FORMS = (
        Form(
            "English",
            rf"{START}(?:{_any_of(_ENGLISH)}|(?i:{_any_of(_ENGLISH_IN_ANY_CASE)}))s?{END}",
            USUAL,
        ),
        Form(
            "German adjective",
            rf"{START}(?i:{_any_of(_GERMAN_ADJECTIVES)})(?:e[mnrs]?)?{END}",
            USUAL,
        ),
        Form(
            "German noun",
            rf"{START}(?:{_any_of(_GERMAN_NOUNS)}(?:e?n|nen|e)?|{_NOUNS}in(?:nen)?){END}",
            USUAL,
        ),
    )
