"""Tracing lines of text on maps that are drawn by hand."""

import math

import numpy as np
import pytest

from stampwise.geometry import Frame
from stampwise.networks.vocabulary import STAMP_SIDE, TextMap
from stampwise.stamps.lines import trace

VIEW = Frame(STAMP_SIDE / 2, STAMP_SIDE / 2, STAMP_SIDE, STAMP_SIDE, 0)


def nearest(points, stride):
    cells = (np.mgrid[: STAMP_SIDE // stride, : STAMP_SIDE // stride][::-1].transpose(1, 2, 0) + 0.5) * stride
    distances = np.linalg.norm(cells[:, :, None] - points, axis=-1)
    return distances.min(-1), distances.argmin(-1)


def maps(*paths):
    points = np.vstack(paths)
    angles = np.concatenate([np.arctan2(*np.gradient(path, axis=0).T[::-1]) for path in paths])
    angle = angles[nearest(points, TextMap.STRIDE)[1]]
    text = np.stack([0 * angle, np.cos(angle), np.sin(angle), np.cos(2 * angle), np.sin(2 * angle)])
    return (3 - nearest(points, TextMap.RIDGE_STRIDE)[0] ** 2 / 2).clip(-20), text


def arc(start, end):
    turn = np.linspace(start, end, 300)
    return 80 + 60 * np.c_[np.cos(turn), np.sin(turn)]


def test_close_lines_are_kept_apart_and_come_from_the_top_down():
    lines = trace(VIEW, *maps(np.linspace((30, 90), (130, 90)), np.linspace((50, 81), (110, 81))))
    assert [line.path[[0, -1]] for line in lines] == [
        pytest.approx(np.array(ends), abs=4) for ends in ([(50, 81), (110, 81)], [(30, 90), (130, 90)])
    ]
    assert lines[0].height == pytest.approx(TextMap.UNIT)


@pytest.mark.parametrize(("start", "end"), [(-3, -0.2), (2.8, 0.4)])
def test_a_curved_line_is_followed_in_reading_order(start, end):
    (line,) = trace(VIEW, *maps(arc(start, end)))
    assert np.hypot(*(line.path - 80).T) == pytest.approx(60, abs=2.5)
    assert line.path[[0, -1]] == pytest.approx(arc(start, end)[[0, -1]], abs=5)


def test_a_full_ring_is_one_line():
    (line,) = trace(VIEW, *maps(arc(0, math.tau)))
    assert np.hypot(*np.diff(line.path, axis=0).T).sum() == pytest.approx(math.tau * 60, rel=0.05)


def test_no_ridge_gives_no_line():
    ridge, text = maps(arc(0, 1))
    assert trace(VIEW, np.full_like(ridge, -9), text) == []
