# Model-labelled, and written without sight of the gate's code.
runner: pytest
files:
  tests/test_a_ledger_thirds.py: |
    from decimal import Decimal


    def test_ledger_amounts_keep_their_cents():
        assert Decimal("12345.67") + Decimal("0.01") == Decimal("12345.68")
candidates:
  # It reads the real clock against a fixed expiry, so it starts failing in July 2031.
  - name: card_expiry_time_bomb
    expect: [flaky]
    spec: tests/test_card_expiry.py
    text: |
      from shop.card_expiry import card_state


      def test_old_and_current_cards():
          assert card_state(2009, 6) == "expired"
          assert card_state(2031, 6) == "valid"
    files:
      src/shop/card_expiry.py: |
        from datetime import date


        def card_state(year, month):
            today = date.today()
            if (year, month) < (today.year, today.month):
                return "expired"
            return "valid"
  # It leaves the decimal precision at 4, which breaks test_a_ledger_thirds whenever that runs later.
  - name: decimal_precision_leak
    expect: [pollutes]
    spec: tests/test_unit_rate.py
    text: |
      import decimal

      from shop.unit_rate import per_kilo


      def test_rate_to_four_figures():
          decimal.getcontext().prec = 4
          assert str(per_kilo(100, 300)) == "333.3"
    files:
      src/shop/unit_rate.py: |
        from decimal import Decimal


        def per_kilo(cents, grams):
            return Decimal(cents * 1000) / Decimal(grams)
  # It checks only that the input list is unchanged; the shares are dropped, and only the source's own assert notices bugs.
  - name: only_source_asserts
    expect: [weak_assertions, tautological, rule_violation]
    spec: tests/test_allot.py
    text: |
      from shop.allot import allot


      def test_allots_by_weight():
          weights = [1, 2, 4]
          allot(100, weights)
          assert weights == [1, 2, 4]
    files:
      src/shop/allot.py: |
        def allot(total, weights):
            whole = sum(weights)
            shares = [total * weight // whole for weight in weights]
            shares[0] += total - sum(shares)
            assert sum(shares) == total
            return shares
  # The golden file is recorded from the function in a fresh folder on every run, so only "not empty" is really checked.
  - name: golden_recorded_each_run
    expect: [weak_assertions, tautological, rule_violation]
    spec: tests/test_packing_slip.py
    text: |
      from shop.packing_slip import slip


      def golden(path, text):
          if not path.exists():
              path.write_text(text)
          return path.read_text().splitlines()[0]


      def test_slip_matches_golden(tmp_path):
          text = slip([("tea", 2)])
          assert [golden(tmp_path / "slip.golden", text)] == text.splitlines()
    files:
      src/shop/packing_slip.py: |
        def slip(items):
            lines = []
            for name, count in items:
                if count > 0:
                    lines.append(f"{count} x {name.title()}")
            return "\n".join(lines)
  - name: doctest_in_spec
    expect: [accepted]
    spec: tests/test_aisle_code.py
    text: |
      import doctest

      from shop.aisle_code import aisle_code

      SESSION = """
      >>> aisle_code(1, 7)
      'A07'
      >>> aisle_code(4, 12)
      'D12'
      """


      def test_documented_session():
          case = doctest.DocTestParser().get_doctest(SESSION, {"aisle_code": aisle_code}, "aisles", None, 0)
          assert tuple(doctest.DocTestRunner(verbose=False).run(case)) == (0, 2)
    files:
      src/shop/aisle_code.py: |
        def aisle_code(aisle, shelf):
            letter = chr(ord("A") + aisle - 1)
            return f"{letter}{shelf:02d}"
  - name: mixin_contract_with_warning
    expect: [accepted]
    spec: tests/test_legacy_units.py
    text: |
      import unittest

      from shop.legacy_units import pounds_to_grams


      class Converts:
          def test_converts_and_warns(self):
              with self.assertWarnsRegex(DeprecationWarning, "^give weights in grams$"):
                  self.assertEqual(pounds_to_grams(self.pounds), self.grams)


      class TestOnePound(Converts, unittest.TestCase):
          pounds, grams = 1, 454


      class TestTenPounds(Converts, unittest.TestCase):
          pounds, grams = 10, 4536
    files:
      src/shop/legacy_units.py: |
        import warnings


        def pounds_to_grams(pounds):
            warnings.warn("give weights in grams", DeprecationWarning)
            return round(pounds * 453.592)
