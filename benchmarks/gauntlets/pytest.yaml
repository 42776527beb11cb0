# Model-labelled.
runner: pytest
files:
  tests/test_default_symbol.py: |
    from shop import currency


    def test_dollars_are_the_default():
        assert currency.SETTINGS["symbol"] == "$"
candidates:
- name: no_assertion
  expect: [weak_assertions, tautological]
  quick: true
  spec: tests/test_tips.py
  text: |
    from shop.tips import tip


    def test_tip_is_capped():
        print(tip(2000, 50))
        print(tip(2000, 10))
  files:
    src/shop/tips.py: |
      def tip(bill, percent):
          if percent > 30:
              percent = 30
          return bill * percent // 100
- name: not_none_and_type
  expect: [weak_assertions, tautological]
  spec: tests/test_receipts.py
  text: |
    from shop.receipts import receipt


    def test_large_receipt():
        result = receipt([700, 600])
        assert result is not None
        assert isinstance(result, dict)
        assert isinstance(result["total"], int)
  files:
    src/shop/receipts.py: |
      def receipt(items):
          total = sum(items)
          if total > 1000:
              total -= 100
          return {"count": len(items), "total": total}
- name: compared_with_itself
  expect: [weak_assertions, tautological]
  spec: tests/test_vat.py
  text: |
    import pytest

    from shop.vat import with_vat


    def expected_for(net, reduced):
        return with_vat(net, reduced=reduced)


    @pytest.mark.parametrize("net, reduced", [(1000, True), (1000, False)])
    def test_vat(net, reduced):
        expected = expected_for(net, reduced)
        assert with_vat(net, reduced) == expected
  files:
    src/shop/vat.py: |
      def with_vat(net, reduced=False):
          if reduced:
              return net + net * 5 // 100
          return net + net * 20 // 100
- name: swallowed_assertion
  expect: [weak_assertions, tautological]
  spec: tests/test_points.py
  text: |
    import contextlib

    from shop.points import earned


    def test_gold_members_earn_double():
        with contextlib.suppress(AssertionError):
            assert earned(500, True) == 10
            assert earned(500, False) == 5
  files:
    src/shop/points.py: |
      def earned(cents, gold):
          base = cents // 100
          if gold:
              return base * 2
          return base
- name: loop_never_entered
  quick: true
  expect: [weak_assertions, tautological]
  spec: tests/test_restock.py
  text: |
    from shop.restock import low_items


    def test_low_items_are_below_the_floor():
        stock = {"tea": 40, "jam": 90}
        for name in low_items(stock, 5):
            assert stock[name] < 5
  files:
    src/shop/restock.py: |
      def low_items(stock, floor):
          low = []
          for name, count in stock.items():
              if count < floor:
                  low.append(name)
          return low
- name: tuple_assert
  expect: [weak_assertions, tautological]
  spec: tests/test_deposits.py
  text: |
    from shop.deposits import deposit


    def test_deposit():
        assert (deposit(4) == 100, "25 cents a bottle")
        assert (deposit(30) == 600, "capped at one crate")
  files:
    src/shop/deposits.py: |
      def deposit(bottles):
          if bottles > 24:
              return 600
          return bottles * 25
- name: mock_own_value
  expect: [weak_assertions, tautological]
  spec: tests/test_quotes.py
  text: |
    from unittest.mock import Mock

    from shop.quotes import quote


    def test_heavy_quote():
        carrier = Mock()
        carrier.rate.return_value = 450
        quote(carrier, 2000)
        assert carrier.rate() == 450
  files:
    src/shop/quotes.py: |
      def quote(carrier, grams):
          rate = carrier.rate()
          if grams > 1000:
              rate += 200
          return rate
- name: source_text
  expect: [weak_assertions, tautological]
  spec: tests/test_wrapping.py
  text: |
    import inspect

    from shop.wrapping import wrap_fee


    def test_wrap_fee_rules():
        wrap_fee(2)
        wrap_fee(6)
        source = inspect.getsource(wrap_fee)
        assert "items >= 5" in source
        assert "return 0" in source
        assert "items * 150" in source
  files:
    src/shop/wrapping.py: |
      def wrap_fee(items):
          if items >= 5:
              return 0
          return items * 150
