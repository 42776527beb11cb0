package covergenprobe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing/iotest"
	"time"
)

const mostWays = 4

var (
	firstDay  = time.Date(2024, time.March, 15, 12, 0, 0, 0, time.UTC)
	durations = []time.Duration{
		time.Second, 0, 90 * time.Second, 250 * time.Millisecond, time.Hour, 36 * time.Hour, -time.Minute,
	}
	plainValues = []interface{}{0, "", 0.0, false, []int{}, []string{}, map[string]int{}}
	// standard builds the types of other modules that parameters often have.
	standard = map[string]func() *shape{}
	boom     = made{reflect.ValueOf(errors.New("boom")), `errors.New("boom")`}
)

func init() {
	var spans, times []made
	for _, d := range durations {
		spans = append(spans, made{reflect.ValueOf(d), durationCode(d)})
	}
	for _, d := range append(durations, 10*24*time.Hour, 400*24*time.Hour) {
		times = append(times, made{reflect.ValueOf(firstDay.Add(d)), timeCode(firstDay.Add(d))})
	}
	times[0], times[1] = times[1], times[0]
	for names, build := range map[string]func() *shape{
		"time.Duration": func() *shape { return choice(spans...) },
		"time.Time":     func() *shape { return choice(times...) },
		"error":         failures,
		"io.Reader":     readers,
		"context.Context": func() *shape {
			return either(choice(made{reflect.ValueOf(context.Background()), "context.Background()"}), always(cancelled))
		},
		"*big.Int":   func() *shape { return converted("big.NewInt", big.NewInt) },
		"*big.Float": func() *shape { return converted("big.NewFloat", big.NewFloat) },

		"io.ReadSeeker io.RuneReader io.ByteReader *strings.Reader": func() *shape { return readers().Parts[0] },
		"io.Writer io.StringWriter *bytes.Buffer":                   func() *shape { return always(buffer) },
	} {
		for _, name := range strings.Fields(names) {
			standard[name] = build
		}
	}
}

func converted(name string, f interface{}) *shape {
	return wrapped(anyInts.scalar(reflect.TypeOf(f).In(0)), func(each made) made {
		return made{reflect.ValueOf(f).Call([]reflect.Value{each.value})[0], name + "(" + each.code + ")"}
	})
}

// failures are any error, those that the function names, and none.
func failures() *shape {
	options, offered := []made{boom}, []string{boom.code}
	for _, entry := range entries {
		if err, ok := entry.Value.(error); ok && entry.Role == "value" {
			options = append(options, made{reflect.ValueOf(err), entry.Code})
			if subject.Near[strings.ToLower(entry.Name)] {
				offered = append(offered, entry.Code)
			}
		}
	}
	s := choice(append(options, made{reflect.Zero(errorType), "nil"})...)
	s.Options = append(offered, "nil")
	return s
}

func reader(text string) made {
	return made{reflect.ValueOf(strings.NewReader(text)), "strings.NewReader(" + quoted(text) + ")"}
}

func readers() *shape {
	broken := made{reflect.ValueOf(iotest.ErrReader(errors.New("boom"))), "iotest.ErrReader(" + boom.code + ")"}
	return either(wrapped(anyInts.scalar(reflect.TypeOf("")), func(text made) made { return reader(text.value.String()) }), choice(broken))
}

func buffer() made {
	out := &bytes.Buffer{}
	return scene.watch("out", out, "&bytes.Buffer{}", func(name string) []check {
		return anyInts.observed(name+".String()", "output", reflect.ValueOf(out.String()), 0)
	})
}

func cancelled() made {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	variable := scene.declare("cancelled", made{reflect.ValueOf(ctx), ""})
	scene.setup[len(scene.setup)-1] = variable.code + ", cancel := context.WithCancel(context.Background())\ncancel()"
	return variable
}

func constantsOf(t reflect.Type) (found []made) {
	for _, entry := range entries {
		if t.PkgPath() != "" && reflect.TypeOf(entry.Value) == t && comparison(t) == "equal" {
			found = append(found, made{reflect.ValueOf(entry.Value), entry.Code})
		}
	}
	return found
}

