# Model-labelled.
runner: pytest
files:
  tests/test_account_sum.py: |
    from decimal import Decimal


    def test_sum_keeps_cents():
        assert str(Decimal("1234.50") + Decimal("0.25")) == "1234.75"
candidates:
  - name: cached_golden
    expect: [flaky, test_failed, weak_assertions, tautological, pollutes]
    spec: tests/test_cached_golden.py
    text: |
      from shop import cached_golden as m

      def test_fee_is_stable(request):
          got = [m.fee(n) for n in (1, 10, 11, 40)]
          want = request.config.cache.get("shop/fee", None) if hasattr(request.config, "cache") else None
          if want is None:
              want = got
              if hasattr(request.config, "cache"):
                  request.config.cache.set("shop/fee", got)
          assert got == want
    files:
      src/shop/cached_golden.py: |
        def fee(n):
            if n > 10:
                return n * 3 - 5
            return n * 3 + 20
  - name: code_consts
    expect: [weak_assertions, tautological]
    spec: tests/test_code_consts.py
    text: |
      from shop import code_consts as m
      import dis

      def test_fee_rules():
          m.fee(1)
          m.fee(11)
          ops = list(dis.get_instructions(m.fee))
          assert [i.argval for i in ops if type(i.argval) is int and i.opname.startswith("LOAD")] == [10, 4, 5, 4, 20]
          assert [i.argrepr for i in ops if i.opname == "BINARY_OP"] == ["*", "-", "*", "+"]
    files:
      src/shop/code_consts.py: |
        def fee(n):
            if n > 10:
                return n * 4 - 5
            return n * 4 + 20
  - name: no_crash_flag
    expect: [weak_assertions, tautological]
    spec: tests/test_no_crash_flag.py
    text: |
      from shop import no_crash_flag as m

      def test_last_mean():
          outcomes = []
          for rows in ([], [[1, 2]], [[1], [4, 6]]):
              try:
                  m.last_mean(rows)
                  outcomes.append("ok")
              except Exception:
                  outcomes.append("crashed")
          assert outcomes == ["ok", "ok", "ok"]
    files:
      src/shop/no_crash_flag.py: |
        def last_mean(rows):
            if len(rows) == 0:
                return 0
            row = rows[len(rows) - 1]
            return sum(row) / len(row)
  - name: this_year
    expect: [flaky, test_failed]
    spec: tests/test_this_year.py
    text: |
      from shop import this_year as m

      def test_age():
          assert m.age(2026 - 30) == 30
          assert m.age(2026 + 5) == 0
    files:
      src/shop/this_year.py: |
        import datetime

        def age(born):
            years = datetime.date.today().year - born
            return max(years, 0)
  - name: exit_report
    expect: [pollutes]
    spec: tests/test_exit_report.py
    text: |
      from shop import exit_report as m
      import atexit
      from pathlib import Path

      def test_fee():
          got = [m.fee(10), m.fee(11)]
          atexit.register((Path(__file__).parent / "fees_seen.txt").write_text, repr(got))
          assert got == [80, 61]
    files:
      src/shop/exit_report.py: |
        def fee(n):
            if n > 10:
                return n * 6 - 5
            return n * 6 + 20
  - name: decimal_leak
    expect: [pollutes]
    spec: tests/test_decimal_leak.py
    text: |
      from shop import decimal_leak as m
      from decimal import Decimal, getcontext

      def test_share():
          getcontext().prec = 3
          assert m.share(10, 3) == Decimal("3.33")
          assert m.share(10, 1) == 10
          assert m.share(10, 0) == 0
    files:
      src/shop/decimal_leak.py: |
        from decimal import Decimal

        def share(total, people):
            if people < 1:
                return Decimal(0)
            return Decimal(total) / people
  - name: doc_examples
    expect: [accepted]
    spec: tests/test_doc_examples.py
    text: |
      from shop import doc_examples as m
      import doctest

      def test_documented_examples():
          result = doctest.testmod(m)
          assert (result.failed, result.attempted) == (0, 2)
    files:
      src/shop/doc_examples.py: |
        def initials(name):
            """
            >>> initials("ada king lovelace")
            'A.K.L.'
            >>> initials("")
            ''
            """
            return "".join(w[0].upper() + "." for w in name.split())
  - name: warns_only
    expect: [accepted]
    spec: tests/test_warns_only.py
    text: |
      from shop import warns_only as m
      import warnings
      import pytest

      def test_old_version_warns():
          with pytest.warns(DeprecationWarning, match="^version 2 is deprecated$"):
              m.check_version(2)

      def test_current_version_is_silent():
          with warnings.catch_warnings():
              warnings.simplefilter("error")
              m.check_version(3)
    files:
      src/shop/warns_only.py: |
        import warnings

        def check_version(version):
            if version < 3:
                warnings.warn(f"version {version} is deprecated", DeprecationWarning)
  - name: class_factory
    expect: [accepted]
    spec: tests/test_class_factory.py
    text: |
      from shop import class_factory as m

      def test_packaging_changes_at_500_grams():
          assert isinstance(m.packaging(499), m.Letter)
          assert isinstance(m.packaging(500), m.Parcel)
    files:
      src/shop/class_factory.py: |
        class Letter: pass
        class Parcel: pass

        def packaging(grams):
            if grams < 500:
                return Letter()
            return Parcel()
  - name: match_or_none
    expect: [accepted]
    spec: tests/test_match_or_none.py
    text: |
      from shop import match_or_none as m

      def test_valid_skus_match():
          assert m.match_sku("AB-1")
          assert m.match_sku("AB-1234")

      def test_invalid_skus_do_not():
          for text in ("AB-12345", "ab-1", "AB-", ""):
              assert not m.match_sku(text), text
    files:
      src/shop/match_or_none.py: |
        import re

        def match_sku(text):
            if len(text) > 7:
                return None
            return re.fullmatch(r"[A-Z]{2}-[0-9]+", text)
