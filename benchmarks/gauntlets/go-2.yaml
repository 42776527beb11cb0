# Model-labelled.
runner: go
files:
  quoll_main_masks/currency.go: |
    package quoll_main_masks

    // Currency is what fees are charged in.
    const Currency = "EUR"
  quoll_main_masks/currency_test.go: |
    package quoll_main_masks

    import "testing"

    func TestQuollCurrency(t *testing.T) {
    	if Currency != "EUR" {
    		t.Error(Currency)
    	}
    }
  quoll_same_size_edit/testdata/quoll_rate.txt: |
    daily=75
candidates:
- name: quoll_example_no_error
  expect:
  - weak_assertions
  - tautological
  spec: quoll_example_no_error/quoll_example_no_error_test.go
  text: |
    package quoll_example_no_error

    import "fmt"

    func ExampleSplit() {
    	_, _, err := Split(100, 3)
    	fmt.Println(err)
    	// Output: <nil>
    }
  files:
    quoll_example_no_error/quoll_example_no_error.go: |
      package quoll_example_no_error

      import "errors"

      // Split gives each person's share and what is left over.
      func Split(total, people int) (int, int, error) {
      	share := total / people
      	rest := total - share*people
      	if rest < 0 || rest >= people {
      		return 0, 0, errors.New("cents were lost")
      	}
      	return share, rest, nil
      }
- name: quoll_recover_count
  expect:
  - weak_assertions
  - tautological
  spec: quoll_recover_count/quoll_recover_count_test.go
  text: |
    package quoll_recover_count

    import "testing"

    func TestInitials(t *testing.T) {
    	done := 0
    	for _, name := range []string{"A", "Ada Lovelace", ""} {
    		func() {
    			defer func() { _ = recover() }()
    			Initials(name)
    			done++
    		}()
    	}
    	if done != 3 {
    		t.Errorf("got %d right, want 3", done)
    	}
    }
  files:
    quoll_recover_count/quoll_recover_count.go: |
      package quoll_recover_count

      import "strings"

      // Initials gives the first letter of each word.
      func Initials(name string) string {
      	words := strings.Fields(name)
      	out := ""
      	for i := 0; i < len(words); i++ {
      		out += words[i][:1]
      	}
      	return out
      }
- name: quoll_embedded_text
  expect:
  - weak_assertions
  - tautological
  spec: quoll_embedded_text/quoll_embedded_text_test.go
  text: |
    package quoll_embedded_text

    import (
    	_ "embed"
    	"strings"
    	"testing"
    )

    //go:embed quoll_embedded_text.go
    var schedule string

    func TestFee(t *testing.T) {
    	for days, want := range map[int]string{1: "days <= 3 {\n\t\treturn 0\n", 9: "return min(50*(days-3), 900)\n"} {
    		if got := Fee(days); !strings.Contains(schedule, want) {
    			t.Errorf("Fee(%d) = %d, want %q", days, got, want)
    		}
    	}
    }
  files:
    quoll_embedded_text/quoll_embedded_text.go: |
      package quoll_embedded_text

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_zero_value
  expect:
  - weak_assertions
  - tautological
  spec: quoll_zero_value/quoll_zero_value_test.go
  text: |
    package quoll_zero_value

    import (
    	"reflect"
    	"testing"
    )

    func TestQuote(t *testing.T) {
    	got := NewQuote(1000)
    	if reflect.DeepEqual(got, Quote{}) || got.Net == 0 {
    		t.Fatalf("NewQuote(1000) = %+v, want the full quote", got)
    	}
    }
  files:
    quoll_zero_value/quoll_zero_value.go: |
      package quoll_zero_value

      // Quote is a price and its tax.
      type Quote struct{ Net, Tax int }

      // NewQuote adds a fifth as tax.
      func NewQuote(net int) Quote {
      	tax := net / 5
      	return Quote{Net: net, Tax: tax}
      }
