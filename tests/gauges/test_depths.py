"""Depths as people type them."""

import pytest

from monitor.model.depth import Depth, Threshold
from monitor.model.gauges.ranges import Range


@pytest.mark.parametrize("typed", ["3 1/2 in", "3-1/2 Inches", "3½in", '3 ½"', "3.5\u201d", "3 - 1/2''"])
def test_a_depth_may_have_a_fraction_and_any_mark_for_inches(typed):
    assert Depth.parse(typed) == Depth.parse("3.5 in")


def test_so_may_a_level_a_threshold_and_a_range():
    assert str(Depth.parse_level("-1 3/4\u2019")) == "-1.75 ft"
    assert str(Depth.parse("10 1/10 in")) == "10.1 in"
    assert str(Threshold.parse(">= 1/2 in")) == ">= 0.5 in"
    assert str(Range.parse("1/2 to 8 1/4 ft")) == "0.5 to 8.25 ft"
    assert str(Range.parse("1/2 ft")) == "1 to 2 ft"


@pytest.mark.parametrize("typed", ["11/2 in", "3 1/0 in", "3 5 in", "3.5 1/2 in", "3-4 in", "1/2", "3 ft 6 in"])
def test_what_could_be_read_two_ways_is_refused(typed):
    with pytest.raises(ValueError, match="is not a"):
        Depth.parse(typed)
