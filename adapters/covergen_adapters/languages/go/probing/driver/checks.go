package covergenprobe

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
)

const (
	longestWant = 400
	// watched stands for the variable of the argument whose state is checked.
	watched = "\x02"
	// hidden comes before a field that is not exported.
	hidden = "\x03"
)

var (
	stringerType = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()
	// What fmt prints for a verb that does not suit its argument, or for an address.
	garbled = regexp.MustCompile(`%!\w?\(|\b0x[0-9a-f]{10,}`)
	scene   = &setting{}
)

// check is an expression that a test compares with a literal. Label is empty for a result.
type check struct {
	Got        string `json:"got"`
	Label      string `json:"label"`
	Want       string `json:"want"`
	Type       string `json:"type"`
	Comparison string `json:"comparison"`
}

// setting is what a test declares ahead of the call, and looks at afterwards.
type setting struct {
	setup     []string
	variables map[string]made
	watchers  []func() []check
	log       made
}

// declare gives a value a variable of its own.
func (s *setting) declare(name string, each made) made {
	for stem, n := name, 2; subject.Taken[name] || s.variables[name].code != ""; n++ {
		name = fmt.Sprint(stem, n)
	}
	s.setup, s.variables[name] = append(s.setup, name+" := "+each.code), made{each.value, name}
	return s.variables[name]
}

// watch declares a value that the code writes to. `look` is given its variable after the call.
func (s *setting) watch(name string, value interface{}, code string, look func(string) []check) made {
	variable := s.declare(name, made{reflect.ValueOf(value), code})
	s.watchers = append(s.watchers, func() []check { return look(variable.code) })
	return variable
}

func (s *setting) checks() (found []check) {
	for _, look := range s.watchers {
		found = append(found, look()...)
	}
	return found
}

// shown checks a plain value, unless it is zero.
func shown(got, label string, value interface{}) []check {
	if reflect.ValueOf(value).IsZero() {
		return nil
	}
	return anyInts.observed(got, label, reflect.ValueOf(value), 0)
}

// observed checks a value as a whole, or where it has no literal, those of its parts that have one.
func (w writer) observed(got, label string, v reflect.Value, depth int) (found []check) {
	t, how := v.Type(), comparison(v.Type())
	if how == "text" && (t.Kind() == reflect.Struct || !v.IsNil()) {
		if err, ok := v.Interface().(error); ok {
			return shown(got+".Error()", label, err.Error())
		}
		return w.observed(got+".String()", label, reflect.ValueOf(v.Interface().(fmt.Stringer).String()), depth)
	}
	whole := check{Got: got, Label: label, Comparison: how}
	problem := tried(func() { whole.Want, whole.Type = w.literal(v), w.name(t) })
	if problem == nil && width(whole.Want) <= longestWant && !garbled.MatchString(whole.Want) {
		return []check{whole}
	}
	switch kind := t.Kind(); {
	case problem == nil && kind == reflect.String, depth > 2:
	case kind == reflect.Ptr && !v.IsNil() && t.Elem().Kind() != reflect.Struct:
		return w.observed("(*"+got+")", label, v.Elem(), depth+1)
	case kind == reflect.Slice && v.Len() > 0 && !w.isText(t):
		return append(shown("len("+got+")", label, v.Len()), w.observed(got+"[0]", label, v.Index(0), depth+1)...)
	case reflect.Indirect(v).Kind() == reflect.Struct && isOurs(t):
		v = addressable(reflect.Indirect(v))
		for i := 0; i < v.NumField(); i++ {
			if field := v.Type().Field(i); visible(field) && !v.Field(i).IsZero() {
				found = append(found, anyInts.observed(got+"."+fieldName(field), label, opened(v, i), depth+1)...)
			}
		}
	}
	return found
}

// comparison says how a test compares a value of this type with what it wants.
func comparison(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "float"
	case kind <= reflect.Uintptr || kind == reflect.String:
		return "equal"
	case t == errorType, t.Implements(stringerType) && (kind == reflect.Interface || hasHiddenFields(t)),
		t.Implements(stringerType) && kind == reflect.Slice && !strings.HasPrefix(t.PkgPath(), subject.Module):
		return "text"
	}
	return "deep"
}

// among keeps the checks that the others have too, or else those that they lack.
func among(checks, others []check, shared bool) (kept []check) {
	known := map[check]bool{}
	for _, each := range others {
		known[each] = true
	}
	for _, each := range checks {
		if known[each] == shared {
			kept = append(kept, each)
		}
	}
	return kept
}

func numbered(stem string, count int) (names []string) {
	for n := 1; n <= count; n++ {
		names = append(names, fmt.Sprint(stem, n))
	}
	if count == 1 {
		return []string{stem}
	}
	return names
}
