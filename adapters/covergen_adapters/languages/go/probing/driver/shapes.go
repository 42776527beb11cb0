package covergenprobe

import (
	"encoding/hex"
	"reflect"
	"strconv"
	"strings"
)

const (
	deepest    = 4
	fewFields  = 3
	largestInt = 1 << 53
)

// shape tells covergen what a parameter takes, and builds a value from the words that come back.
type shape struct {
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Parts   []*shape `json:"parts,omitempty"`
	Options []string `json:"options,omitempty"`
	Bounds  []int64  `json:"bounds,omitempty"`
	build   func(*words) made
}

// made is a value, with code that gives it wherever its type is known.
type made struct {
	value reflect.Value
	code  string
}

type words struct{ rest []string }

func (w *words) next() (word string) {
	word, w.rest = w.rest[0], w.rest[1:]
	return word
}

func (w *words) number() int64 {
	n, _ := strconv.ParseInt(w.next(), 10, 64)
	return n
}

func argumentShape(t reflect.Type, declared string, isReceiver bool) *shape {
	w := writerFor(declared)
	if isReceiver && t.Kind() == reflect.Ptr && len(w.constructors(t, 0)) == 0 {
		return w.pointer(t, 0)
	}
	return w.shapeOf(t, 0)
}

// shapeOf is nil for a type whose values cannot be built.
func (w writer) shapeOf(t reflect.Type, depth int) *shape {
	if depth > deepest || !nameable(t) {
		return nil
	}
	if s := w.standardShape(t); s != nil {
		return s
	}
	if constants := constantsOf(t); len(constants) > 1 {
		return either(choice(t, constants...), w.scalar(t))
	}
	if ways := w.constructors(t, depth); len(ways) > 0 {
		return either(ways...)
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return w.list(t, depth)
	case reflect.Map:
		return w.table(t, depth)
	case reflect.Struct:
		return w.record(t, depth)
	case reflect.Ptr:
		if s := w.pointer(t, depth); s != nil {
			return either(s, w.zero(t))
		}
	case reflect.Interface:
		return w.implementations(t, depth)
	case reflect.Func:
		return w.callbacks(t)
	}
	return w.scalar(t)
}

// filled is a shape whose values are written as plain literals.
func (w writer) filled(s shape, t reflect.Type, fill func(reflect.Value, *words)) *shape {
	s.Name = t.String()
	s.build = func(in *words) made {
		v := reflect.New(t).Elem()
		fill(v, in)
		return made{v, w.literal(v)}
	}
	return &s
}

func (w writer) zero(t reflect.Type) *shape {
	return w.filled(shape{Kind: "null"}, t, func(reflect.Value, *words) {})
}

func (w writer) scalar(t reflect.Type) *shape {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return w.filled(shape{Kind: "bool"}, t, func(v reflect.Value, in *words) { v.SetBool(in.number() == 1) })
	case kind == reflect.Float32 || kind == reflect.Float64:
		return w.filled(shape{Kind: "float"}, t, func(v reflect.Value, in *words) {
			number, _ := strconv.ParseFloat(in.next(), t.Bits())
			v.SetFloat(number)
		})
	case kind == reflect.String || w.isText(t):
		return w.filled(shape{Kind: "text"}, t, func(v reflect.Value, in *words) {
			text, _ := hex.DecodeString(in.next()[1:])
			v.Set(reflect.ValueOf(string(text)).Convert(t))
		})
	case kind < reflect.Int || kind > reflect.Uint64:
		return nil
	}
	s := shape{Kind: "int", Bounds: []int64{-largestInt, largestInt}}
	if t.Bits() < 64 {
		s.Bounds = []int64{-1 << uint(t.Bits()-1), 1<<uint(t.Bits()-1) - 1}
	}
	if t.Kind() >= reflect.Uint {
		s.Bounds = []int64{0, s.Bounds[1] - s.Bounds[0]}
	}
	if w.isChar(t) {
		s = shape{Kind: "char"}
	}
	return w.filled(s, t, func(v reflect.Value, in *words) { v.Set(reflect.ValueOf(in.number()).Convert(t)) })
}

