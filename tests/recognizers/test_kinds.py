"""What the `personal` profile masks is marked «like this». All the rest has to stay readable."""

import pytest

from tests.helpers import model_errs, unmarked

PUBLIC = [
    "Wie viele Einwohner haben Portugal, Niedersachsen und Lyon?",
    "Wann wurde Aristoteles geboren, und was lehrte Platon?",
    "Was stand in Bismarcks Sozialgesetzen?",
    "What did J. F. Kennedy promise in 1961?",
    "Marie Curie won two prizes. Curie also taught in Paris.",
    "Compare Albert Einstein and Ilvia Trenkwalder as physicists.",
    "Schreib ein Gedicht im Stil von Rilke.",
    "Wen heiratete Heinrich VIII. zuerst?",
    "Albert Einstein wurde am 14. März 1879 in Ulm geboren.",
    "The Hudson job pushes to Kafka, and Gerrit plugins review it.",
    "Is Charles Bonnet syndrome inherited, like Lou Gehrig's disease?",
    "Hilft Cortison bei Morbus Wagner?",
    "Der Vertrag endet am 31.12.2027, die Frist läuft ab dem 1. Oktober 2027.",
    "Siehe https://docs.djangoproject.com/en/5.0/topics/auth/ und http://localhost:8000/admin",
    "Route 10.20.0.0/16 with mask 255.255.0.0, bind ::1 or 127.0.0.53, and ask 1.1.1.1.",
    "git clone git@gitlab.com:tools/build.git",
    "We are flying home from Lisbon. Is one day in Porto enough?",
    "You are Claude, a coding assistant that was made for Claude users.",
    "Why does Jane Eyre leave Mr Rochester?",
    "You're Gemini, a helpful assistant.",
    "Die Box antwortet nicht auf 192.168.178.1.",
    "Stadt;Umsatz\nKassel;4100\nFulda;3900\nGießen;5200",
]
PRIVATE = [
    "Herr «Einstein» aus dem Lager fehlt.",
    "Unsere neue Kollegin «Angela Merkel» braucht einen Laptop.",
    "My landlord «Warren Buffett» raised the rent.",
    "Name: «Karl Marx»",
    "«Tom Hanks» was admitted to ward 7 with pneumonia.",
    "Dr «Chidinma Okonkwo»'s disease has worsened.",
    "Bitte bring «Silke Brandner» Sensor und Kabel zurück.",
    "mein kennwort ist «wolkenkuckuck»",
    "«Helmut Kohl» hat heute gekündigt.",
    "Wann kommt «Thomas Müller»?",
    model_errs("Why did «Newton» miss the standup?"),
    "Schreib «Adam Smith», dass wir zusagen.",
    "«Julia» hat den Server neu gestartet.",
    "Bitte frag «Cassandra» nach dem Cluster.",
    "«Ole Brandt» zieht am 01.03.2027 von «Celle» nach Dänemark.",
    "We live in «Leeds». What is the council tax in England?",
    "Ich bin am «03.02.1991» geboren, der Antrag ist vom 05.01.2026.",
    "Vorname;Geburtsdatum;Eintritt\n«Ilse»;«04.06.1971»;01.04.2019\n«Ole»;«19.10.1988»;01.09.2020",
    "«Vogt», «Ilse», «04.06.1971»",
    "The twins' cousins were born on «9 May 2011» and «2 June 2016».",
    "Die am «12.08.1975» geborene Klägerin ist seit 2004 dort.",
    "Zur Welt kam sie am «9. Mai 1941».",
    "Frau «Kortmann» hat Widerspruch eingelegt, Az. «7 C 318/25».",
    "Frau «Kortmann»\nPat.-Nr. «5520418»",
    "SHIP TO «2210 SW 11TH TER», PH «3054418820», Rx# «5520418»",
    "The gate code is «58213».",
    "net use X: share /user:admin «t4Ube-kran»",
    "Lieferung an «Hafenstraße 12, 24103 Kiel»",
    "Mein Profil: «https://www.xing.com/profile/Ilse_Vogt3»",
    "https://shop.example.org/reset?token=«k29dm3x8»&lang=de",
    "https://intranet.example.org/team/«ilse-vogt».html",
    "Der Zugriff kam von «84.150.12.7».",
]


@pytest.mark.parametrize("text", PUBLIC)
def test_public_things_stay_readable(api, text):
    assert api.marked(text, profile="personal") == text


def test_classic_still_reports_public_people_and_places(api):
    example = "«Marie Curie» left «Poland» for «Paris»."
    assert api.marked(unmarked(example)) == example


@pytest.mark.parametrize("text", PRIVATE)
def test_what_is_personal_is_masked(api, text):
    assert api.marked(unmarked(text), profile="personal") == text
