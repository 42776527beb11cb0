from types import SimpleNamespace

from covergen_core.api import Reply, Usage
from covergen_core.config.schema import Price
from covergen_core.loop import budget as budgets
from covergen_core.loop.budget import Budget


def test_the_minute_ceiling_stops_new_work_once_it_has_passed(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(budgets, "time", clock)
    budget = Budget(max_tokens=0, max_minutes=2, prices={})
    allowed = []
    for second in (119, 120):
        clock.monotonic = lambda second=second: second
        allowed.append(budget.allows_more())

    assert (allowed, budget.ceiling_hit) == ([True, False], "minutes")


def test_one_unpriced_model_withholds_the_total_but_not_another_repos_cost():
    budget = Budget(max_tokens=0, max_minutes=0, prices={"known": Price(input=2, output=10)})
    usage = Usage(input=1_000_000, output=100_000)
    budget.spend("a", Reply(text="", usage=usage, model="known"))
    budget.spend("b", Reply(text="", usage=usage, model="new"))

    assert (budget.spending().usd, budget.spending().unpriced) == (None, ("new",))
    assert budget.spending("a").usd == 3
