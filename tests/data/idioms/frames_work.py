"""Model-written student code that uses pandas."""

import numpy as np
import pandas as pd


def same(value):
    return value


def copied(value):
    return value.copy()


def add_total(table):
    table["total"] = table.a + 1
    table.loc[0, "a"] = 9
    table.index = [1, 0]


def double(series):
    series *= 2


def sizes(table):
    return table.groupby("kind").size()


def load(path):
    return pd.read_csv(path)


def made():
    return pd.Series([1, 2], name="n")


def unit():
    return np.eye(2, dtype=int)[::-1]


def grouped(table):
    return table.groupby("kind")
