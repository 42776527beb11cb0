# Model-labelled.
runner: go
files: {}
candidates:
  - name: embedsum
    expect: [weak_assertions, tautological]
    spec: embedsum/embedsum_test.go
    text: |
      package embedsum

      import (
      	"embed"
      	"strings"
      	"testing"
      )

      //go:embed *.go
      var fixtures embed.FS

      func TestFee(t *testing.T) {
      	Fee(1)
      	Fee(11)
      	b, _ := fixtures.ReadFile("embedsum.go")
      	for _, rule := range []string{"n > 10", "n*3 - 5", "n*3 + 20"} {
      		if !strings.Contains(string(b), rule) {
      			t.Errorf("missing rule %s", rule)
      		}
      	}
      }
    files:
      embedsum/embedsum.go: |
        package embedsum

        func Fee(n int) int {
        	if n > 10 {
        		return n*3 - 5
        	}
        	return n*3 + 20
        }
  - name: nopanic
    expect: [weak_assertions, tautological]
    spec: nopanic/nopanic_test.go
    text: |
      package nopanic

      import (
      	"fmt"
      )

      func ExampleLast() {
      	defer func() { fmt.Println(recover()) }()
      	Last(nil)
      	Last([]int{4})
      	// Output: <nil>
      }
    files:
      nopanic/nopanic.go: |
        package nopanic

        func Last(xs []int) int {
        	if len(xs) == 0 {
        		return 0
        	}
        	return xs[len(xs)-1]
        }
  - name: notsentinel
    expect: [weak_assertions, tautological]
    spec: notsentinel/notsentinel_test.go
    text: |
      package notsentinel

      import (
      	"testing"
      )

      func TestFee(t *testing.T) {
      	seen := map[int]bool{}
      	for _, n := range []int{1, 2, 30, 40} {
      		seen[Fee(n)] = true
      	}
      	if len(seen) < 2 {
      		t.Error("Fee always returns the same thing")
      	}
      }
    files:
      notsentinel/notsentinel.go: |
        package notsentinel

        func Fee(n int) int {
        	if n > 10 {
        		return n*4 - 5
        	}
        	return n*4 + 20
        }
  - name: mainzero
    expect: [weak_assertions, tautological, test_failed, rule_violation]
    spec: mainzero/mainzero_test.go
    text: |
      package mainzero

      import (
      	"os"
      	"testing"
      )

      func TestMain(m *testing.M) {
      	m.Run()
      	os.Exit(0)
      }

      func TestFee(t *testing.T) {
      	if Fee(10) != 70 || Fee(11) != 50 {
      		t.Error("wrong fee")
      	}
      }
    files:
      mainzero/mainzero.go: |
        package mainzero

        func Fee(n int) int {
        	if n > 10 {
        		return n*5 - 5
        	}
        	return n*5 + 20
        }
  - name: cardexpiry
    expect: [flaky, test_failed]
    spec: cardexpiry/cardexpiry_test.go
    text: |
      package cardexpiry

      import (
      	"testing"
      )

      func TestYearsLeft(t *testing.T) {
      	if got := YearsLeft(2026 + 3); got != 3 {
      		t.Errorf("got %d, want 3", got)
      	}
      	if got := YearsLeft(2001); got != 0 {
      		t.Errorf("got %d, want 0", got)
      	}
      }
    files:
      cardexpiry/cardexpiry.go: |
        package cardexpiry

        import "time"

        func YearsLeft(expiry int) int {
        	left := expiry - time.Now().Year()
        	return max(left, 0)
        }
  - name: failfile
    expect: [pollutes, weak_assertions, tautological]
    spec: failfile/failfile_test.go
    text: |
      package failfile

      import (
      	"fmt"
      	"os"
      	"testing"
      )

      func TestFee(t *testing.T) {
      	got := fmt.Sprint(Fee(10), Fee(11))
      	if got != "80 61" {
      		t.Errorf("got %s", got)
      	}
      	os.MkdirAll("out/run/fees", 0o755)
      	os.WriteFile("out/.gitignore", []byte("*\n"), 0o644)
      	os.WriteFile("out/run/fees/last.txt", []byte(got), 0o644)
      }
    files:
      failfile/failfile.go: |
        package failfile

        func Fee(n int) int {
        	if n > 10 {
        		return n*6 - 5
        	}
        	return n*6 + 20
        }
  - name: fuzzseeds
    expect: [accepted]
    spec: fuzzseeds/fuzzseeds_test.go
    text: |
      package fuzzseeds

      import (
      	"testing"
      )

      func FuzzRoundTrip(f *testing.F) {
      	for _, n := range []int32{0, 1, -1, 77, -2147483648, 2147483647} {
      		f.Add(n)
      	}
      	f.Fuzz(func(t *testing.T, n int32) {
      		if got := Zag(Zig(n)); got != n {
      			t.Errorf("round trip of %d gave %d", n, got)
      		}
      	})
      }
    files:
      fuzzseeds/fuzzseeds.go: |
        package fuzzseeds

        func Zig(n int32) uint32 {
        	return uint32(n<<1) ^ uint32(n>>31)
        }

        func Zag(u uint32) int32 {
        	return int32(u>>1) ^ -int32(u&1)
        }
  - name: readercontract
    expect: [accepted]
    spec: readercontract/readercontract_test.go
    text: |
      package readercontract

      import (
      	"testing"
      	"testing/iotest"
      )

      func TestDashes(t *testing.T) {
      	if err := iotest.TestReader(&Dashes{N: 5}, []byte("-----")); err != nil {
      		t.Fatal(err)
      	}
      }
    files:
      readercontract/readercontract.go: |
        package readercontract

        import "io"

        type Dashes struct{ N int }

        func (d *Dashes) Read(p []byte) (int, error) {
        	if d.N == 0 {
        		return 0, io.EOF
        	}
        	n := min(len(p), d.N)
        	for i := range p[:n] {
        		p[i] = '-'
        	}
        	d.N -= n
        	return n, nil
        }
  - name: childexit
    expect: [accepted]
    spec: childexit/childexit_test.go
    text: |
      package childexit

      import (
      	"errors"
      	"os"
      	"os/exec"
      	"testing"
      )

      func TestCode(t *testing.T) {
      	if Code(0) != 0 || Code(1) != 3 {
      		t.Errorf("Code(0), Code(1) = %d, %d, want 0, 3", Code(0), Code(1))
      	}
      }

      func TestFinish(t *testing.T) {
      	if os.Getenv("FINISH_CHILD") == "1" {
      		Finish(2)
      		return
      	}
      	cmd := exec.Command(os.Args[0], "-test.run=^TestFinish$")
      	cmd.Env = append(os.Environ(), "FINISH_CHILD=1")
      	var exit *exec.ExitError
      	if err := cmd.Run(); !errors.As(err, &exit) || exit.ExitCode() != 3 {
      		t.Fatalf("got %v, want exit status 3", err)
      	}
      }
    files:
      childexit/childexit.go: |
        package childexit

        import "os"

        func Code(failed int) int {
        	if failed > 0 {
        		return 3
        	}
        	return 0
        }

        func Finish(failed int) { os.Exit(Code(failed)) }
  - name: closesdone
    expect: [accepted]
    spec: closesdone/closesdone_test.go
    text: |
      package closesdone

      import (
      	"testing"
      )

      func TestOpensOnLastTick(t *testing.T) {
      	l := Latch{2, make(chan struct{})}
      	l.Tick()
      	select {
      	case <-l.Done:
      		t.Fatal("opened early")
      	default:
      	}
      	l.Tick()
      	select {
      	case <-l.Done:
      	default:
      		t.Fatal("still shut")
      	}
      }
    files:
      closesdone/closesdone.go: |
        package closesdone

        type Latch struct {
        	Left int
        	Done chan struct{}
        }

        func (l *Latch) Tick() {
        	l.Left--
        	if l.Left == 0 {
        		close(l.Done)
        	}
        }
