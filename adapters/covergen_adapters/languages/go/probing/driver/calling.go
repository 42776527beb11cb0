package covergenprobe

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

const mostStages = 3

var errorType = reflect.TypeOf((*error)(nil)).Elem()

// function is an entry, with the calls of the functions or the handler that it returns.
type function struct {
	Entry
	stages     []reflect.Type
	parameters []*shape
	columns    []string
	// template is what follows the name in a call, with a hole for each argument.
	template string
	results  []reflect.Type
	fails    bool
	// watched is the argument whose state afterwards may stand in for a result, or -1.
	watched int
}

// outcome is what one call did, with all that a test needs in order to make it.
type outcome struct {
	Kind      string   `json:"kind"`
	Gist      string   `json:"gist"`
	Marks     []int    `json:"marks"`
	Setup     []string `json:"setup"`
	Arguments []string `json:"arguments"`
	Steps     []string `json:"steps"`
	// Failure has "panic", or "error" and the "sentinel" that holds it.
	Failure map[string]string `json:"failure"`
	// Then has the variables for an observer's results, and last its call.
	Then   []string `json:"then"`
	Checks []check  `json:"checks"`

	steps, repeat             int
	calling, raising, stopped bool
	stop                      func()
	hits                      map[int]bool
}

// functionNamed is nil for a function whose arguments cannot be built.
func functionNamed(name string) (f *function) {
	for _, entry := range entries {
		if entry.Name == name && entry.Types != nil {
			tried(func() { f = newFunction(entry) })
		}
	}
	return f
}

func newFunction(entry Entry) *function {
	f, t := &function{Entry: entry, parameters: []*shape{}, columns: []string{}, watched: -1}, reflect.TypeOf(entry.Value)
	var taken []reflect.Type
	for {
		holes := []string{}
		for i := 0; i < t.NumIn(); i++ {
			w, isReceiver := f.writerAt(i), len(taken) == 0 && strings.Contains(f.Name, ".")
			s := w.shapeOf(t.In(i), 0)
			if isReceiver {
				s = w.receiver(t.In(i))
			} else {
				holes = append(holes, "\x00")
			}
			if s == nil {
				return nil
			}
			f.parameters, f.columns, taken = append(f.parameters, s), append(f.columns, w.name(t.In(i))), append(taken, t.In(i))
		}
		if t.IsVariadic() {
			holes[len(holes)-1] += "..."
		}
		f.stages, f.template = append(f.stages, t), f.template+"("+strings.Join(holes, ", ")+")"
		if t.NumOut() != 1 || len(f.stages) == mostStages {
			break
		} else if t.Out(0).Kind() == reflect.Func {
			t = t.Out(0)
		} else if serve, ok := t.Out(0).MethodByName("ServeHTTP"); ok && t.Out(0).Kind() == reflect.Interface {
			t, f.template = serve.Type, f.template+".ServeHTTP"
		} else {
			break
		}
	}
	for i := 0; i < t.NumOut(); i++ {
		if f.fails = i == t.NumOut()-1 && t.Out(i) == errorType; !f.fails {
			f.results = append(f.results, t.Out(i))
		}
	}
	for i, each := range taken {
		kind := each.Kind()
		shared := kind == reflect.Ptr || kind == reflect.Slice || kind == reflect.Map
		if shared && f.watched < 0 && isOurs(each) && (len(f.results) == 0 || f.Role == "changer") {
			f.watched = i
		}
	}
	return f
}

// writerAt is for a parameter, or counting on from those, a result.
func (f *function) writerAt(index int) writer {
	if f.template != "" && (len(f.stages) > 1 || len(f.results) == 0) {
		return anyInts
	}
	return writerFor(f.Types[index])
}

func (f *function) describe() answer {
	if f == nil {
		return answer{}
	}
	before, then := f.sequences()
	return answer{
		"parameters": f.parameters, "columns": f.columns, "template": f.template, "results": len(f.results),
		"fails": f.fails, "watched": f.watched, "before": before, "then": then, "lacks": len(wanted) > 0,
	}
}

// call panics where an argument cannot be made.
func (f *function) call(in []given, o *outcome) {
	var before []check
	if f.watched >= 0 {
		// On a twin, since to look may be to change.
		before = f.state(f.prepare(in, &outcome{}), in, &outcome{})
	}
	arguments := f.prepare(in, o)
	var results []reflect.Value
	running := runtime.NumGoroutine()
	note(func(*outcome) { o.calling = true })
	problem := tried(func() { results = f.invoke(arguments) })
	alone, meant := settled(running), false
	note(func(*outcome) { o.calling, meant = false, o.raising })
	if _, accident := problem.(runtime.Error); accident || problem != nil && !meant {
		o.Gist = fmt.Sprint("panic: ", problem)
		return
	} else if !alone {
		return
	} else if problem != nil {
		o.Kind, o.Failure = "raised", map[string]string{"panic": fmt.Sprint(problem)}
		return
	}
	if f.fails && !results[len(f.results)].IsNil() {
		err := results[len(f.results)].Interface().(error)
		o.Failure = map[string]string{"error": err.Error(), "sentinel": sentinel(err)}
		o.Kind, o.Checks = "raised", scene.checks()
		return
	}
	for i, name := range numbered("got", len(f.results)) {
		o.Checks = append(o.Checks, f.writerAt(len(arguments)+i).observed(name, "", results[i], 0)...)
	}
	if o.Checks = append(o.Checks, scene.checks()...); f.watched >= 0 {
		after := f.state(arguments, in, o)
		if changed := among(after, before, false); len(changed) > 0 || len(o.Checks) > 0 || f.fails {
			after = changed
		}
		o.Checks = append(o.Checks, after...)
	}
	o.Kind = "returned"
}

// prepare builds the arguments, and takes the receiver through the steps that follow them in `in`.
func (f *function) prepare(in []given, o *outcome) (arguments []reflect.Value) {
	scene = &setting{variables: map[string]made{}}
	if len(in) != len(f.parameters)+2 {
		panic("made for other parameters")
	}
	for i, s := range f.parameters {
		each := s.make(in[i])
		arguments, o.Arguments = append(arguments, each.value), append(o.Arguments, each.code)
	}
	for _, step := range in[len(f.parameters)].Parts {
		_, code := callMethod(arguments[0], step)
		o.Steps = append(o.Steps, code)
	}
	o.Setup = scene.setup
	return arguments
}

func (f *function) invoke(arguments []reflect.Value) []reflect.Value {
	results := []reflect.Value{reflect.ValueOf(f.Value)}
	for _, stage := range f.stages {
		callee := results[0]
		if callee.Kind() != reflect.Func {
			callee = callee.MethodByName("ServeHTTP")
		}
		results, arguments = invoke(callee, arguments[:stage.NumIn()]), arguments[stage.NumIn():]
	}
	return results
}

func invoke(f reflect.Value, arguments []reflect.Value) []reflect.Value {
	if f.Type().IsVariadic() {
		return f.CallSlice(arguments)
	}
	return f.Call(arguments)
}

// sentinel names the variable that holds this very error.
func sentinel(err error) string {
	for _, entry := range entries {
		if known, ok := entry.Value.(error); ok && entry.Role == "value" && reflect.TypeOf(err).Comparable() && known == err {
			return entry.Code
		}
	}
	return ""
}
