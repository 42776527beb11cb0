package covergenprobe

import (
	"go/token"
	"reflect"
	"strconv"
	"strings"
)

const (
	deepest    = 6
	fewFields  = 3
	largestInt = 1 << 53
)

// shape tells covergen what a parameter takes, and builds a value from what comes back.
type shape struct {
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Parts   []*shape `json:"parts,omitempty"`
	Fields  []string `json:"fields,omitempty"`
	Options []string `json:"options,omitempty"`
	Bounds  []int64  `json:"bounds,omitempty"`
	build   func(given) made
}

// given is an argument. It goes by names, so that another version of the package can build it too.
// Way is its shape's kind and name, and Key the field that it is for.
type given struct {
	Way, Key, Data string
	Parts          []given
}

// made is a value, with code that gives it wherever its type is known.
type made struct {
	value reflect.Value
	code  string
}

type place struct {
	writer
	reflect.Type
	level int
}

var (
	known = map[place]*shape{}
	// absent is a field that is left out. It is never sent.
	absent = &shape{Kind: "null", Name: "absent"}
)

func (s *shape) make(in given) made {
	if in.Way != s.Kind+" "+s.Name {
		panic("made for another type")
	}
	return s.build(in)
}

func (s *shape) add(field string, part *shape) {
	s.Fields, s.Parts = append(s.Fields, field), append(s.Parts, part)
}

// each builds one value for each part.
func (s *shape) each(in given) (values []reflect.Value, codes []string) {
	if len(in.Parts) != len(s.Parts) {
		panic("made for another signature")
	}
	for i, part := range s.Parts {
		each := part.make(in.Parts[i])
		values, codes = append(values, each.value), append(codes, each.code)
	}
	return values, codes
}

// receiver is never nil. A struct that holds its collaborators may be written out, as tests do.
func (w writer) receiver(t reflect.Type) *shape {
	if t.Kind() != reflect.Ptr || t.Elem().Kind() != reflect.Struct && t.Elem().Kind() != reflect.Slice && t.Elem().Kind() != reflect.Map {
		return w.shapeOf(t, 0)
	}
	ways := w.constructors(t, 0)
	if len(ways) == 0 || holdsBehaviour(t.Elem()) {
		ways = append(ways, w.pointer(t, 0))
	}
	return either(ways...)
}

// shapeOf is nil for a type whose values cannot be built.
func (w writer) shapeOf(t reflect.Type, depth int) *shape {
	at := place{w, t, depth}
	if _, done := known[at]; !done && depth <= deepest && tried(func() { w.name(t) }) == nil {
		known[at] = w.newShape(t, depth)
	}
	return known[at]
}

func (w writer) newShape(t reflect.Type, depth int) *shape {
	if build, ok := standard[t.String()]; ok && (t == errorType || !isOurs(t)) {
		return build()
	}
	if constants := constantsOf(t); len(constants) > 1 {
		return either(choice(constants...), w.scalar(t))
	}
	if hasHiddenFields(t) {
		if ways := w.constructors(t, depth); len(ways) > 0 {
			return either(ways...)
		}
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return w.list(t, depth)
	case reflect.Map:
		return w.table(t, depth)
	case reflect.Struct:
		return w.record(t, depth)
	case reflect.Ptr:
		if s := w.pointer(t, depth+1); s != nil {
			return either(s, w.zero(t))
		}
	case reflect.Interface:
		return w.implementations(t, depth)
	case reflect.Func:
		return either(w.callbacks(t), w.fakeFunction(t, depth))
	}
	return w.scalar(t)
}

// filled is a shape whose values are written as plain literals.
func (w writer) filled(s shape, t reflect.Type, fill func(reflect.Value, string)) *shape {
	s.Name = t.String()
	s.build = func(in given) made {
		v := reflect.New(t).Elem()
		fill(v, in.Data)
		return made{v, w.literal(v)}
	}
	return &s
}

func (w writer) zero(t reflect.Type) *shape {
	return w.filled(shape{Kind: "null"}, t, func(reflect.Value, string) {})
}

func (w writer) scalar(t reflect.Type) *shape {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return w.filled(shape{Kind: "bool"}, t, func(v reflect.Value, data string) { v.SetBool(data == "True") })
	case kind == reflect.Float32 || kind == reflect.Float64:
		return w.filled(shape{Kind: "float"}, t, func(v reflect.Value, data string) {
			number, _ := strconv.ParseFloat(data, t.Bits())
			v.SetFloat(number)
		})
	case kind == reflect.String || w.isText(t):
		return w.filled(shape{Kind: "text"}, t, func(v reflect.Value, data string) { v.Set(reflect.ValueOf(data).Convert(t)) })
	case w.isChar(t):
		return w.filled(shape{Kind: "char"}, t, func(v reflect.Value, data string) { v.Set(reflect.ValueOf([]rune(data)[0]).Convert(t)) })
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
	return w.filled(s, t, func(v reflect.Value, data string) {
		number, _ := strconv.ParseInt(data, 10, 64)
		v.Set(reflect.ValueOf(number).Convert(t))
	})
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
	s.build = func(in given) made {
		v, size, items := reflect.New(t).Elem(), len(in.Parts), []string{}
		if t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, size, size))
		}
		for i, part := range in.Parts {
			each := item.make(part)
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
	s := &shape{Kind: "map", Name: t.String(), Parts: []*shape{key, item}}
	s.build = func(in given) made {
		v, items := reflect.MakeMap(t), []string{}
		for i := 0; i < len(in.Parts); i += 2 {
			name, each := key.make(in.Parts[i]), item.make(in.Parts[i+1])
			if v.SetMapIndex(name.value, each.value); v.Len() == len(items) {
				panic("a key twice")
			}
			items = append(items, w.elided(name.code, t.Key())+": "+w.elided(each.code, t.Elem()))
		}
		return made{addressable(v), w.composite(t, items)}
	}
	return s
}

