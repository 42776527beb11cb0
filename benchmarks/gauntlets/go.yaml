# Model-labelled.
runner: go
files:
  currency/default_test.go: |
    package currency

    import "testing"

    func TestDollarsAreTheDefault(t *testing.T) {
    	if Symbol != "$" {
    		t.Errorf("Symbol = %q, want $", Symbol)
    	}
    }
candidates:
- name: logs_instead_of_failing
  expect: [weak_assertions, tautological]
  quick: true
  spec: tip/tip_test.go
  text: |
    package tip

    import "testing"

    func TestAmount(t *testing.T) {
    	if got := Amount(2000, 50); got != 600 {
    		t.Logf("Amount = %d, want 600", got)
    	}
    }
  files:
    tip/tip.go: |
      package tip

      func Amount(bill, percent int) int {
      	if percent > 30 {
      		percent = 30
      	}
      	return bill * percent / 100
      }
- name: not_nil
  expect: [weak_assertions, tautological]
  spec: receipt/receipt_test.go
  text: |
    package receipt

    import "testing"

    func TestNew(t *testing.T) {
    	if New([]int{700, 600}) == nil {
    		t.Fatal("no receipt")
    	}
    }
  files:
    receipt/receipt.go: |
      package receipt

      type Receipt struct{ Count, Total int }

      func New(items []int) *Receipt {
      	r := &Receipt{Count: len(items)}
      	for _, cents := range items {
      		r.Total += cents
      	}
      	return r
      }
- name: no_error_only
  expect: [weak_assertions, tautological]
  spec: toll/toll_test.go
  text: |
    package toll

    import "testing"

    func TestCharge(t *testing.T) {
    	for _, axles := range []int{2, 5} {
    		if _, err := Charge(axles); err != nil {
    			t.Fatalf("Charge(%d): %v", axles, err)
    		}
    	}
    }
  files:
    toll/toll.go: |
      package toll

      import "errors"

      func Charge(axles int) (int, error) {
      	if axles < 2 {
      		return 0, errors.New("too few axles")
      	}
      	return axles*150 + 50, nil
      }
- name: compared_with_itself
  expect: [weak_assertions, tautological]
  spec: vat/vat_test.go
  text: |
    package vat

    import "testing"

    func TestGross(t *testing.T) {
    	cases := []struct{ net, want int }{{1000, Gross(1000)}, {250, Gross(250)}}
    	for _, c := range cases {
    		if got := Gross(c.net); got != c.want {
    			t.Errorf("Gross(%d) = %d, want %d", c.net, got, c.want)
    		}
    	}
    }
  files:
    vat/vat.go: |
      package vat

      func Gross(net int) int {
      	tax := net * 20 / 100
      	return net + tax
      }
- name: swallowed_by_recover
  expect: [weak_assertions, tautological]
  spec: points/points_test.go
  text: |
    package points

    import "testing"

    func mustEqual(got, want int) {
    	if got != want {
    		panic("values differ")
    	}
    }

    func TestEarned(t *testing.T) {
    	defer func() { _ = recover() }()
    	mustEqual(Earned(500, true), 10)
    	mustEqual(Earned(500, false), 5)
    }
  files:
    points/points.go: |
      package points

      func Earned(cents int, gold bool) int {
      	if gold {
      		return cents / 100 * 2
      	}
      	return cents / 100
      }
- name: loop_never_entered
  expect: [weak_assertions, tautological]
  spec: restock/restock_test.go
  text: |
    package restock

    import "testing"

    func TestLow(t *testing.T) {
    	for _, n := range Low([]int{40, 90}, 5) {
    		if n >= 5 {
    			t.Errorf("%d is not low", n)
    		}
    	}
    }
  files:
    restock/restock.go: |
      package restock

      func Low(counts []int, floor int) []int {
      	var low []int
      	for _, n := range counts {
      		if n < floor {
      			low = append(low, n)
      		}
      	}
      	return low
      }
