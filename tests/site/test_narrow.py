"""What is too wide for a phone says so, and can still be read."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    "name, target",
    [("book/first_tree", "species"), ("book/c50", "play"), ("howto/penguins", "species")],
)
def test_the_target_column_is_in_sight(name, target, page, site):
    page.goto(f"{site}{name}.html")
    box = page.locator("table.dataframe").first.get_by_text(target, exact=True).bounding_box()
    assert box["x"] + box["width"] <= 390


def test_a_wide_table_marks_the_side_that_is_out_of_sight(page, site):
    page.goto(site + "book/c50.html")
    wide, narrow = page.locator("main table").first, page.locator("main table").nth(1)
    expect(wide).to_contain_class("more-right")
    expect(wide).not_to_have_css("mask-image", "none")
    expect(narrow).to_have_css("mask-image", "none")
    wide.evaluate("table => table.scrollLeft = 9999")
    expect(wide).to_contain_class("more-left")
    expect(wide).not_to_contain_class("more-right")


def test_a_figure_enlarges_where_it_is_shrunk(page, site):
    page.goto(site + "book/proportions.html")
    figure, enlarge = page.locator("main img").first, page.get_by_role("button", name="Enlarge")
    small = figure.bounding_box()["width"]
    enlarge.tap()
    assert figure.bounding_box()["width"] > 2 * small
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="Shrink").tap()
    assert abs(figure.bounding_box()["width"] - small) < 8  # the page may still be settling
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(enlarge).to_be_hidden()
