"""Code that runs where a plain tracer, or a plain mutant, would not reach it."""

import pytest

from support.projects import Shop, write

WEIGH = """
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor


    def _weigh(n):
        if n > 100:
            return n * 2 + 15
        return n + 5


    def weigh_all(items):
        with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("{}")) as pool:
            return list(pool.map(_weigh, items))
"""
COUNT = """
    from sqlalchemy import text
    from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine


    async def double():
        engine = create_async_engine("sqlite+aiosqlite://")
        async with AsyncSession(engine) as session:
            one = await session.scalar(text("select 1"))
            two = one * 2
        await engine.dispose()
        return two
"""
LATE_FEE = """
    from typeguard import typechecked


    def grace() -> int:
        return 3


    @typechecked
    def late_fee(days: int, rate: int) -> int:
        if days <= 3:
            return 0
        return (days - 3) * rate + 50
"""


def spec(call, name="test_it"):
    return f"import asyncio\nimport shop\n\n\ndef {name}():\n    {call}\n"


def shop_with(folder, source, call, others=None):
    return Shop(folder, {"shop.py": source, "tests/test_shop.py": spec(call), **(others or {})})


def uncovered(shop):
    done = shop("gaps", "--json")
    assert done.code == 0, done.err
    return [gap["line"] for file in done.json["files"] for gap in file["uncovered"]], done.err


@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_a_pool_is_measured_where_the_project_measures_it(tmp_path, start):
    settings = {".coveragerc": "[run]\nconcurrency = multiprocessing,thread\nparallel = true\n"}
    shop = shop_with(tmp_path, WEIGH.format(start), "assert shop.weigh_all([1]) == [6]", settings)

    assert uncovered(shop)[0] == [7]


def test_lines_after_a_switch_of_greenlets_are_covered(tmp_path):
    shop = shop_with(tmp_path, COUNT, "assert asyncio.run(shop.double()) == 2")

    assert uncovered(shop)[0] == []


def test_a_file_that_coverage_cannot_read_is_named_and_the_rest_is_measured(tmp_path):
    branches = "".join(f"    elif n == {n}:\n        return {n}\n" for n in range(400))
    huge = {"table.py": f"def look_up(n):\n    if n < 0:\n        return 0\n{branches}"}
    shop = shop_with(tmp_path, LATE_FEE, "assert shop.grace() == 3", huge)

    for gaps, said in (uncovered(shop), uncovered(shop)):  # The second is cached.
        assert gaps == [10, 11, 12]
        assert "table.py is not measured in full: coverage.py cannot read it (Recursion" in said


def test_a_compiled_function_is_named_and_is_no_gap(tmp_path):
    source = """
        import numba as nb

        @nb.njit(cache=True)
        def total(n):
            return n + 1

        def plain():
            return 1
    """
    # As under the real one, which is too large to install here, no line of the body is traced.
    compiler = {"tests/numba.py": "def njit(**_):\n    return lambda _: lambda n: n + 1\n"}
    shop = shop_with(tmp_path, source, "assert shop.total(1) == 2", compiler)

    gaps, said = uncovered(shop)

    assert gaps == [8]
    assert "a JIT compiles total; to measure that, set NUMBA_DISABLE_JIT=1" in said


@pytest.mark.parametrize("flags", [(), ("--cold",)])
def test_a_bug_reaches_a_function_that_a_decorator_compiles_anew(tmp_path, flags):
    shop = shop_with(tmp_path, LATE_FEE, "assert shop.grace() == 3")
    good = "assert [shop.late_fee(days, 7) for days in (3, 4, 8)] == [0, 57, 85]"

    statuses = [
        shop.gate({"tests/test_new.py": spec(call)}, *flags).statuses
        for call in (good, "assert shop.late_fee(8, 7) is not None")
    ]

    assert statuses == [["accepted"], ["weak_assertions"]]


def test_an_installed_copy_that_a_conftest_puts_first_is_named(tmp_path):
    source = "def one():\n    return 1\n\n\ndef two():\n    return 2\n"
    site = ".venv/lib/site-packages"
    conftest = f"import sys\nsys.path.insert(0, {site!r})\n"
    shop = shop_with(tmp_path, source, "assert shop.one() == 1", {"tests/conftest.py": conftest})
    write(shop.root, {f"{site}/shop.py": source, ".venv/pyvenv.cfg": ""})

    done = shop.gate({"tests/test_new.py": spec("assert shop.two() == 2")})

    assert done.statuses == ["error"]
    assert f"{site}/shop.py in place of shop.py" in done.candidates[0]["reason"]
    assert "shop.py is not measured in full: the tests load" in done.err