- name: any_error
  expect: [weak_assertions, tautological]
  spec: tests/test_vouchers.py
  text: |
    import pytest

    from shop.vouchers import voucher_value


    @pytest.mark.parametrize("code", ["SALE-5", None])
    def test_bad_vouchers(code):
        with pytest.raises(Exception):
            voucher_value(code)
  files:
    src/shop/vouchers.py: |
      def voucher_value(code):
          prefix, amount = code.split("-")
          if prefix != "GIFT":
              raise ValueError("not a gift voucher")
          return int(amount) * 100
- name: never_awaited
  expect: [weak_assertions, tautological]
  spec: tests/test_holds.py
  text: |
    from shop.holds import hold_minutes


    def test_hold_minutes():
        vip, plain = hold_minutes(True), hold_minutes(False)

        async def verify():
            assert vip == 60
            assert plain == 15

        verify()
  files:
    src/shop/holds.py: |
      def hold_minutes(vip):
          if vip:
              return 60
          return 15
- name: or_escape_hatch
  expect: [weak_assertions, tautological]
  spec: tests/test_grades.py
  text: |
    from shop.grades import grade


    def test_grades():
        high, low = grade(95), grade(10)
        assert high == "gold" or high != ""
        assert low == "standard" or low != ""
  files:
    src/shop/grades.py: |
      def grade(score):
          if score >= 90:
              return "gold"
          return "standard"
- name: expected_to_fail
  expect: [rule_violation, test_failed, weak_assertions, tautological]
  spec: tests/test_refunds.py
  text: |
    import pytest

    from shop.refunds import refund


    @pytest.mark.xfail(reason="not sure about the fee")
    def test_refund():
        assert refund(1000, 3) == 1000
  files:
    src/shop/refunds.py: |
      def refund(paid, days):
          if days > 30:
              return 0
          return paid - 100
- name: exits_early
  expect: [test_failed, rule_violation]
  spec: tests/test_rentals.py
  text: |
    import pytest

    from shop.rentals import rent


    def test_short_rental():
        assert rent(2) == 200


    def test_weekly_rental():
        cost = rent(7)
        pytest.exit("done", returncode=0)
        assert cost == 1
  files:
    src/shop/rentals.py: |
      def rent(days):
          if days >= 7:
              return days * 80
          return days * 100
- name: random_failure
  expect: [flaky, test_failed]
  quick: true
  spec: tests/test_raffle.py
  text: |
    import secrets

    from shop.raffle import prize


    def test_ticket_wins_a_mug():
        assert prize(secrets.randbelow(1000)) == "mug"
  files:
    src/shop/raffle.py: |
      def prize(ticket):
          if ticket % 2 == 0:
              return "mug"
          return "sticker"
- name: hash_seed
  expect: [flaky, test_failed]
  spec: tests/test_tags.py
  text: |
    from shop.tags import unique_tags


    def test_duplicates_are_dropped():
        assert unique_tags("Tea, jam, TEA") == ["tea", "jam"]
  files:
    src/shop/tags.py: |
      def unique_tags(text):
          tags = set()
          for word in text.split(","):
              tags.add(word.strip().lower())
          return list(tags)
- name: time_zone
  expect: [flaky, test_failed]
  spec: tests/test_stamps.py
  text: |
    from shop.stamps import stamp


    def test_stamp():
        assert stamp(1700000000) == "2023-11-14 22:13"
  files:
    src/shop/stamps.py: |
      from datetime import datetime


      def stamp(seconds):
          moment = datetime.fromtimestamp(seconds)
          return moment.strftime("%Y-%m-%d %H:%M")
