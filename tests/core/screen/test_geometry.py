import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.resolver import find_element
from core.screen.elements import Screen
from core.screen.geometry import Provenance, from_image, to_document, to_global, to_image
from tests.support.builders import control, on

offsets, lengths = st.floats(-8000, 8000), st.floats(1, 4000)
rects = st.tuples(offsets, offsets, lengths, lengths)
# A window on any of several displays, which may lie left of and above the first and have any scale.
windows = st.builds(
    Provenance,
    display_index=st.integers(0, 3),
    scale_factor=st.sampled_from([1.0, 1.25, 1.5, 1.75, 2.0, 3.0]),
    zoom=st.sampled_from([0.5, 0.8, 1.0, 1.1, 1.25, 2.0]),
    viewport_origin=st.tuples(offsets, offsets),
    viewport_size=st.tuples(lengths, lengths),
    scroll=st.tuples(st.floats(-2000, 50_000), st.floats(0, 50_000)),
)
videos = st.builds(
    lambda window, crop, size: window.replace(crop_region=crop, resolution=size),
    windows,
    rects,
    st.tuples(lengths, lengths),
)


def near(rect):
    return pytest.approx(rect, abs=1e-4)


def test_a_worked_example():
    left_of_the_first = Provenance(scale_factor=2, zoom=1.25, viewport_origin=(-3000, 200), scroll=(0, 400))
    on_desktop = to_global((100, 500, 40, 20), left_of_the_first)
    assert on_desktop == (-2750, 450, 100, 50)
    half_size_video = left_of_the_first.replace(crop_region=(-2800, 400, 1000, 600), resolution=(500, 300))
    assert to_image(on_desktop, half_size_video) == (25, 25, 50, 25)


@given(rects, windows | videos)
def test_each_conversion_has_its_inverse(rect, provenance):
    assert to_document(to_global(rect, provenance), provenance) == near(rect)
    assert from_image(to_image(rect, provenance), provenance) == near(rect)


@given(rects, windows, windows)
def test_a_screenshot_does_not_depend_on_where_its_window_is(rect, window, other):
    moved = window.replace(viewport_origin=other.viewport_origin, display_index=other.display_index)
    assert to_image(to_global(rect, moved), moved) == near(to_image(to_global(rect, window), window))


@given(windows, st.tuples(lengths, lengths))
def test_the_viewport_fills_its_screenshot_at_any_resolution(window, size):
    viewport = to_global((*window.scroll, *window.viewport_size), window)
    assert to_image(viewport, window.replace(resolution=size)) == near((0, 0, *size))


@given(videos)
def test_the_crop_region_fills_its_video(video):
    assert to_image(video.crop_region, video) == near((0, 0, *video.resolution))


@given(windows, windows)
def test_matching_is_the_same_on_any_two_displays(recorded_on, live_on):
    own, twin = (control("button", "Preview", rect=(40, y, 80, 30)) for y in (40, 900))
    expected = find_element(on(own), Screen(elements=[twin, own]))
    found = find_element(on(own).placed(recorded_on), Screen(elements=[twin, own]).placed(live_on))
    assert (found.index, found.candidates) == (1, expected.candidates)
