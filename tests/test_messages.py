import ast
import re
from pathlib import Path

import pytest

from messages import LANGUAGES, PLACEHOLDER, catalogue
from referee.games.kikkeren.figures import DUTCH_NAMES, Figure

ROOT = Path(__file__).parents[1]
PACKAGES = "messages", "calibration", "vision", "referee"
SOURCE = "".join(
    path.read_text(encoding="utf-8")
    for package in PACKAGES
    for suffix in ("py", "js", "html")
    for path in (ROOT / package).rglob(f"*.{suffix}")
)
CODES = {
    re.sub("_(one|other)$", "", code) if f"{code.rpartition('_')[0]}_one" in catalogue("en") else code
    for code in catalogue("en")
}
GROUPS = "|".join({code.partition(".")[0] for code in CODES})


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_language_lacks_a_message_or_a_value(language):
    def values(templates):
        return {code: {name for name, _ in PLACEHOLDER.findall(template)} for code, template in templates.items()}

    assert values(catalogue(language)) == values(catalogue("en"))


def test_every_code_in_the_source_is_in_the_catalogues():
    used = set(re.findall(rf"""["']((?:{GROUPS})\.(?!html|json|css|sqlite)\w+)["']""", SOURCE))
    assert used - CODES == set()


def test_a_message_is_given_the_same_values_everywhere_and_all_that_it_shows():
    """Which also catches one code that has come to mean two things."""
    trees = (ast.parse(path.read_bytes()) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    given = [
        (code.value, {keyword.arg for keyword in call.keywords})
        for call in calls
        if getattr(call.func, "id", "") == "Message"
        for code in ast.walk(call.args[0])
        if getattr(code, "value", None) in catalogue("en")
    ]
    shown = {code: {name for name, _ in PLACEHOLDER.findall(text)} for code, text in catalogue("en").items()}
    usual = dict(given)
    assert [code for code, values in given if None not in values and not shown[code] <= values == usual[code]] == []


def test_no_message_is_unused():
    built = tuple(re.findall(rf"""["`]((?:{GROUPS})\.\w*)(?:\$?\{{|" ~)""", SOURCE))
    assert {code for code in CODES if code not in SOURCE and not code.startswith(built)} == set()


def test_a_figure_is_shown_by_a_name_that_can_be_announced():
    assert [catalogue("nl")[figure.message.code] for figure in Figure] == [DUTCH_NAMES[figure][0] for figure in Figure]
