package covergenprobe

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

var (
	errorType    = reflect.TypeOf((*error)(nil)).Elem()
	stringerType = reflect.TypeOf((*fmt.Stringer)(nil)).Elem()
)

type function struct {
	Entry
	value      reflect.Value
	parameters []*shape
	results    []reflect.Type
	fails      bool
	// watched is the argument whose state afterwards stands in for a result, or -1.
	watched int
}

// functionNamed is nil for a function whose arguments cannot be built, or that shows nothing.
func functionNamed(name string) *function {
	for _, entry := range subject.Entries {
		if entry.Name == name && entry.Types != nil {
			return newFunction(entry)
		}
	}
	return nil
}

func newFunction(entry Entry) *function {
	f := &function{Entry: entry, value: reflect.ValueOf(entry.Value), watched: -1}
	t := f.value.Type()
	for i := 0; i < t.NumOut(); i++ {
		if f.fails = i == t.NumOut()-1 && t.Out(i) == errorType; !f.fails {
			f.results = append(f.results, t.Out(i))
		}
	}
	for i := 0; i < t.NumIn(); i++ {
		isReceiver := i == 0 && strings.Contains(entry.Name, ".")
		s := argumentShape(t.In(i), entry.Types[i], isReceiver)
		if s == nil {
			return nil
		}
		f.parameters = append(f.parameters, s)
		kind := t.In(i).Kind()
		shared := kind == reflect.Ptr || kind == reflect.Slice || kind == reflect.Map
		if shared && f.watched < 0 && len(f.results) == 0 {
			f.watched = i
		}
	}
	if len(f.results) == 0 && f.watched < 0 && !f.fails {
		return nil
	}
	return f
}

func (f *function) describe() answer {
	t := f.value.Type()
	parameters, results := []answer{}, []answer{}
	for i, s := range f.parameters {
		parameters = append(parameters, answer{"shape": s, "type": writerFor(f.Types[i]).name(t.In(i))})
	}
	for i, r := range f.results {
		results = append(results, column(r, f.Types[t.NumIn()+i]))
	}
	about := answer{"parameters": parameters, "results": results, "fails": f.fails, "imports": imports}
	if f.watched >= 0 {
		about["watched"], about["after"] = f.watched, column(t.In(f.watched), f.Types[f.watched])
	}
	return about
}

func column(t reflect.Type, declared string) answer {
	if comparison(t) == "text" {
		return answer{"type": "string", "comparison": "text"}
	}
	return answer{"type": writerFor(declared).name(t), "comparison": comparison(t)}
}

// comparison says how a test compares a value of this type with what it wants.
func comparison(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "float"
	case kind <= reflect.Uintptr || kind == reflect.String:
		return "equal"
	case t.Implements(stringerType) && (kind == reflect.Interface || hasHiddenFields(t)):
		return "text"
	}
	return "deep"
}

func expected(v reflect.Value, declared string) string {
	if comparison(v.Type()) == "text" {
		v = reflect.ValueOf(v.Interface().(fmt.Stringer).String())
	}
	return writerFor(declared).literal(v)
}

// call panics where an argument cannot be made, or a result cannot be written.
func (f *function) call(in *words, t *trace) (shown answer) {
	arguments, written := []reflect.Value{}, []string{}
	for _, s := range f.parameters {
		argument := s.build(in)
		arguments, written = append(arguments, argument.value), append(written, argument.code)
	}
	shown = answer{"arguments": written, "imports": imports}
	t.arguments = written
	before := f.state(arguments)
	results, problem := attempt(f.value, arguments)
	if problem != nil {
		_, shown["accident"] = problem.(runtime.Error)
		shown["panic"] = fmt.Sprint(problem)
		return shown
	}
	if f.fails && !results[len(f.results)].IsNil() {
		err := results[len(f.results)].Interface().(error)
		shown["error"], shown["sentinel"] = err.Error(), sentinel(err)
		return shown
	}
	wanted := []string{}
	for i := range f.results {
		wanted = append(wanted, expected(results[i], f.Types[len(arguments)+i]))
	}
	after := f.state(arguments)
	shown["results"], shown["after"], shown["changed"] = wanted, after, after != before
	return shown
}

// state is empty where there is none that a test could write.
func (f *function) state(arguments []reflect.Value) (code string) {
	if f.watched < 0 {
		return ""
	}
	defer func() { recover() }()
	return expected(arguments[f.watched], f.Types[f.watched])
}

func attempt(f reflect.Value, arguments []reflect.Value) (results []reflect.Value, problem interface{}) {
	defer func() { problem = recover() }()
	return invoke(f, arguments), nil
}

func invoke(f reflect.Value, arguments []reflect.Value) []reflect.Value {
	if f.Type().IsVariadic() {
		return f.CallSlice(arguments)
	}
	return f.Call(arguments)
}

// sentinel names the package's own variable that holds this very error.
func sentinel(err error) string {
	if reflect.TypeOf(err).Comparable() {
		for _, entry := range subject.Entries {
			if known, ok := entry.Value.(error); ok && known == err {
				return entry.Code
			}
		}
	}
	return ""
}
