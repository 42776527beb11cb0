// Package covergenprobe calls the functions of the package under test with the arguments that
// covergen sends. It is built in that module, so it keeps to the language of Go 1.12.
package covergenprobe

import (
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"reflect"
)

// Entry is a function, a constant, an error or a type, and the code that names it.
type Entry struct {
	// Role is "function", "changer" for a method that assigns to its receiver, "value", "helper",
	// "fake", or "body" for what a request is decoded into.
	Role, Name, Code string
	Value            interface{}
	// Types has each parameter's and result's type as it is written: only that tells a rune.
	Types []string
}

type answer map[string]interface{}

var (
	entries []Entry
	subject struct {
		Path, Module, Symbol string
		OnlyExported         bool
		// Taken has names that no variable may have. Used has the package's words, and Near, in
		// lower case, those of the function and all that it calls.
		Taken, Used, Near map[string]bool
		// Keys has what the function looks for in each part of a request.
		Keys map[string][]string
	}
)

// Declare is called by each file for what it declares.
func Declare(entry Entry) { entries = append(entries, entry) }

// Serve answers on descriptor 3, since the project's code may print.
func Serve() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.NewFile(3, "answers"))
	confine()
	for {
		var message struct {
			Open     json.RawMessage
			Describe string
			Fakes    bool
			Format   string
			Calls    [][]given
		}
		if in.Decode(&message) != nil {
			os.Exit(0)
		}
		switch {
		case message.Open != nil:
			out.Encode(answer{"ready": json.Unmarshal(message.Open, &subject) == nil})
		case message.Describe != "":
			out.Encode(functionNamed(message.Describe).describe())
		case message.Fakes:
			out.Encode(fakeSources())
		case message.Format != "":
			text, _ := format.Source([]byte(message.Format))
			out.Encode(answer{"text": string(text)})
		default:
			f, results := functionNamed(subject.Symbol), []*outcome{}
			for n, call := range message.Calls {
				fmt.Fprintf(os.Stderr, "probing %d\n", n)
				results = append(results, steady(f, call))
			}
			out.Encode(answer{"results": results})
		}
	}
}

// steady repeats a call on later dates, and keeps the checks that hold each time.
func steady(f *function, call []given) *outcome {
	first := traced(f, call, 0)
	for n := 1; n < repeats && first.Kind != "unusable" && first.steps <= mostSteps; n++ {
		again := traced(f, call, n)
		if again.Kind != first.Kind || !reflect.DeepEqual(again.Failure, first.Failure) {
			first.Kind = "unusable"
		}
		first.Checks = among(first.Checks, again.Checks, true)
	}
	if first.Kind == "returned" && len(first.Checks) == 0 && (!f.fails || len(f.results) > 0) {
		first.Kind = "unusable"
	}
	return first
}