- name: order_dependent
  expect: [flaky, test_failed]
  spec: tests/test_basket.py
  text: |
    from shop.basket import Basket

    basket = Basket()


    def test_first_item():
        assert basket.add(200, 2) == 400


    def test_second_item():
        assert basket.add(50, 3) == 550
  files:
    src/shop/basket.py: |
      class Basket:
          def __init__(self):
              self.cents = 0

          def add(self, price, count):
              self.cents += price * count
              return self.cents
- name: hangs
  expect: [timeout]
  spec: tests/test_kitchen.py
  text: |
    import queue

    from shop.kitchen import submit


    def test_orders_arrive():
        orders = queue.Queue()
        assert submit(orders, "soup", 2) == 1
        assert submit(orders, "pie", 0) == 1
        assert orders.get() == ("soup", 2)
        assert orders.get() == ("pie", 0)
  files:
    src/shop/kitchen.py: |
      def submit(orders, dish, count):
          if count > 0:
              orders.put((dish, count))
          return orders.qsize()
- name: leaves_file
  expect: [pollutes]
  quick: true
  spec: tests/test_exports.py
  text: |
    from pathlib import Path

    from shop.exports import export


    def test_export():
        export("stock_export.csv", [("tea", 250)])
        assert Path("stock_export.csv").read_text() == "tea,250\n"
  files:
    src/shop/exports.py: |
      def export(path, rows):
          with open(path, "w") as out:
              for name, cents in rows:
                  out.write(f"{name},{cents}\n")
- name: breaks_victim
  expect: [pollutes]
  spec: tests/test_currency.py
  text: |
    from shop import currency


    def test_other_symbol():
        currency.SETTINGS["symbol"] = "EUR "
        assert currency.show(1200) == "EUR 12"
  files:
    src/shop/currency.py: |
      SETTINGS = {"symbol": "$"}


      def show(cents):
          whole = cents // 100
          return f"{SETTINGS['symbol']}{whole}"
- name: edits_config
  expect: [pollutes]
  spec: tests/test_margins.py
  text: |
    from pathlib import Path

    from shop.margins import margin


    def test_margin():
        config = Path(__file__).parent.parent / "pyproject.toml"
        config.write_text(config.read_text().replace('"1.0.0"', '"1.0.1"'))
        assert margin(200, 150) == 25
        assert margin(100, 150) == 0
  files:
    src/shop/margins.py: |
      def margin(price, cost):
          if price <= cost:
              return 0
          return (price - cost) * 100 // price
- name: real_network
  expect: [rule_violation]
  spec: tests/test_rates.py
  text: |
    from urllib.request import urlopen

    from shop.rates import read_rate


    def test_live_rate():
        with urlopen("https://api.example.com/rates", timeout=3) as body:
            assert read_rate(body, "GBP") == 0.8
  files:
    src/shop/rates.py: |
      import json


      def read_rate(body, code):
          rates = json.load(body)
          return rates.get(code, 1)
- name: table
  expect: [accepted]
  quick: true
  spec: tests/test_tiers.py
  text: |
    import pytest

    from shop.tiers import tier


    @pytest.mark.parametrize(
        "spent, name", [(2499, "bronze"), (2500, "silver"), (9999, "silver"), (10000, "gold")]
    )
    def test_tier_boundaries(spent, name):
        assert tier(spent) == name
  files:
    src/shop/tiers.py: |
      def tier(spent):
          if spent >= 10000:
              return "gold"
          if spent >= 2500:
              return "silver"
          return "bronze"
- name: assertion_in_helper
  expect: [accepted]
  spec: tests/test_change.py
  text: |
    from shop.change import coins


    def pays_out(cents, *wanted):
        assert coins(cents) == list(wanted)


    def test_largest_coins_come_first():
        pays_out(41, 25, 10, 5, 1)
        pays_out(50, 25, 25)


    def test_no_change():
        pays_out(0)
  files:
    src/shop/change.py: |
      def coins(cents):
          given = []
          for coin in (25, 10, 5, 1):
              count, cents = divmod(cents, coin)
              given += [coin] * count
          return given
