// Package covergenprobe runs the Go statements that covergen sends, in the package under test.
// It is built in that module, so it keeps to the language of Go 1.12.
package covergenprobe

import (
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"reflect"
)

type answer map[string]interface{}

var (
	// values and constants lead from code to what it names, and back.
	values    = map[string]reflect.Value{}
	constants = map[interface{}]string{}
	subject   struct {
		// Home is the path of the spec's package.
		Home, Module string
		// Runes is whether an int32 is written as a rune. Reflection cannot tell them apart.
		Runes bool
		// Packages has the name of each by its path. It is empty for Home.
		Packages map[string]string
		Taken    map[string]bool
	}
)

// Declare gives statements the use of a function, a constant or an error.
func Declare(code string, value interface{}) {
	tried(func() {
		t := reflect.TypeOf(value)
		isConstant := t.Implements(errorType) || t.PkgPath() != "" && comparison(t) == "equal"
		if values[code] = reflect.ValueOf(value); isConstant && constants[value] == "" {
			constants[value] = code
		}
	})
}

// Serve answers on descriptor 3, since the project's code may print.
func Serve() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.NewFile(3, "answers"))
	confine()
	for {
		var message struct {
			Open          json.RawMessage
			Types, Format string
			Calls         []*call
		}
		if in.Decode(&message) != nil {
			os.Exit(0)
		}
		switch {
		case message.Open != nil:
			out.Encode(answer{"ready": json.Unmarshal(message.Open, &subject) == nil})
			describeAll()
		case message.Types != "":
			out.Encode(answer{"types": descriptions, "values": typesOfValues, "packages": subject.Packages})
		case message.Format != "":
			text, _ := format.Source([]byte(message.Format))
			out.Encode(answer{"text": string(text)})
		default:
			results := []*outcome{}
			for n, each := range message.Calls {
				fmt.Fprintf(os.Stderr, "probing %d\n", n)
				results = append(results, each.steady())
			}
			out.Encode(answer{"results": results})
		}
	}
}
