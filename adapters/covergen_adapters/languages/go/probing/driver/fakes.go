package covergenprobe

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
)

// CallLog is for the fakes of a probing program. A test gets a copy of the type.
type CallLog = callLog

const fewMethods = 3

var (
	// wanted has the interfaces that have no fake yet. Reflection cannot make one, so it takes a build.
	wanted      = map[string]reflect.Type{}
	capitals    = regexp.MustCompile(`^([A-Z]+?)([A-Z][a-z]|[^A-Z]|$)`)
	answerField = regexp.MustCompile(`(Result\d*|Err)$`)
	logging     = regexp.MustCompile(`[Ll]og(ger|$)|Trace|Metric`)
)

func isFake(t reflect.Type) bool {
	for _, entry := range entries {
		if entry.Role == "fake" && reflect.TypeOf(entry.Value).Elem() == t {
			return true
		}
	}
	return false
}

// fake is a struct whose fields are what its methods return.
func (w writer) fake(t reflect.Type, depth int) *shape {
	name := t.Name()
	if name == "" || strings.Contains(name, "[") {
		return nil
	}
	if home := strings.Split(t.String(), ".")[0]; t.PkgPath() != subject.Path && !strings.HasPrefix(strings.ToLower(name), home) {
		name = strings.NewReplacer("Http", "HTTP", "Io", "IO", "Sql", "SQL").Replace(strings.Title(home)) + name
	}
	for name = "fake" + strings.Title(name); subject.Taken[name]; {
		name += "2"
	}
	for _, entry := range entries {
		if entry.Role == "fake" && entry.Name == name && reflect.TypeOf(entry.Value).Implements(t) {
			return w.pointer(reflect.TypeOf(entry.Value), depth)
		}
	}
	wanted[name] = t
	return w.zero(t)
}

// fakeSources has the code of a fake for each interface that a function of the package needs.
func fakeSources() answer {
	sources := answer{}
	subject.Near, known = nil, map[place]*shape{}
	for _, entry := range entries {
		functionNamed(entry.Name)
	}
	for len(sources) < len(wanted) {
		for name, t := range wanted {
			sources[name] = fakeSource(name, t)
		}
	}
	return sources
}

// fakeSource embeds a large interface, and has only those of its methods that the package names.
func fakeSource(name string, t reflect.Type) string {
	embedded, fields, methods := "", "", ""
	for i := 0; i < t.NumMethod(); i++ {
		method, answers := t.Method(i), []string{}
		unused := t.NumMethod() > fewMethods && !subject.Used[method.Name]
		foreign := method.PkgPath != "" && (method.PkgPath != subject.Path || subject.OnlyExported)
		if unused || foreign || tried(func() { anyInts.name(method.Type) }) != nil {
			embedded = anyInts.name(t) + "\n\n"
			continue
		}
		for n := 0; n < method.Type.NumOut(); n++ {
			result, field := method.Type.Out(n), lowered(method.Name)+"Result"
			if result == t {
				answers = append(answers, "f")
				continue
			} else if result == errorType && n == method.Type.NumOut()-1 {
				field = lowered(method.Name) + "Err"
			} else if n > 0 {
				field += fmt.Sprint(n + 1)
			}
			anyInts.shapeOf(result, deepest) // It may want a fake too.
			fields, answers = fields+field+" "+anyInts.name(result)+"\n", append(answers, "f."+field)
		}
		label := method.Name
		if logging.MatchString(t.Name()) {
			label = ""
		}
		methods += fmt.Sprintf("\nfunc (f *%s) %s%s\n", name, method.Name, recording(method.Type, label, "f.calls", answers))
	}
	if strings.Contains(methods, "f.calls.") {
		fields = "calls *callLog\n" + fields
	}
	return fmt.Sprintf("type %s struct {\n%s%s}\n%s", name, embedded, fields, methods)
}

// logFormat shows the plain arguments of a call. It is empty for one that only reads a value.
func logFormat(t reflect.Type, label string) (format string, plain []int) {
	if label == "" || t.NumIn() == 0 && t.NumOut() > 0 && t.Out(0) != errorType {
		return "", nil
	}
	var verbs []string
	for i := 0; i < t.NumIn(); i++ {
		if in := t.In(i); in.Kind() == reflect.String || anyInts.isText(in) && in.Name() == "" {
			verbs, plain = append(verbs, "%q"), append(plain, i)
		} else if in.Kind() < reflect.Uintptr || comparison(in) == "float" {
			verbs, plain = append(verbs, "%v"), append(plain, i)
		}
	}
	return label + "(" + strings.Join(verbs, ", ") + ")", plain
}

// recording is the signature and body of a function that logs its call and returns the answers.
func recording(t reflect.Type, label, log string, answers []string) string {
	names, body := make([]string, t.NumIn()), ""
	if format, plain := logFormat(t, label); format != "" {
		listed := []string{fmt.Sprintf("%q", format)}
		for n, name := range numbered("arg", len(plain)) {
			names[plain[n]], listed = name, append(listed, name)
		}
		body = fmt.Sprintf("\n%s.Addf(%s)\n", log, strings.Join(listed, ", "))
	}
	if len(answers) > 0 {
		body += "return " + strings.Join(answers, ", ")
	}
	return anyInts.signature(t, names) + " {" + body + "}"
}

// log is the one that all the fakes of a call share, so that it shows their order.
func log() made {
	if scene.log.code == "" {
		calls := &callLog{}
		scene.log = scene.watch("calls", calls, "&callLog{}", func(name string) []check {
			return shown(name+".String()", "calls", calls.String())
		})
	}
	return scene.log
}

// fakeFunction is a literal that logs its calls under the name of its field.
func (w writer) fakeFunction(t reflect.Type, depth int) *shape {
	s := &shape{Kind: "record", Name: "func"}
	for i := 0; i < t.NumOut(); i++ {
		part := w.shapeOf(t.Out(i), depth+1)
		if part == nil {
			return nil
		} else if t.Out(i) == errorType {
			part = either(w.zero(errorType), part)
		}
		s.Parts = append(s.Parts, part)
	}
	s.build = func(in given) made {
		results, answers := s.each(in)
		for i, result := range results {
			results[i] = result.Convert(t.Out(i))
		}
		label, calls := nameOr(in.Key, "callback"), made{}
		format, plain := logFormat(t, label)
		if format != "" {
			calls = log()
		}
		f := reflect.MakeFunc(t, func(arguments []reflect.Value) []reflect.Value {
			var logged []interface{}
			for _, i := range plain {
				logged = append(logged, arguments[i].Interface())
			}
			if format != "" {
				calls.value.Interface().(*callLog).Addf(format, logged...)
			}
			return results
		})
		return made{f, "func" + recording(t, label, calls.code, answers)}
	}
	return s
}

func lowered(name string) string {
	if found := capitals.FindStringSubmatch(name); found != nil {
		return strings.ToLower(found[1]) + name[len(found[1]):]
	}
	return name
}

func nameOr(name, otherwise string) string {
	if name == "" {
		return otherwise
	}
	return name
}
