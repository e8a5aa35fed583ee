from stats import median


def test_unsorted():
    assert median([9, 1, 2]) == 2
