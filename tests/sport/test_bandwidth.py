"""The default bandwidth follows the amount of play."""

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from benchmarks.chance import halves


def width(table, **options):
    (metres,) = {each.h for each in hr.heatmap(table, attacking="right", **options).values()}
    return metres


def play(size, **case):
    return halves(np.random.default_rng(0), (size,), **case)


def test_sixty_four_times_the_events_halve_it():
    assert width(play(3200)) / width(play(50)) == pytest.approx(0.5, rel=0.1)


def test_tracking_counts_by_time_and_not_by_frames():
    slow = play(1200, memory=20)
    fast = slow.loc[slow.index.repeat(10)].assign(time=np.arange(12_000) / 10)
    assert width(fast) == width(slow) > width(play(10_800, memory=20))


def test_a_substitute_shares_it_and_does_not_set_it():
    starter = play(400)
    assert width(pd.concat([starter, play(3).assign(player="B")])) == width(starter)


def test_a_few_heavy_weights_count_as_few_events():
    table = play(640).assign(xG=np.where(np.arange(640) < 40, 1, 0))
    assert width(table, weights="xG") == width(table.head(40))


def test_it_shrinks_with_the_court():
    table = play(300)
    small = table.assign(x=table["x"] * 28 / 105, y=table["y"] * 15 / 68)
    assert width(small, pitch="basketball") / width(table) == pytest.approx(0.243, rel=0.05)


def test_its_ends_are_the_sports_own():
    assert width(play(1)) == pytest.approx(5)
    assert width(play(3000, memory=20, spread=(0.1, 0.1))) == pytest.approx(2)


def test_every_kernel_smooths_as_much_and_a_given_width_stands():
    table = play(300)
    assert width(table, kernel="epanechnikov") / width(table) == pytest.approx(2.4, rel=0.03)
    assert width(table, kernel="epanechnikov", bandwidth=3) == pytest.approx(3)