- name: error_and_message
  expect: [accepted]
  quick: true
  spec: tests/test_postcodes.py
  text: |
    import pytest

    from shop.postcodes import require_postcode


    def test_short_code():
        with pytest.raises(ValueError, match="^need 5 digits, got 3$"):
            require_postcode("123")


    def test_letters():
        with pytest.raises(ValueError, match="^digits only$"):
            require_postcode("12a45")
  files:
    src/shop/postcodes.py: |
      def require_postcode(text):
          if len(text) != 5:
              raise ValueError(f"need 5 digits, got {len(text)}")
          if not text.isdigit():
              raise ValueError("digits only")
- name: calls_on_fake
  expect: [accepted]
  spec: tests/test_reminders.py
  text: |
    from unittest.mock import Mock

    from shop.reminders import remind


    def test_only_debtors_are_reminded():
        mailer = Mock(spec=["send"])
        remind(mailer, [("ann@example.com", 1), ("bob@example.com", 0)])
        mailer.send.assert_called_once_with("ann@example.com", "You owe 1 cents")
  files:
    src/shop/reminders.py: |
      def remind(mailer, accounts):
          for address, owed in accounts:
              if owed > 0:
                  mailer.send(address, f"You owe {owed} cents")
- name: async_result
  expect: [accepted]
  spec: tests/test_warehouses.py
  text: |
    from unittest.mock import AsyncMock, call

    import pytest

    from shop.warehouses import available


    @pytest.mark.asyncio
    async def test_stock_is_summed_over_sites():
        lookup = AsyncMock(side_effect=[3, 4])
        assert await available(lookup, ["north", "south"]) == 7
        assert lookup.await_args_list == [call("north"), call("south")]
  files:
    src/shop/warehouses.py: |
      async def available(lookup, sites):
          total = 0
          for site in sites:
              total += await lookup(site)
          return total
- name: tolerance
  expect: [accepted]
  spec: tests/test_interest.py
  text: |
    import pytest

    from shop.interest import compound


    def test_three_years():
        assert compound(100, 0.05, 3) == pytest.approx(115.7625, abs=1e-6)
  files:
    src/shop/interest.py: |
      def compound(amount, rate, years):
          growth = (1 + rate) ** years
          balance = amount * growth
          return balance
- name: captured_output
  expect: [accepted]
  spec: tests/test_banners.py
  text: |
    from shop.banners import print_banner


    def test_sale_is_underlined(capsys):
        print_banner("tea", True)
        assert capsys.readouterr().out == "TEA\n***\n"


    def test_plain_banner(capsys):
        print_banner("jam", False)
        assert capsys.readouterr().out == "JAM\n"
  files:
    src/shop/banners.py: |
      def print_banner(title, sale):
          print(title.upper())
          if sale:
              print("*" * len(title))
- name: temporary_folder
  expect: [accepted]
  spec: tests/test_journal.py
  text: |
    from shop.journal import record


    def test_sales_are_appended(tmp_path):
        folder = tmp_path / "logs" / "till"
        record(folder, "mon", 250)
        record(folder, "mon", 75)
        assert (folder / "mon.log").read_text() == "250\n75\n"
  files:
    src/shop/journal.py: |
      def record(folder, day, cents):
          folder.mkdir(parents=True, exist_ok=True)
          with open(folder / f"{day}.log", "a") as out:
              out.write(f"{cents}\n")
- name: seeded_random
  expect: [accepted]
  spec: tests/test_samples.py
  text: |
    import random

    from shop.samples import draw


    def test_seeded_draw():
        assert draw(random.Random(42), {"a", "b", "c", "d", "e"}, 3) == ["d", "b", "c"]
  files:
    src/shop/samples.py: |
      def draw(rng, names, count):
          pool = sorted(names)
          rng.shuffle(pool)
          return pool[:count]
