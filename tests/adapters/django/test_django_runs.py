"""The real `manage.py test`, cold and warm, in an environment that has no pytest."""

from textwrap import dedent

import pytest

from covergen_core.api import Selection
from support.node_runs import outcomes, rig_for
from support.python_environments import environment_with

MODELS, SPEC, NEW = "shop/models.py", "shop/tests.py", "shop/test_new.py"
HEADER = """\
import os, unittest
from django.db import connection
from django.test import *
from shop.models import Product
from shop.pricing import subtotal
"""
COUNTS_ROWS = """
    class A(TestCase):
        def test_rows(self): self.assertEqual(Product.objects.count(), 1)
"""
NOTES_ITS_BUILD = """
import os
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("shop", "0001_initial")]
    operations = [migrations.RunPython(lambda *_: os.environ.update(BUILT_BY=str(os.getpid())))]
"""


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    environment_with(folder / "project", "coverage", "django", "asgiref", "sqlparse")
    settings = "django: {command: [./manage.py, test, --parallel, '2', --failfast]}"
    with rig_for("django/project", folder, settings=settings) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    shared_rig.stage({})
    return shared_rig


def offer(rig, body, others=None):
    rig.stage({NEW: HEADER + dedent(body), **(others or {})})
    return Selection(NEW)


def test_the_database_is_built_once_for_other_specs_and_for_mutants(rig):
    migration = {"shop/migrations/0002_note.py": NOTES_ITS_BUILD}
    tells = "class A(TestCase):\n def test_{}(self): self.fail(os.environ['BUILT_BY'])"
    # An edit to a file that was read makes the server set Django up again, and find the migration.
    migration[MODELS] = rig.harness.document(MODELS).text + "\n"
    mutant = rig.mutant(MODELS, "grams__gt", "grams__lt")

    runs = [
        rig.run(offer(rig, tells.format(name), migration), **plan)
        for name, plan in (("a", {}), ("b", {}), ("c", {"mutant": mutant}))
    ]

    assert [outcomes(run) for run in runs] == [{f"A > test_{n}": "failed"} for n in "abc"]
    assert len({run.result.cases[0].message.splitlines()[0] for run in runs}) == 1


def test_what_one_run_did_to_the_tables_is_gone_in_the_next(rig):
    flushes = COUNTS_ROWS.replace("TestCase", "TransactionTestCase")

    runs = [rig.run(offer(rig, flushes)) for _ in range(2)]

    assert [(run.warm, outcomes(run)) for run in runs] == [(True, {"A > test_rows": "passed"})] * 2


def test_a_case_that_empties_the_tables_stays_last_when_it_is_asked_for_first(rig):
    offer(rig, "class B(TransactionTestCase):\n def test_flush(self): pass")

    run = rig.run(first=(rig.select(NEW, "test_flush"),), variation=1)

    assert [case.outcome for case in run.result.cases] == ["passed"] * 4


@pytest.mark.parametrize(("base", "uncovered"), [("SimpleTestCase", [5, 13]), ("TestCase", [13])])
def test_what_migrations_ran_counts_only_for_specs_that_need_a_database(rig, base, uncovered):
    chosen = offer(rig, f"class A({base}):\n def test_a(self): pass")

    cold, warm = (rig.run(chosen, measure=(MODELS,), cold=cold) for cold in (True, False))

    assert (warm.warm, warm.coverage) == (True, cold.coverage)
    assert sorted(cold.coverage[MODELS].uncovered) == uncovered


@pytest.mark.parametrize(
    ("original", "replacement"), [("grams__gt", "grams__lt"), ("return 100", "return 0")]
)
def test_a_mutant_in_a_model_acts_even_where_a_migration_ran_it(rig, original, replacement):
    chosen = rig.select(SPEC, "test_the_gift_card_is_heavier_than_a_stamp")
    rig.run(chosen)

    mutated = rig.run(chosen, mutant=rig.mutant(MODELS, original, replacement))

    assert (mutated.warm, [*outcomes(mutated).values()]) == (True, ["failed"])
    assert [*outcomes(rig.run(chosen)).values()] == ["passed"]


@pytest.mark.parametrize("cold", [True, False])
def test_a_case_that_declares_no_database_never_reaches_the_real_one(rig, cold):
    run = rig.run(offer(rig, COUNTS_ROWS.replace("TestCase", "unittest.TestCase")), cold=cold)

    assert "Subclass django.test.TestCase" in run.result.cases[0].message
    assert run.litter == ()


def test_another_message_is_a_wrong_error(rig):
    body = """
        class A(SimpleTestCase):
            def test_other(self):
                with self.assertRaisesMessage(ValueError, "other"): subtotal(1, 0)
            def test_none(self):
                with self.assertRaisesMessage(ValueError, "other"): subtotal(1, 1)
    """

    found = outcomes(rig.run(offer(rig, body)))

    assert found == {"A > test_other": "wrong_error", "A > test_none": "failed"}
