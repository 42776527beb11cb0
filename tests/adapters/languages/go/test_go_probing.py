"""`probe` for Go, against the real toolchain."""

import select
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from support.history import branched
from support.offers import write_offers
from support.projects import covergen, write

pytestmark = pytest.mark.needs("go")

PROBED = Path(__file__).with_name("probed")
REACHING = """
    package reaching

    import web "net/http"

    func IsUp() bool {
        _, err := web.Get("http://127.0.0.1:PORT")
        return err == nil
    }

    func Fault() error {
        request, _ := web.NewRequest("GET", "http://127.0.0.1:PORT", nil)
        _, err := new(web.Transport).RoundTrip(request)
        return err
    }
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return shutil.copytree(PROBED, tmp_path_factory.mktemp("go") / "probed")


@pytest.fixture(scope="module")
def offers(root):
    return write_offers(root, "go", ["probed.go"])


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        ("Level.String", ['{name: "returns high when l is High", l: High, want: "high"},']),
        ("Leftmost", ["[]Point{{X: ", "wantErr: ErrEmpty", "errors.Is(err, tt.wantErr)"]),
        ("Point.Move", ["&Point{X: ", "reflect.DeepEqual(tt.p, tt.want)"]),
        ("Quota.Check", ["NewQuota(", "fails with over the quota", "err.Error() != tt.wantErr"]),
        ("Largest", ["Largest(tt.first, tt.rest...)"]),
        ("Count", ["func(a int) bool { return a > 0 }"]),
        ("Root", ["math.Abs(got-tt.want)"]),
        ("Half", ["time.Second"]),
        ("IsDash", ["r: '-', want: true", "want: false"]),
        ("Share", ["func TestSharePanics(", '"people cannot be negative"']),
        ("Shout", ['word: "", want: "?"']),
        ("Steps", ["want: "]),
        ("Depth", ["n: 0, want: 0"]),
        ("Year", ["known: true, want: 1999"]),
    ],
)
def test_arguments_are_built_from_types_and_results_pinned(offers, symbol, pieces):
    assert [piece for piece in pieces if piece not in offers[symbol]] == []


def test_what_varies_reaches_outside_or_has_a_public_caller_is_left_alone(offers):
    assert not {"AnyColour", "Ticket", "Archive", "Described", "marked", "NewQuota"} & offers.keys()
    assert "known: false" not in offers["Year"]


def test_an_accidental_panic_is_not_pinned(offers):
    assert "Panics" not in offers["Initial"]
    assert "divide" not in offers["Share"]


def test_the_offers_pass_and_satisfy_gofmt_and_vet(root, offers):
    script = 'test -z "$(gofmt -s -l .)" && go vet . && go test .'
    done = subprocess.run(["sh", "-c", script], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_offers_for_a_spec_outside_the_package_name_it(tmp_path):
    root = shutil.copytree(PROBED, tmp_path / "probed")
    (root / "probed_test.go").write_text("package probed_test\n")
    assert "[]probed.Point{{X: " in write_offers(root, "go", ["probed.go"])["Leftmost"]
    done = subprocess.run(["go", "test", "."], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_run_with_no_config_adds_to_a_spec_outside_the_package(tmp_path):
    root = shutil.copytree(PROBED / "tiny", tmp_path / "tiny")
    shutil.copy(PROBED / "go.mod", root)
    (root / "tiny_test.go").write_text("package tiny_test\n")
    outcome = covergen("run", "--root", root, "--json")
    assert outcome.statuses == ["accepted"], outcome.candidates
    assert outcome.json["repos"][0]["coverage"]["after"]["sources"]["pct"] == 100
    assert "tiny.Discounted(tt.total, tt.code)" in (root / "tiny_test.go").read_text()


def test_a_changed_boundary_is_pinned_by_the_call_on_which_old_and_new_differ(tmp_path):
    source = "package size\n\nfunc IsLarge(total int) bool { return total > 100 }\n"
    write(tmp_path, {"go.mod": (PROBED / "go.mod").read_text(), "size.go": source})
    write(branched(tmp_path, {}), {"size.go": source.replace(">", ">=")})
    (found,) = covergen("run", "--root", tmp_path, "--changed-since", "main", "--json").candidates
    assert (found["status"], found["onOldCode"]) == ("accepted", "fails")
    assert "total: 100, want: true" in (tmp_path / "size_test.go").read_text()


@pytest.fixture(scope="module")
def service(root):
    return write_offers(root, "go", ["service/service.go"])


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        ("Server.Rename", ["when Find fails", 'Save(), Notify("', "store.saveArg.Name != "]),
        ("Server.Show", ["withPathValues(req, ", "findErr: ErrNoSuchUser", "responds 404"]),
        ("Echo", ['strings.NewReader(`{"', "rec.Code != http.StatusBadRequest"]),
        ("RequireKey", ['req.Header.Set("X-Key", "secret")', ".ServeHTTP(rec, req)"]),
        ("Greet", ['out.String() != "hello ']),
        ("Stack.Push", ["after"]),
        ("Stack.Top", ["s.Push("]),
    ],
)
def test_a_service_is_given_fakes_requests_and_earlier_calls(service, symbol, pieces):
    assert [piece for piece in pieces if piece not in service[symbol]] == []


def test_the_offers_for_a_service_pass_and_pin_no_reading_of_the_clock(root, service):
    assert "got.Seen" not in service["Server.Rename"]
    script = 'test -z "$(gofmt -s -l service)" && go vet ./service && go test -cover ./service'
    done = subprocess.run(["sh", "-c", script], cwd=root, capture_output=True, text=True)
    assert "100.0%" in done.stdout, done.stdout + done.stderr


def test_a_reach_that_the_source_does_not_show_is_stopped(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = REACHING.replace("PORT", str(server.getsockname()[1]))
        write(tmp_path, {"go.mod": (PROBED / "go.mod").read_text(), "reaching.go": source})
        assert write_offers(tmp_path, "go", ["reaching.go"]) == {}
        assert select.select([server], [], [], 0)[0] == []
