# -*- coding: latin-1 -*-
from shop import price


def test_full_price():
    # The café gives no discount.
    assert price(20) == 20
