from support.projects import SOURCE, Shop, code

REMOTE = """
    import socket


    def address(host):
        return socket.gethostbyname(host)
"""


def test_the_model_is_asked_only_for_what_probe_cannot_reach(tmp_path):
    shop = Shop(tmp_path, {"shop.py": f"{code(SOURCE)}\n\n{code(REMOTE)}"}, probe_first=True)

    result = shop("run", "--json", "--dry-run")

    assert {each["symbol"]: each["status"] for each in result.candidates} == {
        "price": "accepted",
        "label": "accepted",
    }
    assert [prompt.name for prompt in shop.replies.iterdir()] == ["address.0.prompt"]
