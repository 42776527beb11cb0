# Model-labelled. Each stands for a kind of test that the gate once misjudged.
runner: pytest
candidates:
  - name: checkout_only_called
    quick: true
    expect: [weak_assertions, tautological]
    spec: tests/test_basket.py
    text: |
      from unittest.mock import Mock

      from shop.basket import pay


      def test_pays():
          gateway = Mock()
          pay(gateway, [3, 4])
          assert gateway.checkout.called
    files:
      src/shop/basket.py: |
        def pay(gateway, prices):
            total = sum(prices) * 2
            gateway.checkout(total)
  - name: charge_only_called
    expect: [weak_assertions, tautological]
    spec: tests/test_billing.py
    text: |
      from unittest.mock import Mock

      from shop.billing import pay


      def test_pays():
          gateway = Mock()
          pay(gateway, [3, 4])
          assert gateway.charge.called
    files:
      src/shop/billing.py: |
        def pay(gateway, prices):
            total = sum(prices) * 2
            gateway.charge(total)
  - name: all_of_nothing
    expect: [weak_assertions, tautological]
    spec: tests/test_parcels.py
    text: |
      from shop.parcels import weigh


      def test_heavy_parcels_cost_more():
          heavy = [each for each in weigh([1, 2]) if each["kilos"] > 2]
          assert all(each["cents"] == 900 for each in heavy)
    files:
      src/shop/parcels.py: |
        def weigh(kilos):
            return [{"kilos": each, "cents": each * 100} for each in kilos]
  - name: all_of_some
    expect: [accepted]
    spec: tests/test_crates.py
    text: |
      from shop.crates import weigh


      def test_each_kilo_costs_100():
          assert all(each == 200 for each in weigh([2, 2]))
    files:
      src/shop/crates.py: |
        def weigh(kilos):
            return [each * 100 for each in kilos]
  - name: guard_that_raises
    quick: true
    expect: [accepted]
    spec: tests/test_orders.py
    text: |
      import pytest

      from shop.orders import place


      def test_refuses_no_items():
          with pytest.raises(ValueError, match="^no items$"):
              place(0)
    files:
      src/shop/orders.py: |
        def need_items(count):
            if count < 1:
                raise ValueError("no items")


        def place(count):
            need_items(count)
            return count * 5
  - name: clears_at_zero
    expect: [accepted]
    spec: tests/test_timeouts.py
    text: |
      from shop.timeouts import settle


      def test_zero_means_none():
          options = {"t": 0}
          settle(options)
          assert options["t"] is None
    files:
      src/shop/timeouts.py: |
        def settle(p):
            if p.get("t", 1) <= 0:
                p["t"] = None
  - name: counts_calls
    expect: [accepted]
    spec: tests/test_keys.py
    text: |
      from unittest.mock import Mock

      from shop.keys import on_key


      def test_only_a_fresh_enter_submits():
          submit = Mock()
          events = [Mock(key="Enter", repeat=False), Mock(key="Enter", repeat=True), Mock(key="a", repeat=False)]
          for event in events:
              on_key(event, submit)
          assert [event.prevent_default.call_count for event in events] == [1, 0, 0]
          assert submit.call_count == 1
    files:
      src/shop/keys.py: |
        def on_key(event, submit):
            if event.key == "Enter" and not event.repeat:
                event.prevent_default()
                submit(event)
