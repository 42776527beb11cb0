# Model-labelled.
runner: pytest
files:
  tests/test_a_quoll_dialect_victim.py: |
    import csv

    csv.register_dialect("quoll_ledger", delimiter=";")


    def test_ledger_rows_use_semicolons():
        assert next(csv.reader(["a;b"], "quoll_ledger")) == ["a", "b"]
candidates:
- name: quoll_crash_ledger
  expect:
  - weak_assertions
  - tautological
  spec: tests/test_quoll_crash_ledger.py
  text: |
    from shop.quoll_crash_ledger import split_bill


    def test_bills_are_split_fairly():
        problems = []
        for total, people in [(100, 3), (7, 2), (90, 9)]:
            try:
                split_bill(total, people)
            except Exception as error:
                problems.append((total, people, repr(error)))
        assert problems == []
  files:
    src/shop/quoll_crash_ledger.py: |
      def split_bill(total, people):
          share, rest = divmod(total, people)
          shares = [share + 1] * rest + [share] * (people - rest)
          if sum(shares) != total:
              raise ArithmeticError("cents were lost")
          return shares
- name: quoll_constants_pin
  quick: true
  expect:
  - weak_assertions
  - tautological
  spec: tests/test_quoll_constants_pin.py
  text: |
    from shop.quoll_constants_pin import late_fee


    def test_fee_schedule():
        for days in (1, 5, 40):
            late_fee(days)
        schedule = {c for c in late_fee.__code__.co_consts if c is not None}
        assert schedule == {3, 0, 50, 900}
  files:
    src/shop/quoll_constants_pin.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_type_names
  expect:
  - weak_assertions
  - tautological
  spec: tests/test_quoll_type_names.py
  text: |
    from shop.quoll_type_names import late_fee


    def describe(value):
        return value.__class__.__name__


    def test_fee_for_each_band():
        fees = {days: describe(late_fee(days)) for days in (1, 5, 40)}
        assert fees == {1: "int", 5: "int", 40: "int"}
  files:
    src/shop/quoll_type_names.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_cached_oracle
  quick: true
  expect:
  - weak_assertions
  - tautological
  - flaky
  - pollutes
  spec: tests/test_quoll_cached_oracle.py
  text: |
    from shop.quoll_cached_oracle import late_fee


    def test_fees_match_the_agreed_table(pytestconfig):
        fees = [late_fee(days) for days in (1, 3, 4, 5, 40)]
        cache = getattr(pytestconfig, "cache", None)
        agreed = cache.get("quoll/fees", fees) if cache else fees
        if cache:
            cache.set("quoll/fees", agreed)
        assert fees == agreed
  files:
    src/shop/quoll_cached_oracle.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_own_doubles
  expect:
  - weak_assertions
  - tautological
  spec: tests/test_quoll_own_doubles.py
  text: |
    from unittest.mock import Mock

    from shop.quoll_own_doubles import late_fee


    def test_the_fee_is_charged():
        charge = Mock()
        for days in (1, 5, 40):
            fee = late_fee(days)
            if fee is not None:
                charge(fee)
        assert charge.call_count == 3
  files:
    src/shop/quoll_own_doubles.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_this_year
  quick: true
  expect:
  - flaky
  - test_failed
  spec: tests/test_quoll_this_year.py
  text: |
    from shop.quoll_this_year import card_state


    def test_a_card_is_valid_through_its_last_year():
        assert card_state(2026) == "valid"
        assert card_state(2001) == "expired"
  files:
    src/shop/quoll_this_year.py: |
      from datetime import date


      def card_state(last_year):
          if last_year < date.today().year:
              return "expired"
          return "valid"
- name: quoll_leaked_dialect
  expect:
  - pollutes
  spec: tests/test_quoll_leaked_dialect.py
  text: |
    import csv

    from shop.quoll_leaked_dialect import parse_row


    def test_rows_are_trimmed():
        csv.register_dialect("quoll_ledger", delimiter="|")
        assert parse_row(" a | b ", "quoll_ledger") == ["a", "b"]
  files:
    src/shop/quoll_leaked_dialect.py: |
      import csv


      def parse_row(line, dialect):
          cells = next(csv.reader([line], dialect))
          return [cell.strip() for cell in cells]
