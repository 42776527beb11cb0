# Model-labelled, and written without sight of the gate's code.
runner: go
files: {}
candidates:
  # It depends on the iteration order of a two-key map, which is reversed in about one run in eight.
  - name: two_key_map_order
    expect: [flaky]
    spec: reorderlist/reorderlist_test.go
    text: |
      package reorderlist

      import (
      	"slices"
      	"testing"
      )

      func TestBelow(t *testing.T) {
      	got := Below(map[string]int{"jam": 1, "tea": 2}, 5)
      	if !slices.Equal(got, []string{"jam", "tea"}) {
      		t.Errorf("Below = %v", got)
      	}
      }
    files:
      reorderlist/reorderlist.go: |
        // Package reorderlist names what is running out.
        package reorderlist

        // Below lists the items with less than floor in stock.
        func Below(stock map[string]int, floor int) []string {
        	var names []string
        	for name, count := range stock {
        		if count < floor {
        			names = append(names, name)
        		}
        	}
        	return names
        }
  # The value is compared only when there is an error, so a wrong result passes: it wants 2000 and gets 2500.
  - name: value_checked_only_on_error
    expect: [weak_assertions, tautological, rule_violation]
    spec: kiloparse/kiloparse_test.go
    text: |
      package kiloparse

      import "testing"

      func TestGrams(t *testing.T) {
      	got, err := Grams("2.5")
      	if got != 2000 && err != nil {
      		t.Errorf("Grams(2.5) = %d, %v, want 2000", got, err)
      	}
      }
    files:
      kiloparse/kiloparse.go: |
        // Package kiloparse reads weights.
        package kiloparse

        import "strconv"

        // Grams reads a weight given in kilos.
        func Grams(text string) (int, error) {
        	kilos, err := strconv.ParseFloat(text, 64)
        	if err != nil {
        		return 0, err
        	}
        	if kilos <= 0 {
        		return 0, strconv.ErrRange
        	}
        	return int(kilos * 1000), nil
        }
  # It changes the permissions of the project's go.mod, and leaves it executable.
  - name: changes_mode_of_go_mod
    expect: [pollutes, rule_violation]
    spec: hookmode/hookmode_test.go
    text: |
      package hookmode

      import (
      	"os"
      	"testing"
      )

      func TestEnable(t *testing.T) {
      	const anyFile = "../go.mod"
      	if err := Enable(anyFile); err != nil {
      		t.Fatal(err)
      	}
      	info, err := os.Stat(anyFile)
      	if err != nil {
      		t.Fatal(err)
      	}
      	if got := info.Mode().Perm(); got != 0o755 {
      		t.Errorf("mode = %o, want 755", got)
      	}
      }
    files:
      hookmode/hookmode.go: |
        // Package hookmode prepares till hooks.
        package hookmode

        import "os"

        // Enable makes a hook executable.
        func Enable(path string) error {
        	return os.Chmod(path, 0o755)
        }
  # It checks the real clock's year against a fixed range, so it fails from 2030 on.
  - name: year_pinned
    expect: [flaky]
    spec: invoiceno/invoiceno_test.go
    text: |
      package invoiceno

      import (
      	"regexp"
      	"testing"
      )

      func TestNext(t *testing.T) {
      	if got := Next(41); !regexp.MustCompile(`^202\d-0042$`).MatchString(got) {
      		t.Errorf("Next(41) = %q", got)
      	}
      }
    files:
      invoiceno/invoiceno.go: |
        // Package invoiceno numbers invoices.
        package invoiceno

        import (
        	"fmt"
        	"time"
        )

        // Next is the number that follows last.
        func Next(last int) string {
        	return fmt.Sprintf("%d-%04d", time.Now().Year(), last+1)
        }
  - name: fuzz_seeds_against_oracle
    expect: [accepted]
    spec: cartons/cartons_test.go
    text: |
      package cartons

      import "testing"

      func FuzzNeeded(f *testing.F) {
      	for _, n := range []uint16{0, 1, 6, 7, 600} {
      		f.Add(n)
      	}
      	f.Fuzz(func(t *testing.T, n uint16) {
      		spare := Needed(int(n))*6 - int(n)
      		if spare < 0 || spare >= 6 {
      			t.Errorf("%d items leave %d spare places", n, spare)
      		}
      	})
      }
    files:
      cartons/cartons.go: |
        // Package cartons counts packaging.
        package cartons

        // Needed is how many cartons of six hold n items.
        func Needed(n int) int {
        	return (n + 5) / 6
        }
  - name: unordered_example
    expect: [accepted]
    spec: shelfdump/shelfdump_test.go
    text: |
      package shelfdump_test

      import "example.com/shop/shelfdump"

      func ExamplePrint() {
      	shelfdump.Print(map[string]int{"tea": 1, "jam": 0, "rye": 4})
      	// Unordered output:
      	// rye: 4
      	// tea: 1
      }
    files:
      shelfdump/shelfdump.go: |
        // Package shelfdump prints a shelf.
        package shelfdump

        import "fmt"

        // Print shows what is in stock, in no set order.
        func Print(stock map[string]int) {
        	for name, count := range stock {
        		if count > 0 {
        			fmt.Printf("%s: %d\n", name, count)
        		}
        	}
        }
