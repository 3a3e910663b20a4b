import doctest
from pathlib import Path

import polycover


def test_the_examples_in_the_manual_print_what_they_show():
    page = doctest.testfile(str(Path(__file__).parents[3] / "docs" / "python.md"), module_relative=False)
    assert page.failed == 0 and page.attempted > 15
    assert doctest.testmod(polycover) == (0, 2)


def test_the_example_in_the_readme_prints_what_it_shows():
    assert doctest.testfile(str(Path(__file__).parents[3] / "README.md"), module_relative=False) == (0, 3)