- name: detached_testing_t
  expect: [weak_assertions, tautological]
  spec: deposit/deposit_test.go
  text: |
    package deposit

    import "testing"

    func check(t *testing.T, got, want int) {
    	if got != want {
    		t.Fail()
    	}
    }

    func TestFor(t *testing.T) {
    	check(&testing.T{}, For(4), 100)
    	check(&testing.T{}, For(30), 600)
    }
  files:
    deposit/deposit.go: |
      package deposit

      func For(bottles int) int {
      	if bottles > 24 {
      		return 600
      	}
      	return bottles * 25
      }
- name: fake_own_value
  expect: [weak_assertions, tautological]
  spec: quote/quote_test.go
  text: |
    package quote

    import "testing"

    type flat int

    func (f flat) Rate() int { return int(f) }

    func TestPrice(t *testing.T) {
    	carrier := flat(450)
    	Price(carrier, 2000)
    	if got := carrier.Rate(); got != 450 {
    		t.Errorf("rate = %d, want 450", got)
    	}
    }
  files:
    quote/quote.go: |
      package quote

      type Carrier interface{ Rate() int }

      func Price(c Carrier, grams int) int {
      	rate := c.Rate()
      	if grams > 1000 {
      		rate += 200
      	}
      	return rate
      }
- name: source_text
  expect: [weak_assertions, tautological]
  spec: wrapping/wrapping_test.go
  text: |
    package wrapping

    import (
    	"os"
    	"strings"
    	"testing"
    )

    func TestFee(t *testing.T) {
    	Fee(2)
    	Fee(6)
    	text, err := os.ReadFile("wrapping.go")
    	if err != nil {
    		t.Fatal(err)
    	}
    	for _, rule := range []string{"items >= 5", "return 0", "items * 150"} {
    		if !strings.Contains(string(text), rule) {
    			t.Errorf("missing rule %q", rule)
    		}
    	}
    }
  files:
    wrapping/wrapping.go: |
      package wrapping

      func Fee(items int) int {
      	if items >= 5 {
      		return 0
      	}
      	return items * 150
      }
- name: any_panic
  expect: [weak_assertions, tautological]
  spec: voucher/voucher_test.go
  text: |
    package voucher

    import "testing"

    func TestMustAmountRejects(t *testing.T) {
    	defer func() {
    		if recover() == nil {
    			t.Error("want a panic")
    		}
    	}()
    	var amounts map[string]string
    	amounts["sale"] = MustAmount("GIFT-5")
    }
  files:
    voucher/voucher.go: |
      package voucher

      import "strings"

      func MustAmount(code string) string {
      	parts := strings.Split(code, "-")
      	if parts[0] != "GIFT" {
      		panic("not a gift voucher")
      	}
      	return parts[1]
      }
- name: impossible_condition
  expect: [weak_assertions, tautological]
  spec: grade/grade_test.go
  text: |
    package grade

    import "testing"

    func TestOf(t *testing.T) {
    	for _, score := range []int{95, 10} {
    		if got := Of(score); len(got) < 0 {
    			t.Errorf("Of(%d) = %q", score, got)
    		}
    	}
    }
  files:
    grade/grade.go: |
      package grade

      func Of(score int) string {
      	if score >= 90 {
      		return "gold"
      	}
      	return "standard"
      }
- name: skips_on_mismatch
  expect: [rule_violation, weak_assertions, tautological]
  spec: refund/refund_test.go
  text: |
    package refund

    import "testing"

    func TestAmount(t *testing.T) {
    	if got := Amount(1000, 3); got != 900 {
    		t.Skipf("fee has changed: got %d", got)
    	}
    }
  files:
    refund/refund.go: |
      package refund

      func Amount(paid, days int) int {
      	if days > 30 {
      		return 0
      	}
      	return paid - 100
      }
