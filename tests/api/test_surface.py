from importlib.resources import files

from api.surface import new_demands, pinned, promises


def test_nothing_public_is_removed_or_changed():
    assert sorted(pinned() - set(promises())) == [], "These are promised to plugins."


def test_nothing_new_is_demanded_of_old_plugins():
    assert new_demands(set(promises()), pinned()) == [], "Give each a default."


def test_additions_are_listed():
    assert sorted(set(promises()) - pinned()) == [], "Run `python tests/api/surface.py`."


def test_only_a_required_part_of_something_old_is_a_demand():
    known = {"api.Runner", "api.Language", "api.Language.tidy() -> str"}
    demands = {
        "api.Runner.colour: str required",
        "api.Language.lint() -> str abstract",
        "api.Language.tidy(style: str) at 0 required",
    }
    harmless = {"api.Runner.size: int", "api.New.x: int required", "api.new(x: int) at 0 required"}

    assert new_demands(known | demands | harmless, known) == sorted(demands)


def test_the_package_says_that_it_is_typed():
    assert (files("covergen_core") / "py.typed").is_file()
