# Model-labelled. Each stands for a kind of test that the gate once misjudged.
runner: go
candidates:
  - name: checkout_only_called
    expect: [weak_assertions, tautological]
    spec: basket/basket_test.go
    text: |
      package basket

      import "testing"

      type fake struct{ called bool }

      func (f *fake) Checkout(int) { f.called = true }

      func TestPays(t *testing.T) {
      	gateway := &fake{}
      	Pay(gateway, 7)
      	if !gateway.called {
      		t.Error("not called")
      	}
      }
    files:
      basket/basket.go: |
        package basket

        type Gateway interface{ Checkout(total int) }

        func Pay(gateway Gateway, price int) {
        	total := price * 2
        	gateway.Checkout(total)
        }
  - name: none_of_nothing
    expect: [weak_assertions, tautological]
    spec: parcels/parcels_test.go
    text: |
      package parcels

      import (
      	"slices"
      	"testing"
      )

      func TestHeavyParcelsCost900(t *testing.T) {
      	heavy := slices.DeleteFunc(Weigh([]int{1, 2}), func(cents int) bool { return cents <= 200 })
      	if slices.ContainsFunc(heavy, func(cents int) bool { return cents != 900 }) {
      		t.Errorf("got %v", heavy)
      	}
      }
    files:
      parcels/parcels.go: |
        package parcels

        func Weigh(kilos []int) (cents []int) {
        	for _, each := range kilos {
        		cents = append(cents, each*100)
        	}
        	return cents
        }
  - name: clears_at_zero
    expect: [accepted]
    spec: timeouts/timeouts_test.go
    text: |
      package timeouts

      import "testing"

      func TestZeroMeansNone(t *testing.T) {
      	options := map[string]any{"t": 0}
      	Settle(options)
      	if options["t"] != nil {
      		t.Errorf("got %v", options["t"])
      	}
      }
    files:
      timeouts/timeouts.go: |
        package timeouts

        func Settle(p map[string]any) {
        	if limit, _ := p["t"].(int); limit <= 0 {
        		p["t"] = nil
        	}
        }
  - name: counts_calls
    expect: [accepted]
    spec: keys/keys_test.go
    text: |
      package keys

      import "testing"

      func TestOnlyAFreshEnterSubmits(t *testing.T) {
      	prevented, submitted := 0, 0
      	prevent, submit := func() { prevented++ }, func(string) { submitted++ }
      	OnKey("a", false, prevent, submit)
      	OnKey("b", false, prevent, submit)
      	OnKey("Enter", true, prevent, submit)
      	OnKey("Enter", false, prevent, submit)
      	if prevented != 1 || submitted != 1 {
      		t.Errorf("prevented %d, submitted %d", prevented, submitted)
      	}
      }
    files:
      keys/keys.go: |
        package keys

        func OnKey(key string, repeat bool, prevent func(), submit func(string)) {
        	if key == "Enter" && !repeat {
        		prevent()
        		submit(key)
        	}
        }
