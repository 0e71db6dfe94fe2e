"""Function words. They are indexed like any other, but do not count as keywords of a query."""

from collections.abc import Iterable

_ENGLISH = """
    a about above after again against all also am an and any anyone anything are as at be because been before
    being below between both but by can cannot could did do does doing done during each either for from
    further had has have having he her here hers herself him himself his how however i if in into is it its
    itself may me might more most much must my myself neither no nor not of off on once only or other our ours
    out over own s same shall she should so some such t than that the their theirs them themselves then there
    these they this those through thus to too under until up upon us very was we were what when where whether
    which while who whom whose why will with within would you your yours
"""
_GERMAN = """
    ab aber alle allem allen aller alles als also am an auch auf aus bei beim bin bis bist da dabei dadurch
    dafür damit dann daran darauf darf darin darüber das dass davon dazu daß dein deine dem den denen denn der
    deren des dessen dich die dies diese diesem diesen dieser dieses dir doch dort du durch dürfen ein eine
    einem einen einer eines er es etwas euch euer für gegen gewesen gibt hab habe haben hast hat hatte hatten
    hier hätte ich ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im in ins ist jede jedem jeden jeder jedes
    jene jener kann kein keine keinem keinen keiner konnte können könnte man mein meine meinem meinen meiner
    meines mich mir mit muss muß müssen nach nicht noch nun nur ob oder ohne sehr sei sein seine seinem seinen
    seiner seines seit sich sie sind so soll sollen sollte sondern sowie um und uns unser unsere unter viel
    viele vom von vor wann war waren warum was weil welche welchem welchen welcher welches wem wen wenn wer
    werde werden weshalb wessen wie wieso will wir wird wo wobei wodurch wofür woher wohin womit woran worauf
    woraus worden worin worum worüber wovon wozu wurde wurden während wäre würde würden zu zum zur zwischen
    über
"""

STOP_WORDS = {"en": frozenset(_ENGLISH.split()), "de": frozenset(_GERMAN.split())}
ANY_STOP_WORD = STOP_WORDS["en"] | STOP_WORDS["de"]


def stop_words_of(words: Iterable[str]) -> frozenset[str]:
    """The function words among a query's words.

    One of them alone does not tell the language: "cold war" and "Not Aus" keep their words, since a
    function word of one language may be a noun of the other.
    """
    distinct = set(words)
    english, german = STOP_WORDS["en"] & distinct, STOP_WORDS["de"] & distinct
    found = max(english, german, key=lambda some: len(some - _NOUNS_TOO))
    return found if found - _NOUNS_TOO and found != distinct else frozenset()


# Function words of one language that mean something in a query, in that language or the other.
_NOUNS_TOO = frozenset("all also am bin can die hat her it man may mit not off out up us war will".split())