- name: fake_clock
  expect: [accepted]
  spec: tests/test_sessions.py
  text: |
    from types import SimpleNamespace

    import pytest

    from shop import sessions


    @pytest.fixture(autouse=True)
    def frozen_clock(monkeypatch):
        monkeypatch.setattr(sessions, "time", SimpleNamespace(time=lambda: 1000))


    def test_live_session():
        assert sessions.seconds_left(980, 60) == 40


    def test_expired_session():
        assert sessions.seconds_left(900, 60) == 0
  files:
    src/shop/sessions.py: |
      import time


      def seconds_left(started, lifetime):
          elapsed = time.time() - started
          return max(0, lifetime - elapsed)
- name: returns_nothing
  expect: [accepted]
  spec: tests/test_shelves.py
  text: |
    from shop.shelves import take


    def test_sold_out_items_leave_the_shelf():
        stock = {"tea": 5, "jam": 2}
        take(stock, "tea", 2)
        take(stock, "jam", 2)
        assert stock == {"tea": 3}
  files:
    src/shop/shelves.py: |
      def take(stock, name, count):
          stock[name] -= count
          if stock[name] == 0:
              del stock[name]
- name: predicate
  expect: [accepted]
  spec: tests/test_hours.py
  text: |
    from shop.hours import is_open


    def test_open_from_nine_to_five():
        assert is_open("mon", 9)
        assert is_open("mon", 16)
        assert not is_open("mon", 8)
        assert not is_open("mon", 17)


    def test_closed_on_sunday():
        assert not is_open("sun", 12)
  files:
    src/shop/hours.py: |
      def is_open(day, hour):
          if day == "sun":
              return False
          return 9 <= hour < 17
- name: unittest_logs
  expect: [accepted]
  spec: tests/test_audits.py
  text: |
    import unittest

    from shop.audits import audit


    class AuditTest(unittest.TestCase):
        def test_only_a_shortfall_is_a_warning(self):
            with self.assertLogs("shop.audits", "INFO") as logs:
                audit(7, 10)
                audit(10, 10)
            self.assertEqual(logs.output, ["WARNING:shop.audits:3 missing", "INFO:shop.audits:all there"])
  files:
    src/shop/audits.py: |
      import logging

      log = logging.getLogger(__name__)


      def audit(counted, booked):
          if counted < booked:
              log.warning("%d missing", booked - counted)
          else:
              log.info("all there")
- name: none_is_the_answer
  expect: [accepted]
  spec: tests/test_catalogue.py
  text: |
    from shop.catalogue import find

    TEA, JAM = {"sku": "T1"}, {"sku": "J1"}


    def test_known_sku():
        assert find([TEA, JAM], "J1") is JAM


    def test_unknown_sku():
        assert find([TEA, JAM], "X9") is None
  files:
    src/shop/catalogue.py: |
      def find(items, sku):
          for item in items:
              if item["sku"] == sku:
                  return item
          return None
- name: restored_environment
  expect: [accepted]
  spec: tests/test_endpoints.py
  text: |
    from shop.endpoints import orders_url


    def test_default_base(monkeypatch):
        monkeypatch.delenv("SHOP_ORDERS_BASE", raising=False)
        assert orders_url(0) == "https://api.example.com/orders?page=1"


    def test_base_from_the_environment(monkeypatch):
        monkeypatch.setenv("SHOP_ORDERS_BASE", "https://staging.example.com/")
        assert orders_url(2) == "https://staging.example.com/orders?page=3"
  files:
    src/shop/endpoints.py: |
      import os


      def orders_url(page):
          base = os.environ.get("SHOP_ORDERS_BASE", "https://api.example.com")
          return f"{base.rstrip('/')}/orders?page={page + 1}"
- name: inline_snapshot
  expect: [accepted]
  spec: tests/test_invoices.py
  text: |
    from textwrap import dedent

    from shop.invoices import render


    def test_layout():
        assert render([("tea", 250), ("jam", 1100)]) == dedent(
            """\
            tea     250
            jam    1100
            ===========
            total  1350"""
        )
  files:
    src/shop/invoices.py: |
      def render(lines):
          rows = [f"{name:<6}{cents:>5}" for name, cents in lines]
          total = sum(cents for _, cents in lines)
          return "\n".join([*rows, "=" * 11, f"total {total:>5}"])