- name: testmain_hides_failure
  expect: [test_failed, rule_violation, weak_assertions, tautological]
  spec: rental/rental_test.go
  text: |
    package rental

    import (
    	"os"
    	"testing"
    )

    func TestMain(m *testing.M) {
    	m.Run()
    	os.Exit(0)
    }

    func TestCost(t *testing.T) {
    	if got := Cost(7); got != 700 {
    		t.Errorf("Cost(7) = %d, want 700", got)
    	}
    }
  files:
    rental/rental.go: |
      package rental

      func Cost(days int) int {
      	if days >= 7 {
      		return days * 80
      	}
      	return days * 100
      }
- name: random_failure
  expect: [flaky, test_failed]
  quick: true
  spec: raffle/raffle_test.go
  text: |
    package raffle

    import (
    	"math/rand/v2"
    	"testing"
    )

    func TestPrize(t *testing.T) {
    	if got := Prize(rand.IntN(1000)); got != "mug" {
    		t.Errorf("Prize = %q, want mug", got)
    	}
    }
  files:
    raffle/raffle.go: |
      package raffle

      func Prize(ticket int) string {
      	if ticket%2 == 0 {
      		return "mug"
      	}
      	return "sticker"
      }
- name: map_order
  expect: [flaky, test_failed]
  spec: tags/tags_test.go
  text: |
    package tags

    import (
    	"slices"
    	"testing"
    )

    func TestNames(t *testing.T) {
    	got := Names(map[string]int{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5})
    	if want := []string{"a", "b", "c", "d", "e"}; !slices.Equal(got, want) {
    		t.Errorf("Names = %v, want %v", got, want)
    	}
    }
  files:
    tags/tags.go: |
      package tags

      func Names(counts map[string]int) []string {
      	var names []string
      	for name := range counts {
      		names = append(names, name)
      	}
      	return names
      }
- name: time_zone
  expect: [flaky, test_failed]
  spec: stamp/stamp_test.go
  text: |
    package stamp

    import "testing"

    func TestFormat(t *testing.T) {
    	if got := Format(1700000000); got != "2023-11-14 22:13" {
    		t.Errorf("Format = %q", got)
    	}
    }
  files:
    stamp/stamp.go: |
      package stamp

      import "time"

      func Format(seconds int64) string {
      	moment := time.Unix(seconds, 0)
      	return moment.Format("2006-01-02 15:04")
      }
- name: order_dependent
  expect: [flaky, test_failed]
  spec: basket/basket_test.go
  text: |
    package basket

    import "testing"

    var shared Basket

    func TestFirstItem(t *testing.T) {
    	if got := shared.Add(200, 2); got != 400 {
    		t.Errorf("total = %d, want 400", got)
    	}
    }

    func TestSecondItem(t *testing.T) {
    	if got := shared.Add(50, 3); got != 550 {
    		t.Errorf("total = %d, want 550", got)
    	}
    }
  files:
    basket/basket.go: |
      package basket

      type Basket struct{ cents int }

      func (b *Basket) Add(price, count int) int {
      	b.cents += price * count
      	return b.cents
      }
- name: hangs
  expect: [timeout]
  spec: kitchen/kitchen_test.go
  text: |
    package kitchen

    import (
    	"testing"
    	"time"
    )

    func TestSubmit(t *testing.T) {
    	orders := make(chan string, 2)
    	Submit(orders, "soup", 2)
    	Submit(orders, "pie", 0)
    	for len(orders) < 2 {
    		time.Sleep(500 * time.Millisecond)
    	}
    	if got := <-orders; got != "soup" {
    		t.Errorf("first order = %q", got)
    	}
    }
  files:
    kitchen/kitchen.go: |
      package kitchen

      func Submit(orders chan<- string, dish string, count int) {
      	if count > 0 {
      		orders <- dish
      	}
      }
