from stats import median


def test_odd_length():
    assert median([1, 2, 9]) == 2


def test_even_length():
    assert median([1, 2, 4, 9]) == 3
