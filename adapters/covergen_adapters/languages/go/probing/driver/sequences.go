package covergenprobe

import (
	"reflect"
	"strings"
)

// sequences are the shapes of the calls that change a receiver first, and of one that looks at it
// afterwards. Either may be nil.
func (f *function) sequences() (before, then *shape) {
	var changers, observers []*shape
	owner := f.Name[:strings.Index(f.Name, ".")+1]
	for _, entry := range entries {
		name := strings.TrimPrefix(entry.Name, owner)
		if name == entry.Name || entry.Types == nil || !isExported(name) || !hasHiddenFields(f.stages[0].In(0)) {
			continue
		}
		if way := argumentsOf(entry, 1, 2); entry.Role == "changer" && f.stages[0].In(0).Kind() == reflect.Ptr {
			changers = append(changers, way)
		} else if f.Role == "changer" && entry.Role != f.Role && reflect.TypeOf(entry.Value).NumOut() > 0 {
			observers = append(observers, way)
		}
	}
	if step := either(changers...); step != nil {
		before = &shape{Kind: "list", Parts: []*shape{step}, Bounds: []int64{1, 3}}
	}
	return before, either(observers...)
}

// callMethod makes a call of one of those shapes.
func callMethod(receiver reflect.Value, in given) ([]reflect.Value, string) {
	for in.Way == "either " {
		in = in.Parts[0]
	}
	for _, entry := range entries {
		if in.Way == "record "+entry.Name {
			if method := reflect.TypeOf(entry.Value); method.In(0) != receiver.Type() {
				receiver = receiver.Elem()
			}
			rest := argumentsOf(entry, 1, 2).make(in)
			arguments := append([]reflect.Value{receiver}, rest.value.Interface().([]reflect.Value)...)
			return invoke(reflect.ValueOf(entry.Value), arguments), entry.Name[strings.Index(entry.Name, "."):] + rest.code
		}
	}
	panic("no such method")
}

// state is what the chosen observer gives, or with none, what the watched argument holds.
func (f *function) state(arguments []reflect.Value, in []given, o *outcome) (found []check) {
	observer := in[len(in)-1]
	if observer.Way == "" {
		if _, then := f.sequences(); len(f.results) > 0 || then != nil {
			return nil
		}
		return writerFor("").observed(watched, "state", arguments[f.watched], 0)
	}
	results, code := callMethod(arguments[0], observer)
	o.Then, o.Setup = append(numbered("after", len(results)), code), scene.setup
	for i, result := range results {
		found = append(found, anyInts.observed(o.Then[i], "then "+code[1:strings.Index(code, "(")]+"()", result, 0)...)
	}
	return found
}