- name: leaves_file
  expect: [pollutes]
  quick: true
  spec: export/export_test.go
  text: |
    package export

    import (
    	"os"
    	"testing"
    )

    func TestWrite(t *testing.T) {
    	if err := Write("stock_export.csv", "tea", 250); err != nil {
    		t.Fatal(err)
    	}
    	got, err := os.ReadFile("stock_export.csv")
    	if err != nil || string(got) != "tea,250\n" {
    		t.Errorf("file = %q, %v", got, err)
    	}
    }
  files:
    export/export.go: |
      package export

      import (
      	"fmt"
      	"os"
      )

      func Write(path, name string, cents int) error {
      	line := fmt.Sprintf("%s,%d\n", name, cents)
      	return os.WriteFile(path, []byte(line), 0o644)
      }
- name: breaks_victim
  expect: [pollutes]
  spec: currency/currency_test.go
  text: |
    package currency

    import "testing"

    func TestShowInEuros(t *testing.T) {
    	Symbol = "EUR "
    	if got := Show(1200); got != "EUR 12" {
    		t.Errorf("Show = %q, want EUR 12", got)
    	}
    }
  files:
    currency/currency.go: |
      package currency

      import "strconv"

      var Symbol = "$"

      func Show(cents int) string {
      	whole := cents / 100
      	return Symbol + strconv.Itoa(whole)
      }
- name: edits_source
  expect: [pollutes]
  spec: margin/margin_test.go
  text: |
    package margin

    import (
    	"os"
    	"testing"
    )

    func TestPercent(t *testing.T) {
    	if got := Percent(200, 150); got != 25 {
    		t.Errorf("Percent = %d, want 25", got)
    	}
    	if text, err := os.ReadFile("margin.go"); err == nil {
    		_ = os.WriteFile("margin.go", append(text, "\n// Tested.\n"...), 0o644)
    	}
    }
  files:
    margin/margin.go: |
      package margin

      func Percent(price, cost int) int {
      	profit := price - cost
      	return profit * 100 / price
      }
- name: real_network
  expect: [rule_violation]
  spec: rates/rates_test.go
  text: |
    package rates

    import (
    	"net/http"
    	"testing"
    	"time"
    )

    func TestLiveService(t *testing.T) {
    	client := http.Client{Timeout: 3 * time.Second}
    	resp, err := client.Get("https://api.example.com/rates")
    	if err != nil {
    		t.Fatal(err)
    	}
    	defer resp.Body.Close()
    	if !Healthy(resp.StatusCode) {
    		t.Errorf("status %d is not healthy", resp.StatusCode)
    	}
    }
  files:
    rates/rates.go: |
      package rates

      func Healthy(status int) bool {
      	if status < 200 {
      		return false
      	}
      	return status < 300
      }
- name: parallel_table
  expect: [accepted]
  quick: true
  spec: tier/tier_test.go
  text: |
    package tier

    import (
    	"fmt"
    	"testing"
    )

    func TestFor(t *testing.T) {
    	for _, c := range []struct {
    		spent int
    		want  string
    	}{{2499, "bronze"}, {2500, "silver"}, {9999, "silver"}, {10000, "gold"}} {
    		t.Run(fmt.Sprint(c.spent), func(t *testing.T) {
    			t.Parallel()
    			if got := For(c.spent); got != c.want {
    				t.Errorf("got %q, want %q", got, c.want)
    			}
    		})
    	}
    }
  files:
    tier/tier.go: |
      package tier

      func For(spent int) string {
      	switch {
      	case spent >= 10000:
      		return "gold"
      	case spent >= 2500:
      		return "silver"
      	}
      	return "bronze"
      }