// constructors give a value of an interface, or of a struct whose hidden fields may have rules.
func (w writer) constructors(t reflect.Type, depth int) (ways []*shape) {
	for _, entry := range entries {
		f, code := reflect.ValueOf(entry.Value), entry.Code
		if entry.Role != "function" || strings.Contains(entry.Name, ".") || len(ways) == mostWays || f.Type().NumOut() != 1 {
			continue
		}
		if out := f.Type().Out(0); out == t && hasHiddenFields(t) || t.Kind() == reflect.Interface && out.Implements(t) {
			if way := argumentsOf(entry, 0, depth+2); way != nil {
				ways = append(ways, wrapped(way, func(each made) made {
					return made{invoke(f, each.value.Interface().([]reflect.Value))[0], code + each.code}
				}))
			}
		}
	}
	return ways
}

// argumentsOf builds a function's arguments, from the one at `first` on, as a slice and in brackets.
func argumentsOf(entry Entry, first, depth int) *shape {
	t, s := reflect.TypeOf(entry.Value), &shape{Kind: "record", Name: entry.Name}
	for i := first; i < t.NumIn(); i++ {
		if first == 0 && t.In(i) == t.Out(0) {
			return nil
		}
		part := writerFor(entry.Types[i]).shapeOf(t.In(i), depth)
		if part == nil {
			return nil
		}
		s.Parts = append(s.Parts, part)
	}
	s.build = func(in given) made {
		arguments, written := s.each(in)
		if last := len(written) - 1; t.IsVariadic() && arguments[last].Len() == 0 {
			arguments[last], written = reflect.Zero(arguments[last].Type()), written[:last]
		} else if t.IsVariadic() {
			written[last] += "..."
		}
		return made{reflect.ValueOf(arguments), listed("(", written, ")")}
	}
	return s
}

// implementations are plain values for an empty interface, and else a fake or what can be constructed.
func (w writer) implementations(t reflect.Type, depth int) *shape {
	var ways []*shape
	if t.NumMethod() > 0 {
		ways = append([]*shape{w.fake(t, depth)}, w.constructors(t, depth)...)
	}
	for i := 0; t.NumMethod() == 0 && i < len(plainValues); i++ {
		ways = append(ways, anyInts.shapeOf(reflect.TypeOf(plainValues[i]), depth))
	}
	if either(ways...) == nil {
		return nil
	}
	for i, way := range ways {
		ways[i] = wrapped(way, func(each made) made { return made{each.value.Convert(t), anyInts.typed(each)} })
	}
	return either(append(ways, w.zero(t))...)
}

// callbacks are one-line functions of whole numbers: a test, an ordering, a sum or a doubling.
func (w writer) callbacks(t reflect.Type) *shape {
	whole := reflect.TypeOf(0)
	if t.NumOut() != 1 || t.NumIn() == 0 || t.NumIn() > 3 || t.IsVariadic() {
		return nil
	}
	for i := 0; i < t.NumIn(); i++ {
		if t.In(i) != whole {
			return nil
		}
	}
	var options []made
	add := func(uses int, body string, compute func(a, b int) interface{}) {
		if uses > t.NumIn() || reflect.TypeOf(compute(0, 0)) != t.Out(0) {
			return
		}
		names := append([]string{"a", "b"}[:uses:uses], "_", "_")[:t.NumIn()]
		f := reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(compute(int(in[0].Int()), int(in[uses-1].Int())))}
		})
		code := fmt.Sprintf("func(%s int) %s { return %s }", strings.Join(names, ", "), t.Out(0), body)
		options = append(options, made{f, code})
	}
	add(1, "a > 0", func(a, _ int) interface{} { return a > 0 })
	add(2, "a < b", func(a, b int) interface{} { return a < b })
	add(1, "a * 2", func(a, _ int) interface{} { return a * 2 })
	add(2, "a - b", func(a, b int) interface{} { return a - b })
	if len(options) == 0 {
		return nil
	}
	return choice(options...)
}
