import pytest

from mcp_fts.text.language import detect
from mcp_fts.text.normalise import normalise


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Der Wasserhahn tropft.", "de"),
        ("Das Haus war alt.", "de"),
        ("Grundsteuerbescheid 2023", "de"),
        ("Die Miete ist monatlich fällig.", "de"),
        ("The war was long.", "en"),
        ("Payment received yesterday.", "en"),
        ("Hello World", "en"),
        ("Le contrat est signé par les deux parties.", "fr"),
        ("El contrato está firmado por ambas partes.", "es"),
        ("Il contratto è stato firmato da entrambe le parti.", "it"),
        ("Het contract is door beide partijen ondertekend.", "nl"),
        ("Договор подписан обеими сторонами.", "ru"),
        ("契約書は両当事者によって署名されました。", "ja"),
        ("请运行 make install and the tests 来安装这个内核模块。", "zh"),
        ("12,50 / 2024-03-01", None),
        ("", None),
    ],
)
def test_one_sentence_is_enough(text, code):
    assert detect(normalise(text)) == code


def test_the_body_outweighs_a_preface_in_another_language():
    preface = "This is the licence that comes with the file. " * 20
    assert detect(preface + "Die Miete ist monatlich im Voraus zu zahlen. " * 200) == "de"