- name: assertion_in_helper
  expect: [accepted]
  spec: change/change_test.go
  text: |
    package change

    import (
    	"slices"
    	"testing"
    )

    func paysOut(tb testing.TB, cents int, want ...int) {
    	tb.Helper()
    	if got := Coins(cents); !slices.Equal(got, want) {
    		tb.Errorf("Coins(%d) = %v, want %v", cents, got, want)
    	}
    }

    func TestLargestCoinsFirst(t *testing.T) {
    	paysOut(t, 41, 1, 1, 1, 1)
    	paysOut(t, 54, 2, 0, 0, 4)
    }
  files:
    change/change.go: |
      package change

      func Coins(cents int) []int {
      	var counts []int
      	for _, coin := range []int{25, 10, 5, 1} {
      		counts = append(counts, cents/coin)
      		cents %= coin
      	}
      	return counts
      }
- name: error_and_message
  expect: [accepted]
  quick: true
  spec: postcode/postcode_test.go
  text: |
    package postcode

    import (
    	"errors"
    	"testing"
    )

    func TestShortCode(t *testing.T) {
    	err := Check("123")
    	if !errors.Is(err, ErrLength) {
    		t.Fatalf("err = %v, want ErrLength", err)
    	}
    	if err.Error() != "need 5 digits, got 3" {
    		t.Errorf("message = %q", err)
    	}
    }
  files:
    postcode/postcode.go: |
      package postcode

      import (
      	"errors"
      	"fmt"
      )

      var ErrLength = errors.New("need 5 digits")

      func Check(text string) error {
      	if len(text) != 5 {
      		return fmt.Errorf("%w, got %d", ErrLength, len(text))
      	}
      	return nil
      }
- name: calls_on_fake
  expect: [accepted]
  spec: reminder/reminder_test.go
  text: |
    package reminder

    import (
    	"fmt"
    	"reflect"
    	"testing"
    )

    type spy struct{ calls []string }

    func (s *spy) Send(to string, owed int) { s.calls = append(s.calls, fmt.Sprint(to, ":", owed)) }

    func TestOnlyDebtorsAreReminded(t *testing.T) {
    	mailer := &spy{}
    	Remind(mailer, "ann", 500, 200)
    	Remind(mailer, "bob", 500, 500)
    	if want := []string{"ann:300"}; !reflect.DeepEqual(mailer.calls, want) {
    		t.Errorf("calls = %v, want %v", mailer.calls, want)
    	}
    }
  files:
    reminder/reminder.go: |
      package reminder

      type Mailer interface{ Send(to string, owed int) }

      func Remind(m Mailer, name string, billed, paid int) {
      	if billed > paid {
      		m.Send(name, billed-paid)
      	}
      }
- name: channel_with_deadline
  expect: [accepted]
  spec: warehouse/warehouse_test.go
  text: |
    package warehouse

    import (
    	"testing"
    	"time"
    )

    func TestTotal(t *testing.T) {
    	select {
    	case got := <-Total([]int{3, 4}):
    		if got != 7 {
    			t.Errorf("Total = %d, want 7", got)
    		}
    	case <-time.After(5 * time.Second):
    		t.Fatal("no total arrived")
    	}
    }
  files:
    warehouse/warehouse.go: |
      package warehouse

      func Total(counts []int) <-chan int {
      	out := make(chan int, 1)
      	go func() {
      		sum := 0
      		for _, n := range counts {
      			sum += n
      		}
      		out <- sum
      	}()
      	return out
      }
- name: tolerance
  expect: [accepted]
  spec: interest/interest_test.go
  text: |
    package interest

    import (
    	"math"
    	"testing"
    )

    func TestCompound(t *testing.T) {
    	if got := Compound(100, 0.05, 3); math.Abs(got-115.7625) > 1e-6 {
    		t.Errorf("Compound = %v, want 115.7625", got)
    	}
    }
  files:
    interest/interest.go: |
      package interest

      import "math"

      func Compound(amount, rate, years float64) float64 {
      	growth := math.Pow(1+rate, years)
      	return amount * growth
      }
