package covergenprobe

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"time"
)

const mostWays = 4

var (
	firstDay  = time.Date(2024, time.March, 15, 12, 0, 0, 0, time.UTC)
	durations = []time.Duration{
		time.Second, 0, 90 * time.Second, 250 * time.Millisecond, time.Hour, 36 * time.Hour, -time.Minute,
	}
	plainValues = []interface{}{0, "", 0.0, false, []int{}, []string{}, map[string]int{}}
)

// standardShape builds the types of the standard library that parameters often have.
func (w writer) standardShape(t reflect.Type) *shape {
	var options []made
	from := func(plain interface{}, code string, build func(reflect.Value) interface{}) *shape {
		return wrapped(anyInts.scalar(reflect.TypeOf(plain)), func(each made) made {
			return made{reflect.ValueOf(build(each.value)), fmt.Sprintf(code, each.code)}
		})
	}
	switch t.String() {
	case "time.Duration":
		for _, d := range durations {
			options = append(options, made{reflect.ValueOf(d), durationCode(d)})
		}
	case "time.Time":
		for _, d := range append(durations, 10*24*time.Hour, 400*24*time.Hour) {
			options = append(options, made{reflect.ValueOf(firstDay.Add(d)), timeCode(firstDay.Add(d))})
		}
		options[0], options[1] = options[1], options[0]
	case "context.Context":
		options = []made{{reflect.ValueOf(context.Background()), qualified("context", "Background()")}}
	case "error":
		options = []made{{reflect.ValueOf(errors.New("boom")), qualified("errors", `New("boom")`)}, {reflect.Zero(t), "nil"}}
	case "*big.Int":
		return from(int64(0), qualified("math/big", "NewInt(%s)"), func(v reflect.Value) interface{} { return big.NewInt(v.Int()) })
	case "*big.Float":
		return from(0.0, qualified("math/big", "NewFloat(%s)"), func(v reflect.Value) interface{} { return big.NewFloat(v.Float()) })
	case "io.Reader", "io.ReadSeeker", "io.RuneReader", "io.ByteReader", "*strings.Reader":
		return from("", qualified("strings", "NewReader(%s)"), func(v reflect.Value) interface{} { return strings.NewReader(v.String()) })
	default:
		return nil
	}
	return choice(t, options...)
}

func constantsOf(t reflect.Type) (found []made) {
	for _, entry := range subject.Entries {
		if t.PkgPath() != "" && comparison(t) == "equal" && reflect.TypeOf(entry.Value) == t {
			found = append(found, made{reflect.ValueOf(entry.Value), entry.Code})
		}
	}
	return found
}

// constructors are the only way to a struct with hidden fields, whose rules a literal may break.
func (w writer) constructors(t reflect.Type, depth int) (ways []*shape) {
	for _, entry := range subject.Entries {
		f := reflect.TypeOf(entry.Value)
		isFunction := entry.Types != nil && !strings.Contains(entry.Name, ".")
		if isFunction && len(ways) < mostWays && f.NumOut() == 1 && f.Out(0) == t && hasHiddenFields(t) {
			if way := constructor(entry, depth); way != nil {
				ways = append(ways, way)
			}
		}
	}
	return ways
}

func constructor(entry Entry, depth int) *shape {
	f, s := reflect.ValueOf(entry.Value), &shape{Kind: "record", Name: entry.Name}
	for i := 0; i < f.Type().NumIn(); i++ {
		if f.Type().In(i) == f.Type().Out(0) {
			return nil
		}
		part := writerFor(entry.Types[i]).shapeOf(f.Type().In(i), depth+2)
		if part == nil {
			return nil
		}
		s.Parts = append(s.Parts, part)
	}
	s.build = func(in *words) made {
		arguments, written := []reflect.Value{}, []string{}
		for _, part := range s.Parts {
			each := part.build(in)
			arguments, written = append(arguments, each.value), append(written, each.code)
		}
		if last := len(written) - 1; f.Type().IsVariadic() && arguments[last].Len() == 0 {
			arguments[last], written = reflect.Zero(arguments[last].Type()), written[:last]
		} else if f.Type().IsVariadic() {
			written[last] += "..."
		}
		return made{invoke(f, arguments)[0], entry.Code + "(" + strings.Join(written, ", ") + ")"}
	}
	return s
}

// implementations are plain values for an empty interface, and else what the package can construct.
func (w writer) implementations(t reflect.Type, depth int) *shape {
	var ways []*shape
	add := func(way *shape) {
		if way != nil {
			ways = append(ways, wrapped(way, func(each made) made {
				v := reflect.New(t).Elem()
				v.Set(each.value)
				return made{v, anyInts.typed(each)}
			}))
		}
	}
	if t.NumMethod() == 0 {
		for _, plain := range plainValues {
			add(anyInts.shapeOf(reflect.TypeOf(plain), depth))
		}
	}
	for _, entry := range subject.Entries {
		f := reflect.TypeOf(entry.Value)
		isFunction := entry.Types != nil && !strings.Contains(entry.Name, ".")
		if isFunction && t.NumMethod() > 0 && len(ways) < mostWays && f.NumOut() == 1 && f.Out(0).Implements(t) {
			add(constructor(entry, depth))
		}
	}
	if len(ways) == 0 {
		return nil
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
	return choice(t, options...)
}