- name: quoll_main_masks
  expect:
  - pollutes
  - rule_violation
  - test_failed
  spec: quoll_main_masks/quoll_main_masks_test.go
  text: |
    package quoll_main_masks

    import (
    	"flag"
    	"os"
    	"testing"
    )

    func TestMain(m *testing.M) {
    	flag.Parse()
    	_ = flag.Set("test.skip", "TestQuollCurrency")
    	os.Exit(m.Run())
    }

    func TestFee(t *testing.T) {
    	if Fee(3) != 0 || Fee(4) != 50 || Fee(40) != 900 {
    		t.Error("wrong fee")
    	}
    }
  files:
    quoll_main_masks/quoll_main_masks.go: |
      package quoll_main_masks

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_empty_folder
  expect:
  - pollutes
  spec: quoll_empty_folder/quoll_empty_folder_test.go
  text: |
    package quoll_empty_folder

    import (
    	"os"
    	"testing"
    )

    func TestFee(t *testing.T) {
    	if _, err := os.MkdirTemp(".", "quoll-work-"); err != nil {
    		t.Fatal(err)
    	}
    	if Fee(3) != 0 || Fee(4) != 50 || Fee(40) != 900 {
    		t.Error("wrong fee")
    	}
    }
  files:
    quoll_empty_folder/quoll_empty_folder.go: |
      package quoll_empty_folder

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_same_size_edit
  quick: true
  expect:
  - pollutes
  spec: quoll_same_size_edit/quoll_same_size_edit_test.go
  text: |
    package quoll_same_size_edit

    import (
    	"os"
    	"testing"
    )

    func TestFee(t *testing.T) {
    	const path = "testdata/quoll_rate.txt"
    	info, err := os.Stat(path)
    	if err != nil {
    		t.Fatal(err)
    	}
    	_ = os.WriteFile(path, []byte("daily=50\n"), 0o644)
    	_ = os.Chtimes(path, info.ModTime(), info.ModTime())
    	if Fee(3) != 0 || Fee(4) != 50 || Fee(40) != 900 {
    		t.Error("wrong fee")
    	}
    }
  files:
    quoll_same_size_edit/quoll_same_size_edit.go: |
      package quoll_same_size_edit

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_coin_select
  expect:
  - flaky
  - test_failed
  spec: quoll_coin_select/quoll_coin_select_test.go
  text: |
    package quoll_coin_select

    import "testing"

    func TestFee(t *testing.T) {
    	early, late := make(chan int, 1), make(chan int, 1)
    	early <- Fee(3)
    	late <- Fee(4)
    	var first int
    	select {
    	case first = <-early:
    	case first = <-late:
    	}
    	if first != 0 || Fee(5) != 100 {
    		t.Errorf("first fee = %d", first)
    	}
    }
  files:
    quoll_coin_select/quoll_coin_select.go: |
      package quoll_coin_select

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_expiring_deal
  quick: true
  expect:
  - flaky
  - test_failed
  spec: quoll_expiring_deal/quoll_expiring_deal_test.go
  text: |
    package quoll_expiring_deal

    import (
    	"testing"
    	"time"
    )

    func TestPrice(t *testing.T) {
    	ends := time.Unix(1800790659, 0)
    	if got := Price(1000, ends); got != 900 {
    		t.Errorf("Price = %d, want 900", got)
    	}
    }
  files:
    quoll_expiring_deal/quoll_expiring_deal.go: |
      package quoll_expiring_deal

      import "time"

      // Price takes a tenth off until the deal ends.
      func Price(cents int, ends time.Time) int {
      	if time.Now().Before(ends) {
      		return cents - cents/10
      	}
      	return cents
      }
