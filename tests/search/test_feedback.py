from mcp_fts.search.rank.feedback import feedback

BEST = "wing flutter damping stiffness torsion".split()
AKIN = "wing torsion stiffness spar".split()
OTHER = "wing hospital ward nurses".split()


def ranked(scores, texts):
    totals = [score + gain for score, gain in zip(scores, feedback(scores, texts), strict=True)]
    return sorted(range(len(scores)), key=lambda number: -totals[number])


def test_a_document_like_the_best_overtakes_one_that_shares_only_the_querys_word():
    assert ranked([10, 6, 5.8], [BEST, OTHER, AKIN]) == [0, 2, 1]


def test_a_copy_does_not_lift_a_document_over_one_that_is_clearly_better():
    assert ranked([10, 8.5, 8.5], [BEST, OTHER, OTHER])[0] == 0


def test_documents_without_text_or_score_are_no_error():
    assert feedback([], []) == []
    assert feedback([0, 0], [[], []]) == [0, 0]
    assert ranked([1, 2], [[], ["the"]]) == [1, 0]
