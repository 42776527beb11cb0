package covergenprobe

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

const (
	longestLiteral = 1000
	widestLine     = 72
)

var (
	// Code names a package by its path between two of \x01, and then its name. covergen adds the import.
	marker = regexp.MustCompile("\x01[^\x01]*\x01")
	// The name of a generic type has the full path of each type argument.
	fullName = regexp.MustCompile(`([\w./-]*/)?(\w+)\.(\w+[],[])`)
)

// writer writes types and values as Go. It panics at a value that has no literal.
type writer struct {
	runes, bytes bool
	depth        int
}

var anyInts = writer{}

func writerFor(declared string) writer {
	return writer{runes: strings.Contains(declared, "rune"), bytes: declared == "byte"}
}

func (w writer) isChar(t reflect.Type) bool {
	return w.runes && t == reflect.TypeOf('a') || w.bytes && t == reflect.TypeOf(byte(0))
}

func (w writer) isText(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && (t.Elem() == reflect.TypeOf(byte(0)) || w.isChar(t.Elem()))
}

func width(code string) int { return len(marker.ReplaceAllString(code, "")) }

func isExported(name string) bool { return unicode.IsUpper([]rune(name)[0]) }

// isOurs is whether a type, or what it points to, is unnamed or the module's own.
func isOurs(t reflect.Type) bool {
	if t.Kind() == reflect.Ptr {
		t = t.Elem()
	}
	return t.PkgPath() == "" || strings.HasPrefix(t.PkgPath()+"/", subject.Module+"/")
}

func nameable(t reflect.Type) bool {
	if t.PkgPath() == "" || t.PkgPath() == subject.Path && !subject.OnlyExported {
		return true
	}
	inner := strings.LastIndex("/"+t.PkgPath()+"/", "/internal/")
	return isExported(t.Name()) && (inner < 0 || inner > 0 && strings.HasPrefix(subject.Path+"/", t.PkgPath()[:inner]))
}

