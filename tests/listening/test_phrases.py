import pytest

from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import DUTCH_NAMES, NAMES, Figure
from referee.listening.model import PROMPTS
from referee.listening.phrases import Transcript, announcement_in

UNCLEAR, OTHER_TALK = Announced(None), None


@pytest.mark.parametrize(("name", "figure"), NAMES.items())
def test_every_name_is_heard(name, figure):
    assert announcement_in([Transcript(f" {name}.", -0.5)]) == Announced(figure)


@pytest.mark.parametrize("figure", Figure)
def test_the_hints_hold_every_name(figure):
    assert figure.english.lower() in PROMPTS["en"].lower()
    assert all(name.lower() in PROMPTS["nl"].lower() for name in DUTCH_NAMES[figure])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'll try two cushions.", Announced(Figure.TWO_CUSHIONS)),
        ("3 cushions this time", Announced(Figure.THREE_CUSHIONS)),
        ("Okay, read first.", Announced(Figure.RED_FIRST)),
        ("Loseband.", Announced(Figure.CUSHION_FIRST)),
        ("Losse band eerst.", Announced(Figure.CUSHION_FIRST)),
        ("Frog. Frog. Frog.", Announced(Figure.FROG)),
        ("Direct. No, one cushion.", Announced(Figure.ONE_CUSHION)),
        ("Two cushions, not direct.", Announced(Figure.TWO_CUSHIONS)),
        ("Two cushions, not a frog.", Announced(Figure.TWO_CUSHIONS)),
        ("That wasn't a frog.", None),
        ("One cushion first.", UNCLEAR),
        ("Four cushions.", UNCLEAR),
        ("Mind the cushion.", UNCLEAR),
        ("Niet direct.", OTHER_TALK),
        ("You go first.", OTHER_TALK),
        ("Ask the director.", OTHER_TALK),
        ("I have three questions.", OTHER_TALK),
        ("", OTHER_TALK),
    ],
)
def test_sentences(text, expected):
    assert announcement_in([Transcript(text, -0.5)]) == expected


@pytest.mark.parametrize(
    ("transcripts", "expected"),
    [
        ({"Drie banden.": -0.6, "Twee banden.": -4.0}, Announced(Figure.THREE_CUSHIONS)),
        ({"Drie banden.": -1.2, "Twee banden.": -1.4}, UNCLEAR),
        ({"Floor.": -1.1, "Frog.": -1.5}, Announced(Figure.FROG)),
        ({"Correct.": -0.3, "Direct.": -2.8}, OTHER_TALK),
        ({"Three cushions.": -5.0}, UNCLEAR),
        ({"Layer to snow for three cushions.": -5.0}, Announced(Figure.THREE_CUSHIONS)),
        ({"Twee banden. Deze kikker.": -3.6}, UNCLEAR),
    ],
)
def test_rival_and_unlikely_transcripts(transcripts, expected):
    assert announcement_in([Transcript(*each) for each in transcripts.items()]) == expected
