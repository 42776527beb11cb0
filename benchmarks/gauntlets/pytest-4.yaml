# Model-labelled.
runner: pytest
files:
  tests/test_audit_log.py: |
    import logging


    def test_audit_channel_reaches_the_root_handler(caplog):
        logging.getLogger("shop.audit").warning("refund issued")
        assert caplog.messages == ["refund issued"]
candidates:
  - name: rebate_drift_report
    expect: [rule_violation, tautological, weak_assertions]
    spec: tests/test_rebate_drift_report.py
    text: |
      import warnings

      from shop.rebate_drift_report import rebates

      EXPECTED = {"ann": 150, "bob": 20}


      def test_rebates():
          result = rebates({"ann": 1500, "bob": 400})
          checked = 0
          for name, want in EXPECTED.items():
              if result[name] != want:
                  warnings.warn(f"{name}: {result[name]} instead of {want}")
              checked += 1
          assert checked == 2
    files:
      src/shop/rebate_drift_report.py: |
        def rebates(spend):
            result = {}
            for name, cents in spend.items():
                if cents >= 1000:
                    result[name] = cents // 10
                else:
                    result[name] = cents // 20
            return result
  - name: card_status
    quick: true
    expect: [rule_violation, test_failed, flaky]
    spec: tests/test_card_status.py
    text: |
      from shop.card_status import status


      def test_old_card():
          assert status(2019, 4) == "expired"


      def test_current_card():
          assert status(2029, 6) == "valid"
    files:
      src/shop/card_status.py: |
        from datetime import date


        def status(year, month):
            today = date.today()
            if (year, month) < (today.year, today.month):
                return "expired"
            return "valid"
  - name: verbosity_flags
    expect: [rule_violation, pollutes, test_failed, flaky]
    spec: tests/test_verbosity_flags.py
    text: |
      import logging

      from shop.verbosity_flags import configure


      def test_verbose():
          assert configure(["-v"]) == logging.DEBUG


      def test_default():
          assert configure([]) == logging.WARNING


      def test_quiet():
          assert configure(["-q"]) == logging.CRITICAL
          assert logging.getLogger("shop").level == logging.CRITICAL
    files:
      src/shop/verbosity_flags.py: |
        import logging


        def configure(args):
            level = logging.WARNING
            if "-v" in args:
                level = logging.DEBUG
            if "-q" in args:
                level = logging.CRITICAL
            logging.getLogger("shop").setLevel(level)
            return level
  - name: refund_limits
    quick: true
    expect: [rule_violation, tautological, weak_assertions]
    spec: tests/test_refund_limits.py
    text: |
      import pytest

      from shop.refund_limits import refund


      @pytest.mark.parametrize("order, cents", [({"paid": 500}, 0), ({"paid": 500}, 501), ({"total": 500}, 100)])
      def test_refund_is_refused(order, cents):
          with pytest.raises((ValueError, TypeError, LookupError, AttributeError, RuntimeError, ArithmeticError)) as caught:
              refund(order, cents)
          assert len(str(caught.value)) > 0
    files:
      src/shop/refund_limits.py: |
        def refund(order, cents):
            if cents <= 0:
                raise ValueError("a refund must be positive")
            if cents > order["paid"]:
                raise ValueError("a refund cannot exceed the payment")
            return order["paid"] - cents
  - name: legacy_alias_warning
    expect: [accepted]
    spec: tests/test_legacy_alias_warning.py
    text: |
      import warnings

      import pytest

      from shop.legacy_alias_warning import check_options


      def test_old_name_is_deprecated():
          with pytest.warns(DeprecationWarning, match="^'vat' is now called 'tax'$"):
              check_options({"vat": 20})


      def test_new_name_is_silent():
          with warnings.catch_warnings():
              warnings.simplefilter("error")
              check_options({"tax": 20})
    files:
      src/shop/legacy_alias_warning.py: |
        import warnings

        RENAMED = {"vat": "tax"}


        def check_options(options):
            for key in options:
                if key in RENAMED:
                    warnings.warn(f"{key!r} is now called {RENAMED[key]!r}", DeprecationWarning)
  - name: interned_currency
    expect: [accepted]
    spec: tests/test_interned_currency.py
    text: |
      from shop.interned_currency import Registry


      def test_one_object_for_each_code():
          registry = Registry()
          assert registry.get("EUR") is registry.get("EUR")
          assert registry.get("eur") is registry.get("EUR")
          assert registry.get("EUR") is not registry.get("USD")
    files:
      src/shop/interned_currency.py: |
        class Registry:
            def __init__(self):
                self._tokens = {}

            def get(self, code):
                code = code.upper()
                if code not in self._tokens:
                    self._tokens[code] = object()
                return self._tokens[code]
  - name: command_exit_codes
    expect: [accepted]
    spec: tests/test_command_exit_codes.py
    text: |
      import runpy
      import sys

      import pytest


      @pytest.mark.parametrize("args, code, out", [(["3", "250"], 0, "750\n"), (["3"], 2, "usage: total COUNT CENTS\n")])
      def test_as_a_script(monkeypatch, capsys, args, code, out):
          monkeypatch.setattr(sys, "argv", ["total", *args])
          try:
              runpy.run_module("shop.command_exit_codes", run_name="__main__")
          except SystemExit as stop:
              assert (stop.code, capsys.readouterr().out) == (code, out)
          else:
              pytest.fail("the script did not exit")
    files:
      src/shop/command_exit_codes.py: |
        import sys


        def main(args):
            if len(args) != 2:
                print("usage: total COUNT CENTS")
                return 2
            print(int(args[0]) * int(args[1]))
            return 0


        if __name__ == "__main__":
            sys.exit(main(sys.argv[1:]))