// record offers, of many fields, the first few and those that the function names.
// A library's struct with behaviour in it, such as an http.Client, is never built.
func (w writer) record(t reflect.Type, depth int) *shape {
	s, fake := &shape{Kind: "record", Name: t.String()}, isFake(t)
	for i := 0; i < t.NumField(); i++ {
		field := t.Field(i)
		name, kind := field.Name, field.Type.Kind()
		if fake {
			name = answerField.ReplaceAllString(name, "")
		}
		named, required := subject.Near == nil || subject.Near[strings.ToLower(name)], strings.Contains(string(field.Tag), "required")
		offered := visible(field) && (named || required || field.Anonymous || i < fewFields)
		if fake {
			offered = name != field.Name && (named || t.NumField() <= fewFields)
		}
		if !offered || anyInts.shapeOf(field.Type, depth+1) == nil {
			continue
		}
		part, needed := anyInts.shapeOf(field.Type, depth+1), isBehaviour(field.Type) || depth == 0 && (kind == reflect.Ptr || kind == reflect.Map)
		if field.Type != errorType && (fake || required || named && needed) {
			part = either(part, absent)
		} else if t.NumField() > fewFields || !named && t.NumField() > 1 || needed || field.Type == errorType {
			part = either(absent, part)
		}
		s.add(field.Name, part)
	}
	if !isOurs(t) && holdsBehaviour(t) || len(s.Parts) == 0 && hasHiddenFields(t) && t.PkgPath() != subject.Path {
		return nil
	}
	s.build = func(in given) made {
		v, items := reflect.New(t).Elem(), []string{}
		set := func(field reflect.StructField, each made) {
			if !each.value.IsZero() {
				opened(v, field.Index[0]).Set(each.value)
				items = append(items, field.Name+": "+each.code)
			}
		}
		if field, ok := t.FieldByName("calls"); ok && fake {
			set(field, log())
		}
		for _, part := range in.Parts {
			field, _ := t.FieldByName(part.Key)
			set(field, anyInts.shapeOf(field.Type, depth+1).make(part))
		}
		return made{v, w.composite(t, items)}
	}
	return s
}

func isBehaviour(t reflect.Type) bool {
	return t.Kind() == reflect.Func || t.Kind() == reflect.Interface && t.NumMethod() > 0 && t != errorType
}

func holdsBehaviour(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if isBehaviour(t.Field(i).Type) {
			return true
		}
	}
	return false
}

// pointer gives a variable to what is no composite literal, since only those have an address.
func (w writer) pointer(t reflect.Type, depth int) *shape {
	inner := w.shapeOf(t.Elem(), depth)
	if inner == nil || t.Elem().Kind() == reflect.Interface || t.Elem().Kind() == reflect.Ptr {
		return nil
	}
	outer := *inner
	outer.build = func(in given) made {
		each := inner.make(in)
		if name := lowered(in.Key); !strings.HasSuffix(each.code, "}") {
			if !token.IsIdentifier(name) {
				name = "value"
			}
			each = scene.declare(name, made{each.value, w.typed(each)})
		}
		return made{addressable(each.value).Addr(), "&" + each.code}
	}
	return &outer
}

// wrapped makes something else of each value of a shape.
func wrapped(inner *shape, wrap func(made) made) *shape {
	if inner == nil {
		return nil
	}
	outer := *inner
	outer.build = func(in given) made { return wrap(inner.make(in)) }
	return &outer
}

// either is any of the ways that are not nil.
func either(ways ...*shape) *shape {
	s := &shape{Kind: "either"}
	for _, way := range ways {
		if way != nil {
			s.Parts = append(s.Parts, way)
		}
	}
	if len(s.Parts) < 2 {
		return append(s.Parts, nil)[0]
	}
	s.build = func(in given) made {
		chosen := in.Parts[0]
		for _, part := range s.Parts {
			if chosen.Key = in.Key; chosen.Way == part.Kind+" "+part.Name {
				return part.build(chosen)
			}
		}
		panic("made for another type")
	}
	return s
}

func choice(options ...made) *shape {
	s, byCode := &shape{Kind: "code"}, map[string]made{}
	for _, option := range options {
		s.Options, byCode[option.code] = append(s.Options, option.code), option
	}
	s.build = func(in given) made { return made{addressable(byCode[in.Data].value), in.Data} }
	return s
}

// always is the shape of what is made anew for each call, with nothing to choose.
func always(build func() made) *shape {
	return &shape{Kind: "record", Name: "new", build: func(given) made { return build() }}
}