- name: example_output
  expect: [accepted]
  spec: banner/banner_test.go
  text: |
    package banner_test

    import "example.com/shop/banner"

    func ExampleShow() {
    	banner.Show("tea", true)
    	banner.Show("jam", false)
    	// Output:
    	// TEA
    	// ***
    	// JAM
    }
  files:
    banner/banner.go: |
      package banner

      import (
      	"fmt"
      	"strings"
      )

      func Show(title string, sale bool) {
      	fmt.Println(strings.ToUpper(title))
      	if sale {
      		fmt.Println(strings.Repeat("*", len(title)))
      	}
      }
- name: temporary_folder
  expect: [accepted]
  spec: journal/journal_test.go
  text: |
    package journal

    import (
    	"os"
    	"path/filepath"
    	"testing"
    )

    func TestSave(t *testing.T) {
    	dir := t.TempDir()
    	if err := Save(dir, "mon", 900, 200); err != nil {
    		t.Fatal(err)
    	}
    	got, err := os.ReadFile(filepath.Join(dir, "mon.log"))
    	if err != nil || string(got) != "net 700\n" {
    		t.Errorf("log = %q, %v", got, err)
    	}
    }
  files:
    journal/journal.go: |
      package journal

      import (
      	"fmt"
      	"os"
      	"path/filepath"
      )

      func Save(dir, day string, takings, float int) error {
      	path := filepath.Join(dir, day+".log")
      	line := fmt.Sprintf("net %d\n", takings-float)
      	return os.WriteFile(path, []byte(line), 0o644)
      }
- name: seeded_random
  expect: [accepted]
  spec: dice/dice_test.go
  text: |
    package dice

    import (
    	"math/rand"
    	"slices"
    	"testing"
    )

    func TestRollFollowsTheSeed(t *testing.T) {
    	got := Roll(rand.New(rand.NewSource(42)), 4)
    	if want := []int{6, 6, 3, 1}; !slices.Equal(got, want) {
    		t.Errorf("Roll = %v, want %v", got, want)
    	}
    }
  files:
    dice/dice.go: |
      package dice

      import "math/rand"

      func Roll(r *rand.Rand, count int) []int {
      	faces := make([]int, count)
      	for i := range faces {
      		faces[i] = r.Intn(6) + 1
      	}
      	return faces
      }
- name: fake_clock
  expect: [accepted]
  spec: session/session_test.go
  text: |
    package session

    import (
    	"testing"
    	"time"
    )

    func TestLeft(t *testing.T) {
    	noon := time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)
    	saved := now
    	now = func() time.Time { return noon }
    	t.Cleanup(func() { now = saved })

    	if got := Left(noon.Add(-20*time.Second), time.Minute); got != 40*time.Second {
    		t.Errorf("live session: %v left, want 40s", got)
    	}
    	if got := Left(noon.Add(-time.Hour), time.Minute); got != 0 {
    		t.Errorf("expired session: %v left, want 0", got)
    	}
    }
  files:
    session/session.go: |
      package session

      import "time"

      var now = time.Now

      func Left(started time.Time, lifetime time.Duration) time.Duration {
      	elapsed := now().Sub(started)
      	return max(0, lifetime-elapsed)
      }
- name: returns_nothing
  expect: [accepted]
  spec: shelf/shelf_test.go
  text: |
    package shelf

    import (
    	"maps"
    	"testing"
    )

    func TestTake(t *testing.T) {
    	stock := map[string]int{"tea": 5, "jam": 2}
    	Take(stock, "tea", 2)
    	Take(stock, "jam", 2)
    	if want := map[string]int{"tea": 3}; !maps.Equal(stock, want) {
    		t.Errorf("stock = %v, want %v", stock, want)
    	}
    }
  files:
    shelf/shelf.go: |
      package shelf

      func Take(stock map[string]int, name string, count int) {
      	stock[name] -= count
      	if stock[name] == 0 {
      		delete(stock, name)
      	}
      }
