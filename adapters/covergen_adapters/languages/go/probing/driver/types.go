package covergenprobe

import (
	"fmt"
	"go/token"
	"reflect"
	"regexp"
	"sort"
	"strings"
)

var (
	types         = map[string]reflect.Type{}
	descriptions  = map[string]answer{}
	typesOfValues = map[string]string{}
	errorType     = reflect.TypeOf((*error)(nil)).Elem()
	// The name of a generic type has the full path of each type argument.
	fullName = regexp.MustCompile(`(?:[\w./-]*/)?(\w+)\.\w+[],[]`)
)

// describeAll finds every type that the declared values lead to. See `Type` in types.py.
func describeAll() {
	var codes []string
	for code := range values {
		codes = append(codes, code)
	}
	sort.Strings(codes)
	for _, code := range codes {
		typesOfValues[code] = describe(values[code].Type())
	}
	for called, t := range types {
		if t.Kind() == reflect.Interface && t.NumMethod() > 0 && isOurs(t) {
			implementers := map[string]bool{}
			for other, each := range types {
				if each.Implements(t) {
					implementers[other] = true
				}
			}
			descriptions[called]["implementers"] = implementers
		}
	}
}

func describe(t reflect.Type) string {
	called := name(t)
	if types[called] != nil {
		return called
	}
	types[called] = t
	parts, results, members, size := []string{}, []string{}, []answer{}, 0
	switch t.Kind() {
	case reflect.Map:
		parts = []string{describe(t.Key()), describe(t.Elem())}
	case reflect.Array:
		parts, size = []string{describe(t.Elem())}, t.Len()
	case reflect.Ptr, reflect.Slice:
		parts = []string{describe(t.Elem())}
	case reflect.Func:
		parts, results = signature(t, describe)
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			if f := t.Field(i); visible(f.PkgPath) && f.Name != "_" {
				members = append(members, answer{"name": f.Name, "type": describe(f.Type), "tag": f.Tag})
			}
		}
	case reflect.Interface:
		for i := 0; i < t.NumMethod(); i++ {
			if m := t.Method(i); visible(m.PkgPath) {
				members = append(members, answer{"name": m.Name, "type": describe(m.Type), "tag": ""})
			}
		}
		size = t.NumMethod()
	}
	descriptions[called] = answer{
		"kind": t.Kind().String(), "parts": parts, "results": results, "members": members, "size": size,
		"ours": isOurs(t), "hidden": hasHiddenFields(t), "variadic": t.Kind() == reflect.Func && t.IsVariadic(),
	}
	return called
}

// name has a question mark in it if the spec cannot name the type.
func name(t reflect.Type) string {
	switch path, kind := t.PkgPath(), t.Kind(); {
	case t == reflect.TypeOf(byte(0)):
		return "byte"
	case t == reflect.TypeOf('a') && subject.Runes:
		return "rune"
	case path != "":
		inner := strings.LastIndex("/"+path+"/", "/internal/")
		isInternal := inner == 0 || inner > 0 && !strings.HasPrefix(subject.Home, path[:inner-1])
		if path != subject.Home && (isInternal || !token.IsExported(t.Name())) {
			return "?" + path + "." + t.Name()
		}
		return qualifier(path, strings.Split(t.String(), ".")[0]) + fullName.ReplaceAllStringFunc(t.Name(), func(full string) string {
			dot := strings.LastIndex(full, ".")
			return qualifier(full[:dot], fullName.FindStringSubmatch(full)[1]) + full[dot+1:]
		})
	case kind == reflect.Ptr:
		return "*" + name(t.Elem())
	case kind == reflect.Slice:
		return "[]" + name(t.Elem())
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), name(t.Elem()))
	case kind == reflect.Map:
		return fmt.Sprintf("map[%s]%s", name(t.Key()), name(t.Elem()))
	case kind == reflect.Chan:
		return t.ChanDir().String() + " " + name(t.Elem())
	case kind == reflect.Func:
		in, out := signature(t, name)
		if t.IsVariadic() {
			in[len(in)-1] = "..." + in[len(in)-1][2:]
		}
		return "func(" + strings.Join(in, ", ") + ") (" + strings.Join(out, ", ") + ")"
	}
	return strings.Replace(t.String(), " {}", "{}", -1)
}

func signature(t reflect.Type, each func(reflect.Type) string) (in, out []string) {
	in, out = make([]string, t.NumIn()), make([]string, t.NumOut())
	for i := range in {
		in[i] = each(t.In(i))
	}
	for i := range out {
		out[i] = each(t.Out(i))
	}
	return in, out
}

func qualifier(path, usual string) string {
	if _, known := subject.Packages[path]; !known {
		for subject.Taken[usual] {
			usual += "pkg"
		}
		subject.Packages[path], subject.Taken[usual] = usual, true
	}
	return strings.TrimPrefix(subject.Packages[path]+".", ".")
}

// visible is given the PkgPath of a field or a method, which is empty if that is exported.
func visible(path string) bool { return path == "" || path == subject.Home }

// isOurs is whether a type, or what it points to, is unnamed or the module's own.
func isOurs(t reflect.Type) bool {
	if t.Kind() == reflect.Ptr {
		t = t.Elem()
	}
	return visible(t.PkgPath()) || strings.HasPrefix(t.PkgPath()+"/", subject.Module+"/")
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