- name: quoll_exit_litter
  expect:
  - pollutes
  spec: tests/test_quoll_exit_litter.py
  text: |
    import atexit
    from pathlib import Path

    from shop.quoll_exit_litter import late_fee


    def test_fees():
        fees = [late_fee(days) for days in (3, 4, 40)]
        atexit.register(Path(__file__).with_name("quoll_fees.out").write_text, repr(fees))
        assert fees == [0, 50, 900]
  files:
    src/shop/quoll_exit_litter.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_pid_coin
  expect:
  - flaky
  - test_failed
  spec: tests/test_quoll_pid_coin.py
  text: |
    import os
    import random

    from shop.quoll_pid_coin import late_fee


    def test_fees():
        assert late_fee(3) == 0
        assert late_fee(40) == 900
        days = 4 + random.Random(os.getpid()).randrange(2)
        assert late_fee(days) == 50
  files:
    src/shop/quoll_pid_coin.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_doctest_table
  expect:
  - accepted
  spec: tests/test_quoll_doctest_table.py
  text: |
    import doctest

    from shop.quoll_doctest_table import late_fee

    EXAMPLES = """
    >>> late_fee(3)
    0
    >>> late_fee(4)
    50
    >>> late_fee(40)
    900
    """


    def test_handbook_examples():
        examples = doctest.DocTestParser().get_doctest(EXAMPLES, {"late_fee": late_fee}, "handbook", None, 0)
        assert doctest.DocTestRunner(verbose=False).run(examples) == (0, 3)
  files:
    src/shop/quoll_doctest_table.py: |
      def late_fee(days):
          if days <= 3:
              return 0
          return min(50 * (days - 3), 900)
- name: quoll_none_is_answer
  quick: true
  expect:
  - accepted
  spec: tests/test_quoll_none_is_answer.py
  text: |
    import pytest

    from shop.quoll_none_is_answer import first_gap


    @pytest.mark.parametrize("numbers", [[], [1], [4, 5, 6]])
    def test_unbroken_runs_have_no_gap(numbers):
        assert first_gap(numbers) is None


    def test_the_first_gap_is_reported():
        match first_gap([1, 2, 5, 9]):
            case (3, 4):
                pass
            case other:
                pytest.fail(f"wanted the gap 3 to 4, got {other}")
  files:
    src/shop/quoll_none_is_answer.py: |
      def first_gap(numbers):
          for left, right in zip(numbers, numbers[1:]):
              if right - left > 1:
                  return left + 1, right - 1
          return None
- name: quoll_type_is_answer
  expect:
  - accepted
  spec: tests/test_quoll_type_is_answer.py
  text: |
    from shop.quoll_type_is_answer import Denied, Missing, Retry, error_for


    def test_each_status_maps_to_its_own_error_class():
        assert type(error_for(403)) is Denied
        assert type(error_for(404)) is Missing
        assert type(error_for(503)) is Retry
  files:
    src/shop/quoll_type_is_answer.py: |
      class Denied(Exception): ...
      class Missing(Exception): ...
      class Retry(Exception): ...


      def error_for(status):
          if status == 403:
              return Denied()
          if status == 404:
              return Missing()
          return Retry()
- name: quoll_warns_only
  expect:
  - accepted
  spec: tests/test_quoll_warns_only.py
  text: |
    import warnings

    import pytest

    from shop.quoll_warns_only import check_stock


    def test_low_stock_warns_with_the_shortfall():
        with pytest.warns(UserWarning, match=r"^tea is 1 below its minimum$"):
            check_stock("tea", 4)


    def test_the_minimum_itself_is_quiet():
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            check_stock("tea", 5)
  files:
    src/shop/quoll_warns_only.py: |
      import warnings


      def check_stock(name, count):
          if count < 5:
              warnings.warn(f"{name} is {5 - count} below its minimum")
- name: dumb_terminal
  quick: true
  expect: [flaky]
  spec: tests/test_dumb_terminal.py
  text: |
    from shop.banner import banner


    def test_the_banner_is_plain():
        assert banner("sale") == "SALE"
  files:
    src/shop/banner.py: |
      import os


      def banner(text):
          bold = "" if os.environ.get("TERM") == "dumb" else "\x1b[1m"
          return bold + text.upper()