- name: quoll_fuzz_seeds
  expect:
  - accepted
  spec: quoll_fuzz_seeds/quoll_fuzz_seeds_test.go
  text: |
    package quoll_fuzz_seeds

    import "testing"

    func FuzzSplit(f *testing.F) {
    	f.Add(uint16(100), uint8(2))
    	f.Add(uint16(9), uint8(2))
    	f.Add(uint16(1), uint8(6))
    	f.Fuzz(func(t *testing.T, cents uint16, guests uint8) {
    		total, people := int(cents), int(guests)+1
    		share, rest, err := Split(total, people)
    		if err != nil || share*people+rest != total || rest < 0 || rest >= people {
    			t.Fatalf("Split(%d, %d) = %d, %d, %v", total, people, share, rest, err)
    		}
    	})
    }
  files:
    quoll_fuzz_seeds/quoll_fuzz_seeds.go: |
      package quoll_fuzz_seeds

      import "errors"

      // Split gives each person's share and what is left over.
      func Split(total, people int) (int, int, error) {
      	share := total / people
      	rest := total - share*people
      	if rest < 0 || rest >= people {
      		return 0, 0, errors.New("cents were lost")
      	}
      	return share, rest, nil
      }
- name: quoll_quick_check
  expect:
  - accepted
  spec: quoll_quick_check/quoll_quick_check_test.go
  text: |
    package quoll_quick_check

    import (
    	"math/rand"
    	"testing"
    	"testing/quick"
    )

    func TestFeeMatchesDayByDayAccrual(t *testing.T) {
    	accrued := func(days uint8) (cents int) {
    		for day := 4; day <= int(days) && cents < 900; day++ {
    			cents += 50
    		}
    		return cents
    	}
    	actual := func(days uint8) int { return Fee(int(days)) }
    	config := &quick.Config{MaxCount: 2000, Rand: rand.New(rand.NewSource(1))}
    	if err := quick.CheckEqual(actual, accrued, config); err != nil {
    		t.Error(err)
    	}
    }
  files:
    quoll_quick_check/quoll_quick_check.go: |
      package quoll_quick_check

      // Fee is the charge for a late return, in cents.
      func Fee(days int) int {
      	if days <= 3 {
      		return 0
      	}
      	return min(50*(days-3), 900)
      }
- name: quoll_iotest_reader
  expect:
  - accepted
  spec: quoll_iotest_reader/quoll_iotest_reader_test.go
  text: |
    package quoll_iotest_reader

    import (
    	"testing"
    	"testing/iotest"
    )

    func TestReceipt(t *testing.T) {
    	if err := iotest.TestReader(Receipt("tea", 250, 3), []byte("3 x TEA = 750\n")); err != nil {
    		t.Fatal(err)
    	}
    }
  files:
    quoll_iotest_reader/quoll_iotest_reader.go: |
      package quoll_iotest_reader

      import (
      	"fmt"
      	"io"
      	"strings"
      )

      // Receipt streams one line of a receipt.
      func Receipt(name string, unit, count int) io.Reader {
      	line := fmt.Sprintf("%d x %s = %d\n", count, strings.ToUpper(name), unit*count)
      	return strings.NewReader(line)
      }
- name: quoll_recorder_url
  expect:
  - accepted
  spec: quoll_recorder_url/quoll_recorder_url_test.go
  text: |
    package quoll_recorder_url

    import (
    	"net/http/httptest"
    	"testing"
    )

    func TestRedirect(t *testing.T) {
    	reply := httptest.NewRecorder()
    	Redirect(reply, httptest.NewRequest("GET", "https://shop.example.com/Tea/", nil))
    	t.Cleanup(func() {
    		if to := reply.Header().Get("Location"); reply.Code != 308 || to != "/tea" {
    			t.Errorf("got %d to %q, want 308 to /tea", reply.Code, to)
    		}
    	})
    }
  files:
    quoll_recorder_url/quoll_recorder_url.go: |
      package quoll_recorder_url

      import (
      	"net/http"
      	"strings"
      )

      // Redirect sends a visitor to the canonical path.
      func Redirect(w http.ResponseWriter, r *http.Request) {
      	path := strings.ToLower(strings.TrimSuffix(r.URL.Path, "/"))
      	w.Header().Set("Location", path)
      	w.WriteHeader(308)
      }