func (w writer) list(t reflect.Type, depth int) *shape {
	if w.isText(t) {
		return w.scalar(t)
	}
	item := w.shapeOf(t.Elem(), depth+1)
	if item == nil {
		return w.zero(t)
	}
	s := &shape{Kind: "list", Name: t.String(), Parts: []*shape{item}}
	if t.Kind() == reflect.Array {
		s.Bounds = []int64{int64(t.Len()), int64(t.Len())}
	}
	s.build = func(in *words) made {
		v, size, items := reflect.New(t).Elem(), int(in.number()), []string{}
		if t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, size, size))
		}
		for i := 0; i < size; i++ {
			each := item.build(in)
			v.Index(i).Set(each.value)
			items = append(items, w.elided(each.code, t.Elem()))
		}
		return made{v, w.composite(t, items)}
	}
	return s
}

func (w writer) table(t reflect.Type, depth int) *shape {
	key, item := w.shapeOf(t.Key(), depth+1), w.shapeOf(t.Elem(), depth+1)
	if key == nil || item == nil {
		return w.zero(t)
	}
	return w.filled(shape{Kind: "map", Parts: []*shape{key, item}}, t, func(v reflect.Value, in *words) {
		v.Set(reflect.MakeMap(t))
		for size := in.number(); size > 0; size-- {
			v.SetMapIndex(key.build(in).value, item.build(in).value)
		}
	})
}

// record leaves a field at zero where it cannot be built. Of many fields, any may be left out.
func (w writer) record(t reflect.Type, depth int) *shape {
	s, indexes := &shape{Kind: "record", Name: t.String()}, []int{}
	for i := 0; i < t.NumField(); i++ {
		field := t.Field(i)
		if !visible(field) {
			continue
		}
		if part := anyInts.shapeOf(field.Type, depth+1); part != nil {
			if t.NumField() > fewFields && part.Kind != "null" {
				part = either(w.zero(field.Type), part)
			}
			s.Parts, indexes = append(s.Parts, part), append(indexes, i)
		}
	}
	if len(indexes) == 0 && t.NumField() > 0 && t.PkgPath() != subject.Path {
		return nil
	}
	s.build = func(in *words) made {
		v, items := reflect.New(t).Elem(), []string{}
		for n, i := range indexes {
			if each := s.Parts[n].build(in); !each.value.IsZero() {
				opened(v, i).Set(each.value)
				items = append(items, t.Field(i).Name+": "+each.code)
			}
		}
		return made{v, w.composite(t, items)}
	}
	return s
}

func (w writer) pointer(t reflect.Type, depth int) *shape {
	var inner *shape
	switch t.Elem().Kind() {
	case reflect.Struct:
		inner = w.record(t.Elem(), depth+1)
	case reflect.Slice, reflect.Map:
		inner = w.shapeOf(t.Elem(), depth+1)
	}
	return wrapped(inner, func(each made) made {
		if !strings.HasSuffix(each.code, "}") {
			panic("only a composite literal has an address")
		}
		return made{each.value.Addr(), "&" + each.code}
	})
}

// wrapped makes something else of each value of a shape.
func wrapped(inner *shape, wrap func(made) made) *shape {
	if inner == nil {
		return nil
	}
	outer := *inner
	outer.build = func(in *words) made { return wrap(inner.build(in)) }
	return &outer
}

func either(parts ...*shape) *shape {
	if len(parts) == 1 {
		return parts[0]
	}
	return &shape{Kind: "either", Parts: parts, build: func(in *words) made { return parts[in.number()].build(in) }}
}

func choice(t reflect.Type, options ...made) *shape {
	s := &shape{Kind: "code", Name: t.String(), build: func(in *words) made { return options[in.number()] }}
	for _, option := range options {
		s.Options = append(s.Options, option.code)
	}
	return s
}