func fieldName(field reflect.StructField) string {
	if field.PkgPath != "" {
		return hidden + field.Name
	}
	return field.Name
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// quoted spares JSON its backslashes.
func quoted(text string) string {
	if strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func visible(field reflect.StructField) bool {
	return field.PkgPath == "" || field.PkgPath == subject.Path && !subject.OnlyExported && field.Name != "_"
}

func hasHiddenFields(t reflect.Type) bool {
	if t.Kind() == reflect.Ptr {
		t = t.Elem()
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if t.Field(i).PkgPath != "" {
			return true
		}
	}
	return false
}

// opened is a field that can be read and set even if it is not exported.
func opened(v reflect.Value, index int) reflect.Value {
	field := v.Field(index)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

func (w writer) name(t reflect.Type) string {
	switch {
	case t == reflect.TypeOf(byte(0)):
		return "byte"
	case w.isChar(t):
		return "rune"
	case isFake(t):
		return t.Name()
	case !nameable(t):
		panic("no name")
	case t.PkgPath() != "":
		name := fullName.ReplaceAllString(t.Name(), "\x01$1$2\x01$2.$3")
		return "\x01" + t.PkgPath() + "\x01" + strings.Split(t.String(), ".")[0] + "." + name
	}
	switch t.Kind() {
	case reflect.Ptr:
		return "*" + w.name(t.Elem())
	case reflect.Slice:
		return "[]" + w.name(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.name(t.Elem()))
	case reflect.Map:
		return fmt.Sprintf("map[%s]%s", w.name(t.Key()), w.name(t.Elem()))
	case reflect.Chan:
		return t.ChanDir().String() + " " + w.name(t.Elem())
	case reflect.Func:
		return "func" + w.signature(t, make([]string, t.NumIn()))
	}
	return strings.Replace(t.String(), " {}", "{}", -1)
}

// signature leaves the parameters unnamed if all the names are empty.
func (w writer) signature(t reflect.Type, names []string) string {
	var in, out []string
	for i, name := range names {
		kind := w.name(t.In(i))
		if t.IsVariadic() && i == t.NumIn()-1 {
			kind = "..." + kind[2:]
		}
		if strings.Join(names, "") != "" {
			kind = nameOr(name, "_") + " " + kind
		}
		in = append(in, kind)
	}
	for i := 0; i < t.NumOut(); i++ {
		out = append(out, w.name(t.Out(i)))
	}
	return "(" + strings.Join(in, ", ") + ") (" + strings.Join(out, ", ") + ")"
}

func (w writer) composite(t reflect.Type, items []string) string {
	code := w.name(t) + listed("{", items, "}")
	if width(code) > longestLiteral {
		panic("too long to read")
	}
	return code
}

// listed gives each item a line, unless they fit on one.
func listed(opening string, items []string, closing string) string {
	if line := strings.Join(items, ", "); width(line) <= widestLine && !strings.Contains(line, "\n") {
		return opening + line + closing
	}
	return opening + "\n" + strings.Join(items, ",\n") + ",\n" + closing
}

// elided leaves out an item's type, as gofmt -s does.
func (w writer) elided(code string, t reflect.Type) string {
	name := strings.Replace(w.name(t), "*", "&", 1)
	if strings.HasPrefix(code, name+"{") {
		return code[len(name):]
	}
	return code
}

// typed is code for a value in an interface, where a bare constant would get its default type.
func (w writer) typed(each made) string {
	t := each.value.Type()
	name, how := w.name(t), comparison(t)
	if name == "int" || name == "string" || name == "bool" || how != "equal" && how != "float" && each.code != "nil" {
		return each.code
	}
	if t.Kind() == reflect.Ptr {
		name = "(" + name + ")"
	}
	return name + "(" + each.code + ")"
}

func (w writer) literal(v reflect.Value) string {
	t := v.Type()
	if w.depth++; w.depth > 2*deepest || !nameable(t) || t.Kind() == reflect.Func && !v.IsNil() {
		panic("no literal")
	}
	for _, constant := range constantsOf(t) {
		if constant.value.Interface() == v.Interface() {
			return constant.code
		}
	}
	switch value := v.Interface().(type) {
	case time.Duration:
		return durationCode(value)
	case time.Time:
		return timeCode(value)
	case error:
		if code := sentinel(value); code != "" {
			return code
		}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case w.isChar(t):
		code := v.Convert(reflect.TypeOf('a')).Interface().(rune)
		if utf8.ValidRune(code) && code != 0 {
			return strconv.QuoteRune(code)
		}
		return fmt.Sprint(code)
	case kind <= reflect.Int64:
		return strconv.FormatInt(v.Int(), 10)
	case kind <= reflect.Uint64:
		return strconv.FormatUint(v.Uint(), 10)
	case kind == reflect.Float32 || kind == reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) || v.Float() == 0 && math.Signbit(v.Float()) {
			panic("no literal")
		}
		if size := math.Abs(v.Float()); size >= 1 && size < 1e15 {
			return strconv.FormatFloat(v.Float(), 'f', -1, t.Bits())
		}
		return strconv.FormatFloat(v.Float(), 'g', -1, t.Bits())
	case kind == reflect.String:
		return quoted(v.String())
	case kind != reflect.Struct && kind != reflect.Array && v.IsNil():
		return "nil"
	case kind == reflect.Slice && comparison(t) == "text", kind == reflect.Chan, isFake(t):
		panic("no literal")
	case w.isText(t):
		return w.name(t) + "(" + quoted(v.Convert(reflect.TypeOf("")).String()) + ")"
	case kind == reflect.Interface:
		return w.typed(made{v.Elem(), w.literal(v.Elem())})
	case kind == reflect.Ptr:
		if code := w.literal(v.Elem()); strings.HasSuffix(code, "}") && t.Elem().Kind() != reflect.Interface && code[0] != '&' {
			return "&" + code
		}
		panic("only a composite literal has an address")
	}
	return w.composite(t, w.items(v))
}

func (w writer) items(v reflect.Value) (items []string) {
	t := v.Type()
	item := func(part reflect.Value) string { return w.elided(w.literal(part), part.Type()) }
	if t.Kind() != reflect.Struct && v.Len() > longestLiteral {
		panic("too long to read")
	}
	switch t.Kind() {
	case reflect.Map:
		for _, key := range v.MapKeys() {
			items = append(items, item(key)+": "+item(v.MapIndex(key)))
		}
		sort.Strings(items)
	case reflect.Struct:
		copied := addressable(v)
		for i := 0; i < t.NumField(); i++ {
			if v.Field(i).IsZero() {
				continue
			}
			if !visible(t.Field(i)) {
				panic("no literal")
			}
			items = append(items, fieldName(t.Field(i))+": "+w.literal(opened(copied, i)))
		}
	default:
		for i := 0; i < v.Len(); i++ {
			items = append(items, item(v.Index(i)))
		}
	}
	return items
}

func durationCode(d time.Duration) string {
	names := []string{"Hour", "Minute", "Second", "Millisecond"}
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
		if d == unit {
			return "time." + names[i]
		}
		if d != 0 && d%unit == 0 {
			return fmt.Sprintf("%d * time.%s", int64(d/unit), names[i])
		}
	}
	return fmt.Sprint(int64(d))
}

func timeCode(t time.Time) string {
	if t.IsZero() {
		return "time.Time{}"
	}
	if t.Location() != time.UTC {
		panic("no literal")
	}
	return fmt.Sprintf("time.Date(%d, time.%s, %d, %d, %d, %d, %d, time.UTC)",
		t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond())
}
