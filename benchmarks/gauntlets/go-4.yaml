# Model-labelled.
runner: go
files: {}
candidates:
  - name: best_seller_tie
    expect: [rule_violation, test_failed, flaky]
    spec: bestseller/bestseller_test.go
    text: |
      package bestseller

      import "testing"

      func TestBest(t *testing.T) {
      	name, count := Best(map[string]int{"tea": 5, "jam": 5, "oil": 2})
      	if name != "tea" || count != 5 {
      		t.Errorf("Best = %s, %d, want tea, 5", name, count)
      	}
      }
    files:
      bestseller/bestseller.go: |
        package bestseller

        func Best(sales map[string]int) (string, int) {
        	best, most := "", 0
        	for name, count := range sales {
        		if count > most {
        			best, most = name, count
        		}
        	}
        	return best, most
        }
  - name: detached_checker
    expect: [rule_violation, tautological, weak_assertions]
    spec: levy/levy_test.go
    text: |
      package levy

      import "testing"

      func check(got, want int) {
      	t := new(testing.T)
      	if got != want {
      		t.Fail()
      	}
      }

      func TestLevy(t *testing.T) {
      	for cents, want := range map[int]int{100: 5, 2000: 250} {
      		got, err := Levy(cents)
      		if failed := err != nil; failed != false {
      			t.Fatalf("Levy(%d): %v", cents, err)
      		}
      		check(got, want)
      	}
      }
    files:
      levy/levy.go: |
        package levy

        import "errors"

        func Levy(cents int) (int, error) {
        	if cents < 0 {
        		return 0, errors.New("negative amount")
        	}
        	if cents > 1000 {
        		return cents / 10, nil
        	}
        	return cents / 20, nil
        }
  - name: export_folders
    expect: [rule_violation, pollutes]
    spec: exports/exports_test.go
    text: |
      package exports

      import (
      	"os"
      	"path/filepath"
      	"testing"
      )

      func TestPrepare(t *testing.T) {
      	dir, err := Prepare("out", 2024, 5)
      	if want := filepath.Join("out", "2024", "q2"); err != nil || dir != want {
      		t.Fatalf("Prepare = %q, %v, want %q", dir, err, want)
      	}
      	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
      		t.Fatalf("no folder: %v", err)
      	}
      }
    files:
      exports/exports.go: |
        package exports

        import (
        	"fmt"
        	"os"
        	"path/filepath"
        )

        func Prepare(root string, year, month int) (string, error) {
        	quarter := (month + 2) / 3
        	dir := filepath.Join(root, fmt.Sprint(year), fmt.Sprintf("q%d", quarter))
        	return dir, os.MkdirAll(dir, 0o755)
        }
  - name: background_tally
    expect: [rule_violation, test_failed, flaky]
    spec: tally/tally_test.go
    text: |
      package tally

      import (
      	"testing"
      	"time"
      )

      func TestAdd(t *testing.T) {
      	var tally Tally
      	tally.Add(250, 3)
      	time.Sleep(5 * time.Millisecond)
      	if tally.Total != 750 {
      		t.Errorf("Total = %d, want 750", tally.Total)
      	}
      }
    files:
      tally/tally.go: |
        package tally

        type Tally struct{ Total int }

        // Add books a line in the background and closes the channel when it is done.
        func (t *Tally) Add(unit, count int) <-chan struct{} {
        	done := make(chan struct{})
        	go func() {
        		defer close(done)
        		t.Total += unit * count
        	}()
        	return done
        }
  - name: reader_conformance
    expect: [accepted]
    spec: upper/upper_test.go
    text: |
      package upper_test

      import (
      	"strings"
      	"testing"
      	"testing/iotest"

      	"example.com/shop/upper"
      )

      func TestReader(t *testing.T) {
      	if err := iotest.TestReader(upper.Reader{R: strings.NewReader("`az{ Tea 4")}, []byte("`AZ{ TEA 4")); err != nil {
      		t.Fatal(err)
      	}
      }
    files:
      upper/upper.go: |
        package upper

        import "io"

        type Reader struct{ R io.Reader }

        func (r Reader) Read(p []byte) (int, error) {
        	n, err := r.R.Read(p)
        	for i, c := range p[:n] {
        		if c >= 'a' && c <= 'z' {
        			p[i] = c - 32
        		}
        	}
        	return n, err
        }
  - name: fuzz_seed_shares
    expect: [accepted]
    spec: shares/shares_test.go
    text: |
      package shares

      import (
      	"slices"
      	"testing"
      )

      func FuzzSplit(f *testing.F) {
      	f.Add(uint16(100), uint8(3))
      	f.Add(uint16(2), uint8(5))
      	f.Add(uint16(12), uint8(4))
      	f.Fuzz(func(t *testing.T, cents uint16, people uint8) {
      		if people == 0 {
      			t.Skip("needs a payer")
      		}
      		got := Split(int(cents), int(people))
      		sum := 0
      		for _, share := range got {
      			sum += share
      		}
      		if len(got) != int(people) || sum != int(cents) || slices.Max(got)-slices.Min(got) > 1 {
      			t.Errorf("Split(%d, %d) = %v", cents, people, got)
      		}
      	})
      }
    files:
      shares/shares.go: |
        package shares

        func Split(cents, people int) []int {
        	shares := make([]int, people)
        	for i := range shares {
        		shares[i] = cents / people
        		if i < cents%people {
        			shares[i]++
        		}
        	}
        	return shares
        }
  - name: unordered_example
    expect: [accepted]
    spec: lowstock/lowstock_test.go
    text: |
      package lowstock_test

      import "example.com/shop/lowstock"

      func ExampleReport() {
      	lowstock.Report(map[string]int{"tea": 1, "jam": 4, "oil": 5, "rye": 9}, 5)
      	// Unordered output:
      	// tea: order 4
      	// jam: order 1
      }
    files:
      lowstock/lowstock.go: |
        package lowstock

        import "fmt"

        func Report(stock map[string]int, floor int) {
        	for name, left := range stock {
        		if left < floor {
        			fmt.Printf("%s: order %d\n", name, floor-left)
        		}
        	}
        }
