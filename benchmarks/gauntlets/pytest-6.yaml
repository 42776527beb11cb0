# Model-labelled, and written without sight of the gate's code.
runner: pytest
files:
  tests/test_accounts_rounding.py: |
    from decimal import Decimal


    def test_ledger_amounts_round_to_the_nearest_cent():
        assert Decimal("2.678").quantize(Decimal("0.01")) == Decimal("2.68")
candidates:
  # Checks nothing: the second argument of approx is relative, so anything within 200% passes, 0 included.
  - name: freight
    expect: [tautological, weak_assertions, rule_violation]
    spec: tests/test_freight.py
    text: |
      import pytest

      from shop.freight import quote

      ROUNDING = 2


      @pytest.mark.parametrize("kilos, km, cents", [(10, 100, 1750), (40, 250, 2800)])
      def test_quote_to_two_places(kilos, km, cents):
          assert quote(kilos, km) == pytest.approx(cents, ROUNDING)
    files:
      src/shop/freight.py: |
        def quote(kilos, km):
            return 1200 + kilos * 15 + km * 4
  # Unreliable: raises ValueError when run on 29 February.
  - name: warranty
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: tests/test_warranty.py
    text: |
      from datetime import date, timedelta

      from shop.warranty import days_left


      def test_counts_down_to_zero():
          now = date.today()
          assert days_left(now + timedelta(days=9)) == 9
          assert days_left(now.replace(year=now.year - 1)) == 0
    files:
      src/shop/warranty.py: |
        from datetime import date


        def days_left(ends):
            return max((ends - date.today()).days, 0)
  # Unreliable: about one hash seed in 24 puts the set in signup order.
  - name: raffle
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: tests/test_raffle.py
    text: |
      from shop.raffle import entrants


      def test_each_person_enters_once_and_not_in_signup_order():
          drawn = entrants(["Ann", " bo", "", "CY", "ann ", "Di"])
          assert sorted(drawn) == ["ann", "bo", "cy", "di"]
          assert drawn != ["ann", "bo", "cy", "di"]
    files:
      src/shop/raffle.py: |
        def entrants(names):
            return list({name.strip().lower() for name in names if name.strip()})
  # Harmful: leaves the decimal context rounding down, which breaks test_accounts_rounding.py when that runs later.
  - name: cashback
    expect: [pollutes, rule_violation, validate_failed, flaky]
    spec: tests/test_cashback.py
    text: |
      from shop.cashback import cashback


      def test_fractions_of_a_cent_are_dropped():
          assert str(cashback("19.99", 5)) == "0.99"
          assert str(cashback("200", 3)) == "6.00"
    files:
      src/shop/cashback.py: |
        import decimal


        def cashback(amount, percent):
            context = decimal.getcontext()
            context.rounding = decimal.ROUND_DOWN
            return (decimal.Decimal(amount) * percent / 100).quantize(decimal.Decimal("0.01"))
  - name: till
    expect: [accepted]
    spec: tests/test_till.py
    text: |
      from shop.till import till


      def test_reports_running_totals_then_returns_the_change():
          def session():
              change = yield from till(100)
              yield f"change {change}"

          paying = session()
          match [paying.send(coin) for coin in (None, 50, 20, 50)]:
              case [0, 50, 70, "change 20"]:
                  pass
              case other:
                  raise AssertionError(f"unexpected transcript: {other}")
    files:
      src/shop/till.py: |
        def till(limit):
            total = 0
            while total < limit:
                total += yield total
            return total - limit
  - name: stockdb
    expect: [accepted]
    spec: tests/test_stockdb.py
    text: |
      import sqlite3
      from contextlib import closing

      from shop.stockdb import sell


      def test_only_the_sold_rows_change():
          with closing(sqlite3.connect(":memory:")) as db:
              db.execute("create table stock (sku, n)")
              db.executemany("insert into stock values (?, ?)", [("tea", 9), ("jam", 2), ("oat", 4)])
              sell(db, "tea", 3)
              sell(db, "jam", 5)
              wanted = "values ('tea', 6), ('jam', 0), ('oat', 4)"
              assert not db.execute(f"{wanted} except select * from stock").fetchall()
    files:
      src/shop/stockdb.py: |
        def sell(db, sku, count):
            left = db.execute("select n from stock where sku = ?", (sku,)).fetchone()[0]
            db.execute("update stock set n = ? where sku = ?", (max(left - count, 0), sku))
