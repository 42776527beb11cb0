package covergenprobe

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
)

const longestWant = 400

var (
	stringerType = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()
	// What fmt prints for a verb that does not suit its argument, or for an address.
	garbled = regexp.MustCompile(`%!\w?\(|\b0x[0-9a-f]{10,}`)
)

// check is an expression that a test compares with a literal. Label is empty for a result.
type check struct {
	Got        string `json:"got"`
	Label      string `json:"label"`
	Want       string `json:"want"`
	Type       string `json:"type"`
	Comparison string `json:"comparison"`
}

// observed checks a value as a whole, or where it has no literal, those of its parts that have one.
func observed(got, label string, v reflect.Value, depth int) (found []check) {
	t, how := v.Type(), comparison(v.Type())
	if how == "text" && (t.Kind() == reflect.Struct || !v.IsNil()) {
		if err, ok := v.Interface().(error); ok {
			return observed(got+".Error()", label, reflect.ValueOf(err.Error()), depth)
		}
		return observed(got+".String()", label, reflect.ValueOf(v.Interface().(fmt.Stringer).String()), depth)
	}
	whole := check{Got: got, Label: label, Type: name(t), Comparison: how}
	problem := tried(func() { whole.Want = literal(v, 0) })
	isGarbled := (strings.Contains(whole.Want, "%!") || strings.Contains(whole.Want, "0x")) && garbled.MatchString(whole.Want)
	if problem == nil && len(whole.Want) <= longestWant && !isGarbled && !strings.Contains(whole.Type, "?") {
		return []check{whole}
	}
	switch kind := t.Kind(); {
	case depth > 2:
	case kind == reflect.Ptr && !v.IsNil() && t.Elem().Kind() != reflect.Struct:
		return observed("(*"+got+")", label, v.Elem(), depth+1)
	case kind == reflect.Slice && v.Len() > 0 && !isText(t):
		return append(observed("len("+got+")", label, reflect.ValueOf(v.Len()), 0), observed(got+"[0]", label, v.Index(0), depth+1)...)
	case reflect.Indirect(v).Kind() == reflect.Struct && isOurs(t):
		v = assigned(reflect.Indirect(v), reflect.Indirect(v).Type())
		for i := 0; i < v.NumField(); i++ {
			if field := v.Type().Field(i); visible(field.PkgPath) && !v.Field(i).IsZero() {
				found = append(found, observed(got+"."+field.Name, label, opened(v.Field(i)), depth+1)...)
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
