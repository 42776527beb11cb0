def price(total, code=None):
    if code == "DEAL":
        total -= 5
        total = max(total, 0)
        total = round(total, 2)
    return total


def label(name):
    if not name:
        raise ValueError("a label needs a name")
    return f"<{name}>"


def tax(total):
    rate = 20 if total > 100 else 10
    return total * rate // 100


def postage(weight):
    return weight * 2