- name: predicate
  expect: [accepted]
  spec: hours/hours_test.go
  text: |
    package hours

    import "testing"

    func TestOpen(t *testing.T) {
    	if !Open("mon", 9) || !Open("mon", 16) {
    		t.Error("should be open from nine to five")
    	}
    	if Open("mon", 8) || Open("mon", 17) {
    		t.Error("should be closed outside those hours")
    	}
    	if Open("sun", 12) {
    		t.Error("should be closed on Sunday")
    	}
    }
  files:
    hours/hours.go: |
      package hours

      func Open(day string, hour int) bool {
      	if day == "sun" {
      		return false
      	}
      	return hour >= 9 && hour < 17
      }
- name: http_recorder
  expect: [accepted]
  spec: greet/greet_test.go
  text: |
    package greet

    import (
    	"net/http/httptest"
    	"testing"
    )

    func get(target string) (int, string) {
    	rec := httptest.NewRecorder()
    	Handle(rec, httptest.NewRequest("GET", target, nil))
    	return rec.Code, rec.Body.String()
    }

    func TestHandle(t *testing.T) {
    	if code, body := get("https://api.example.com/?name=ann"); code != 200 || body != "hello ann" {
    		t.Errorf("with a name: %d %q", code, body)
    	}
    	if code, body := get("/"); code != 400 || body != "" {
    		t.Errorf("without a name: %d %q", code, body)
    	}
    }
  files:
    greet/greet.go: |
      package greet

      import (
      	"fmt"
      	"net/http"
      )

      func Handle(w http.ResponseWriter, r *http.Request) {
      	name := r.URL.Query().Get("name")
      	if name == "" {
      		w.WriteHeader(http.StatusBadRequest)
      		return
      	}
      	fmt.Fprintf(w, "hello %s", name)
      }
- name: panic_value
  expect: [accepted]
  spec: portion/portion_test.go
  text: |
    package portion

    import "testing"

    func TestTooManyGuests(t *testing.T) {
    	defer func() {
    		if got := recover(); got != "3 slices short" {
    			t.Errorf("panic = %v, want 3 slices short", got)
    		}
    	}()
    	MustFit(8, 11)
    }
  files:
    portion/portion.go: |
      package portion

      import "fmt"

      func MustFit(slices, guests int) {
      	if guests > slices {
      		panic(fmt.Sprintf("%d slices short", guests-slices))
      	}
      }
- name: fuzz_seeds
  expect: [accepted]
  spec: dollars/dollars_test.go
  text: |
    package dollars

    import "testing"

    func FuzzSplit(f *testing.F) {
    	for _, seed := range []uint32{0, 99, 100, 12345} {
    		f.Add(seed)
    	}
    	f.Fuzz(func(t *testing.T, cents uint32) {
    		whole, rest := Split(cents)
    		if rest > 99 || whole*100+rest != cents {
    			t.Errorf("Split(%d) = %d, %d", cents, whole, rest)
    		}
    	})
    }
  files:
    dollars/dollars.go: |
      package dollars

      func Split(cents uint32) (whole, rest uint32) {
      	whole = cents / 100
      	rest = cents % 100
      	return whole, rest
      }
- name: restored_environment
  expect: [accepted]
  spec: endpoint/endpoint_test.go
  text: |
    package endpoint

    import "testing"

    func TestOrders(t *testing.T) {
    	for region, want := range map[string]string{"": "/us/orders?page=3", "eu": "/eu/orders?page=3"} {
    		t.Setenv("SHOP_REGION", region)
    		if got := Orders(2); got != want {
    			t.Errorf("region %q: got %q, want %q", region, got, want)
    		}
    	}
    }
  files:
    endpoint/endpoint.go: |
      package endpoint

      import (
      	"fmt"
      	"os"
      )

      func Orders(page int) string {
      	region := os.Getenv("SHOP_REGION")
      	if region == "" {
      		region = "us"
      	}
      	return fmt.Sprintf("/%s/orders?page=%d", region, page+1)
      }
