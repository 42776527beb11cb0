package covergenprobe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"sort"
	"strings"
)

var requestType = reflect.TypeOf(&http.Request{})

func init() {
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			return net.DefaultResolver.Dial(ctx, network, address)
		}
	}
	standard["http.ResponseWriter"] = func() *shape { return always(recorder) }
	standard["*http.Request"] = request
	standard["*gin.Context"] = func() *shape { return wrapped(framework("ginContext"), watchGin) }
	standard["echo.Context"] = func() *shape { return framework("echoContext") }
}

func recorder() made {
	rec := httptest.NewRecorder()
	rec.Code = 0 // Until something is written.
	return scene.watch("rec", rec, "httptest.NewRecorder()", func(name string) []check {
		var headers []check
		for key, values := range rec.Header() {
			// These two are what net/http sets unasked.
			if key != "X-Content-Type-Options" && len(values) > 0 && values[0] != "text/plain; charset=utf-8" {
				headers = append(headers, shown(fmt.Sprintf("%s.Header().Get(%q)", name, key), key, values[0])...)
			}
		}
		sort.Slice(headers, func(a, b int) bool { return headers[a].Label < headers[b].Label })
		found := append(shown(name+".Code", "status", rec.Code), shown(name+".Body.String()", "body", rec.Body.String())...)
		return append(found, headers...)
	})
}

// watchGin adds what gin keeps in its context until the handlers are done.
func watchGin(c made) made {
	fields := c.value.Elem()
	return scene.watch("c", c.value.Interface(), c.code, func(name string) []check {
		found := shown(name+".Errors.String()", "errors", fmt.Sprint(fields.FieldByName("Errors")))
		writer := fields.FieldByName("Writer").Interface().(interface {
			Status() int
			Written() bool
		})
		if !writer.Written() {
			found = append(shown(name+".Writer.Status()", "status", writer.Status()), found...)
		}
		return found
	})
}

// framework is a context that a helper makes of a recorder, a request and the path's parameters.
func framework(name string) *shape {
	for _, entry := range entries {
		if helper := reflect.ValueOf(entry.Value); entry.Role == "helper" && entry.Name == name {
			s := *request()
			s.build = func(in given) made {
				req, rec, params := plainRequest(in), recorder(), paramsOf(in)
				code := fmt.Sprintf("%s(%s, %s, %s)", name, rec.code, req.code, params.code)
				return made{helper.Call([]reflect.Value{rec.value, req.value, params.value})[0], code}
			}
			return &s
		}
	}
	return nil
}

// request has only the parts and the keys that the function looks for.
func request() *shape {
	s, text := &shape{Kind: "record", Name: "request"}, &shape{Kind: "text"}
	for _, part := range []string{"method", "path"} {
		if options := subject.Keys[part]; len(options) > 0 {
			s.add(part, either(absent, &shape{Kind: "code", Options: options}))
		}
	}
	for _, key := range subject.Keys["param"] {
		s.add("param "+key, either(&shape{Kind: "int"}, text))
	}
	for _, part := range []string{"query", "form", "header"} {
		for _, key := range subject.Keys[part] {
			s.add(part+" "+key, either(absent, text))
		}
	}
	if len(subject.Keys["body"]) > 0 {
		s.add("body", either(bodies(subject.Keys["body"]), absent))
	}
	s.build = func(in given) made {
		req, params := plainRequest(in), paramsOf(in)
		for _, entry := range entries {
			if helper := reflect.ValueOf(entry.Value); entry.Role == "helper" && helper.Type().Out(0) == requestType && params.code != "nil" {
				scene.setup = append(scene.setup, fmt.Sprintf("%s = %s(%[1]s, %[3]s)", req.code, entry.Name, params.code))
				req.value = helper.Call([]reflect.Value{req.value, params.value})[0]
			}
		}
		return req
	}
	return s
}

func plainRequest(in given) made {
	method, path, body := "GET", "/", made{reflect.ValueOf(new(io.Reader)).Elem(), "nil"}
	parts := map[string]url.Values{"query": {}, "form": {}, "header": {}, "param": {}}
	var chosen string
	for _, part := range in.Parts {
		switch kind, key := cut(part.Key); kind {
		case "method":
			chosen = part.Data
		case "path":
			path = part.Data
		case "body":
			if body, method = bodies(nil).make(part), "POST"; strings.Contains(part.Parts[0].Way, "json") {
				parts["header"].Set("Content-Type", "application/json")
			}
		case "header":
			parts[kind].Set(http.CanonicalHeaderKey(key), part.Data)
		default:
			parts[kind].Set(key, part.Data)
		}
	}
	if len(parts["form"]) > 0 {
		body, method = reader(parts["form"].Encode()), "POST"
		parts["header"].Set("Content-Type", "application/x-www-form-urlencoded")
	}
	method, path = nameOr(chosen, method), strings.TrimSuffix(path+"?"+parts["query"].Encode(), "?")
	content, _ := body.value.Interface().(io.Reader)
	req := httptest.NewRequest(method, path, content)
	code := fmt.Sprintf("httptest.NewRequest(http.Method%s, %q, %s)", strings.Title(strings.ToLower(method)), path, body.code)
	variable := scene.declare("req", made{reflect.ValueOf(req), code})
	var lines []string
	for key, values := range parts["header"] {
		req.Header.Set(key, values[0])
		lines = append(lines, fmt.Sprintf("%s.Header.Set(%q, %q)", variable.code, key, values[0]))
	}
	sort.Strings(lines)
	scene.setup = append(scene.setup, lines...)
	return variable
}

func paramsOf(in given) made {
	params := map[string]string{}
	for _, part := range in.Parts {
		if kind, key := cut(part.Key); kind == "param" {
			params[key] = part.Parts[0].Data
		}
	}
	if len(params) == 0 {
		params = nil
	}
	return made{reflect.ValueOf(params), anyInts.literal(reflect.ValueOf(params))}
}

// bodies are JSON for the named types, or with nil for all; then any text, and a failing reader.
func bodies(names []string) *shape {
	var ways []*shape
	for _, entry := range entries {
		if entry.Role == "body" && (names == nil || strings.Contains(strings.Join(names, " ")+" ", entry.Name+" ")) {
			ways = append(ways, jsonOf(reflect.TypeOf(entry.Value).Elem()))
		}
	}
	return either(append(ways, readers().Parts...)...)
}

// jsonOf leaves out the fields that are zero.
func jsonOf(t reflect.Type) *shape {
	inner := anyInts.shapeOf(t, 2)
	if inner == nil {
		return nil
	}
	s := &shape{Kind: "record", Name: "json " + t.String(), Parts: []*shape{inner}}
	s.build = func(in given) made {
		outer := scene
		scene = &setting{variables: map[string]made{}}
		value := inner.make(in.Parts[0]).value
		scene = outer
		text, _ := json.Marshal(value.Interface())
		empty, _ := json.Marshal(reflect.Zero(t).Interface())
		var fields, zeros map[string]json.RawMessage
		if json.Unmarshal(text, &fields) == nil && json.Unmarshal(empty, &zeros) == nil {
			for key, zero := range zeros {
				if string(fields[key]) == string(zero) {
					delete(fields, key)
				}
			}
			text, _ = json.Marshal(fields)
		}
		return reader(string(text))
	}
	return s
}

func cut(key string) (string, string) {
	words := strings.SplitN(key+" ", " ", 2)
	return words[0], strings.TrimSpace(words[1])
}
