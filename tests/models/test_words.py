from models.words import split_words


def test_only_the_ends_of_a_long_run_of_marks_are_read():
    text = f"Ute{'.-' * 500}Kiel, ja?!"
    words = split_words(text)
    assert words.texts == ["Ute", *".-" * 8, "Kiel", ",", "ja", "?", "!"]
    assert [text[a:b] for a, b in zip(words.starts, words.ends, strict=True)] == words.texts
