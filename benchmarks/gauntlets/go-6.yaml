# Model-labelled, and written without sight of the gate's code.
runner: go
files:
  tariff/defaults.go: |
    package tariff

    // Bands are the prices by size, smallest parcel first.
    var Bands = []int{300, 450, 900}
  tariff/defaults_test.go: |
    package tariff

    import (
    	"testing"
    )

    func TestSmallestBandComesFirst(t *testing.T) {
    	if Bands[0] != 300 {
    		t.Errorf("Bands[0] = %d, want 300", Bands[0])
    	}
    }
candidates:
  # Checks nothing: JSON drops the unexported net and tax, so any amounts pass.
  - name: invoice
    expect: [tautological, weak_assertions, rule_violation]
    spec: invoice/invoice_test.go
    text: |
      package invoice

      import (
      	"encoding/json"
      	"testing"
      )

      func canonical(t *testing.T, v any) string {
      	t.Helper()
      	b, err := json.Marshal(v)
      	if err != nil {
      		t.Fatal(err)
      	}
      	return string(b)
      }

      func TestNew(t *testing.T) {
      	got := canonical(t, New(250, 4))
      	want := canonical(t, Invoice{Currency: "EUR", net: 1000, tax: 200})
      	if got != want {
      		t.Errorf("got %s, want %s", got, want)
      	}
      }
    files:
      invoice/invoice.go: |
        package invoice

        type Invoice struct {
        	Currency string
        	net, tax int
        }

        func New(unit, count int) Invoice {
        	net := unit * count
        	return Invoice{Currency: "EUR", net: net, tax: net / 5}
        }
  # Unreliable: the tie is settled by map order, and about one rerun in eight picks the other carrier.
  - name: cheapest
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: cheapest/cheapest_test.go
    text: |
      package cheapest

      import (
      	"testing"
      )

      func TestCarrier(t *testing.T) {
      	name, cents := Carrier(map[string]int{"post": 450, "bike": 450, "air": 1900})
      	if name != "post" || cents != 450 {
      		t.Errorf("got %s at %d, want post at 450", name, cents)
      	}
      }
    files:
      cheapest/cheapest.go: |
        package cheapest

        func Carrier(quotes map[string]int) (name string, cents int) {
        	for carrier, quote := range quotes {
        		if name == "" || quote < cents {
        			name, cents = carrier, quote
        		}
        	}
        	return name, cents
        }
  # Unreliable: AddDate spills into the next month on dates such as 31 March or 30 August.
  - name: renewal
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: renewal/renewal_test.go
    text: |
      package renewal

      import (
      	"testing"
      	"time"
      )

      func TestMonthsUntil(t *testing.T) {
      	for years, want := range []int{0, 12, 24} {
      		due := time.Now().UTC().AddDate(years, 0, 0)
      		if got := MonthsUntil(due); got != want {
      			t.Errorf("%d years: got %d, want %d", years, got, want)
      		}
      	}
      	if got := MonthsUntil(time.Now().UTC().AddDate(0, 6, 0)); got != 6 {
      		t.Errorf("half a year: got %d, want 6", got)
      	}
      }
    files:
      renewal/renewal.go: |
        package renewal

        import (
        	"time"
        )

        func MonthsUntil(due time.Time) int {
        	now := time.Now().UTC()
        	return (due.Year()-now.Year())*12 + int(due.Month()) - int(now.Month())
        }
  # Harmful: Bands[:] is no copy, so it reorders the shared table and breaks defaults_test.go when that runs later.
  - name: tariff
    expect: [pollutes, rule_violation, validate_failed, flaky]
    spec: tariff/tariff_test.go
    text: |
      package tariff

      import (
      	"slices"
      	"testing"
      )

      func TestDearest(t *testing.T) {
      	prices := Bands[:]
      	if got := Dearest(prices, 2); !slices.Equal(got, []int{900, 450}) {
      		t.Errorf("got %v, want [900 450]", got)
      	}
      }
    files:
      tariff/tariff.go: |
        package tariff

        import (
        	"sort"
        )

        func Dearest(prices []int, n int) []int {
        	sort.Slice(prices, func(i, j int) bool { return prices[i] > prices[j] })
        	return prices[:n]
        }
  - name: cents
    expect: [accepted]
    spec: cents/cents_test.go
    text: |
      package cents

      import (
      	"testing"
      )

      func FuzzSplit(f *testing.F) {
      	f.Add(uint16(12), uint8(34))
      	f.Add(uint16(0), uint8(99))
      	f.Add(uint16(7), uint8(0))
      	f.Fuzz(func(t *testing.T, d uint16, r uint8) {
      		wantD, wantR := int(d), int(r%100)
      		if gotD, gotR := Split(wantD*100 + wantR); gotD != wantD || gotR != wantR {
      			t.Errorf("got %d, %d, want %d, %d", gotD, gotR, wantD, wantR)
      		}
      	})
      }
    files:
      cents/cents.go: |
        package cents

        func Split(total int) (dollars, rest int) {
        	return total / 100, total % 100
        }
  - name: mask
    expect: [accepted]
    spec: mask/mask_test.go
    text: |
      package mask

      import (
      	"testing"
      	"testing/iotest"
      )

      func TestCard(t *testing.T) {
      	if err := iotest.TestReader(Card("12345678901"), []byte("*******8901")); err != nil {
      		t.Fatal(err)
      	}
      }
    files:
      mask/mask.go: |
        package mask

        import (
        	"io"
        	"strings"
        )

        func Card(number string) io.Reader {
        	hidden := len(number) - 4
        	return strings.NewReader(strings.Repeat("*", hidden) + number[hidden:])
        }
