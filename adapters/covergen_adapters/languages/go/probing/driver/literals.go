package covergenprobe

import (
	"fmt"
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"
)

const deepest, mostItems, widestLine = 12, 100, 72

// opened is a field that can be read and set even if it is not exported.
func opened(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// constant names the typed constant, or the variable that holds this very error.
func constant(v reflect.Value) (code string) {
	if v.Type().Comparable() {
		tried(func() { code = constants[v.Interface()] })
	}
	return code
}

// literal gives the value wherever its type is known. It panics at one that has no literal.
func literal(v reflect.Value, depth int) string {
	t, kind := v.Type(), v.Kind()
	called := name(t)
	if code := constant(v); code != "" {
		return code
	} else if depth > deepest || strings.Contains(called, "?") || strings.HasPrefix(called, "fake") {
		panic("no literal")
	}
	switch value := v.Interface().(type) {
	case time.Duration:
		for _, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
			if value != 0 && value%unit == 0 && kind != reflect.Interface {
				return fmt.Sprintf("%d * %s", int64(value/unit), constants[unit])
			}
		}
	case time.Time:
		if value.Location() == time.UTC && !value.IsZero() {
			return fmt.Sprintf("%#v", value)
		}
	}
	switch {
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case called == "rune" && v.Int() != 0 && utf8.ValidRune(rune(v.Int())):
		return strconv.QuoteRune(rune(v.Int()))
	case kind <= reflect.Uintptr:
		return fmt.Sprintf("%d", v)
	case comparison(t) == "float":
		if size := math.Abs(v.Float()); size >= 1 && size < 1e15 {
			return strconv.FormatFloat(v.Float(), 'f', -1, t.Bits())
		} else if size < math.Inf(1) && (size != 0 || !math.Signbit(v.Float())) {
			return strconv.FormatFloat(v.Float(), 'g', -1, t.Bits())
		}
	case kind == reflect.String && strings.Contains(v.String(), `"`) && strconv.CanBackquote(v.String()):
		return "`" + v.String() + "`"
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind != reflect.Struct && kind != reflect.Array && v.IsNil():
		return "nil"
	case kind == reflect.Slice && comparison(t) == "text", kind == reflect.Chan, kind == reflect.Func:
	case isText(t):
		return called + "(" + literal(v.Convert(reflect.TypeOf("")), depth) + ")"
	case kind == reflect.Interface:
		// A bare constant would get its default type.
		code, inner := literal(v.Elem(), depth+1), name(v.Elem().Type())
		if isBare := comparison(v.Elem().Type()) == "equal" || comparison(v.Elem().Type()) == "float"; code == "nil" {
			return "(" + inner + ")(nil)"
		} else if isBare && inner != "int" && inner != "string" && inner != "bool" {
			return inner + "(" + code + ")"
		}
		return code
	case kind == reflect.Ptr:
		if code := literal(v.Elem(), depth+1); strings.HasPrefix(code, called[1:]+"{") {
			return "&" + code
		}
	case kind == reflect.Struct || v.Len() <= mostItems:
		listed := items(v, depth+1)
		if line := strings.Join(listed, ", "); len(line) <= widestLine && !strings.Contains(line, "\n") {
			return called + "{" + line + "}"
		}
		return called + "{\n" + strings.Join(listed, ",\n") + ",\n}"
	}
	panic("no literal")
}

func items(v reflect.Value, depth int) (found []string) {
	// An item's type is left out, as gofmt -s does.
	item := func(part reflect.Value) string {
		code, called := literal(part, depth), strings.Replace(name(part.Type()), "*", "&", 1)
		if strings.HasPrefix(code, called+"{") {
			return code[len(called):]
		}
		return code
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Map:
		for _, key := range v.MapKeys() {
			found = append(found, item(key)+": "+item(v.MapIndex(key)))
		}
		sort.Strings(found)
	case reflect.Struct:
		for i, v := 0, assigned(v, t); i < t.NumField(); i++ {
			if field := t.Field(i); !v.Field(i).IsZero() && !visible(field.PkgPath) {
				panic("no literal")
			} else if !v.Field(i).IsZero() {
				found = append(found, field.Name+": "+literal(opened(v.Field(i)), depth))
			}
		}
	default:
		for i := 0; i < v.Len(); i++ {
			found = append(found, item(v.Index(i)))
		}
	}
	return found
}

func isText(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && (name(t.Elem()) == "byte" || name(t.Elem()) == "rune")
}
