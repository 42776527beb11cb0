package probed

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/probed/disk"
)

var ErrEmpty = errors.New("empty")

type Level int

const (
	Low Level = iota
	High
)

func (l Level) String() string {
	switch l {
	case Low:
		return "low"
	case High:
		return "high"
	}
	return "unknown"
}

type Point struct{ X, Y int }

func Leftmost(points []Point) (Point, error) {
	if len(points) == 0 {
		return Point{}, ErrEmpty
	}
	best := points[0]
	for _, p := range points {
		if p.X < best.X {
			best = p
		}
	}
	return best, nil
}

func (p *Point) Move(by int) { p.X += by }

type Quota struct{ most int }

func NewQuota(most int) *Quota { return &Quota{most: most} }

func (q *Quota) Check(name string, used int) error {
	if used > q.most {
		return fmt.Errorf("over the quota by %d", used-q.most)
	}
	return nil
}

func Largest[T cmp.Ordered](first T, rest ...T) T {
	for _, each := range rest {
		first = max(first, each)
	}
	return first
}

func Described[T fmt.Stringer](value T) string { return value.String() }

func Count(items []int, keep func(int) bool) (n int) {
	for _, item := range items {
		if keep(item) {
			n++
		}
	}
	return n
}

func Root(x float64) float64 { return math.Sqrt(x) * math.Pi }

func Half(d time.Duration) time.Duration { return d / 2 }

func IsDash(r rune) bool { return r == '-' }

func Initial(word string) string { return strings.ToUpper(word[:1]) }

func Share(total, people int) int {
	if people < 0 {
		panic("people cannot be negative")
	}
	return total / people
}

func Shout(word string) string { return marked(strings.ToUpper(word)) }

func marked(word string) string {
	if word == "" {
		return "?"
	}
	return word + "!"
}

func Steps(n int) (steps int) {
	for n != 0 {
		n -= 2
		steps++
	}
	return steps
}

func Depth(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + Depth(n-1)
}

func AnyColour() string {
	for colour := range map[string]bool{"red": true, "green": true} {
		return colour
	}
	return ""
}

var tickets int

func Ticket() int {
	tickets++
	return tickets
}

func Year(known bool) int {
	if known {
		return 1999
	}
	return time.Now().Year()
}

func Archive(text string) bool { return disk.Save(text) }
