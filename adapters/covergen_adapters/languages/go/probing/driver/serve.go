// Package covergenprobe calls the functions of the package under test with the arguments that
// covergen sends. It is built in that module, so it keeps to the language of Go 1.12.
package covergenprobe

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	mostSteps   = 200000
	longestCall = 3 * time.Second
)

// Entry is a function, a constant or an error of the package, and the code that names it.
type Entry struct {
	Name, Code string
	Value      interface{}
	// Types has each parameter's and result's type as it is written: only that tells a rune.
	Types []string
}

// Package is what a test of the package can see.
type Package struct {
	Path         string
	OnlyExported bool
	Entries      []Entry
}

type answer map[string]interface{}

type trace struct {
	hits        map[int]bool
	last, steps int
	spoilt      bool
	arguments   []string
}

var (
	subject Package
	lock    sync.Mutex
	current *trace
)

// Hit notes that a statement is about to run, and ends a call that has run too many.
func Hit(mark int) {
	lock.Lock()
	defer lock.Unlock()
	if current == nil {
		return
	}
	current.hits[mark], current.last = true, mark
	if current.steps++; current.steps > mostSteps {
		current.spoilt = true
		runtime.Goexit()
	}
}

// Forbid ends a call that is about to reach outside the process. No recover can undo that.
func Forbid() {
	lock.Lock()
	defer lock.Unlock()
	if current != nil {
		current.spoilt = true
		runtime.Goexit()
	}
}

// Serve answers each line of standard input.
func Serve(p Package) {
	subject = p
	debug.SetMaxStack(64 << 20)
	in, out := bufio.NewScanner(os.Stdin), os.Stdout
	os.Stdin, _ = os.Open(os.DevNull)
	os.Stdout, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	functions := map[string]*function{}
	for in.Scan() {
		fields := strings.Fields(in.Text())
		if functions[fields[0]] == nil {
			functions[fields[0]] = functionNamed(fields[0])
		}
		line, _ := json.Marshal(reply(functions[fields[0]], fields[1], fields[2:]))
		fmt.Fprintf(out, "\n\x1e%s\n", line)
	}
	os.Exit(0)
}

func reply(f *function, request string, arguments []string) answer {
	if f == nil {
		return answer{"hits": []int{}}
	}
	if request == "describe" {
		return f.describe()
	}
	first := traced(f, arguments)
	for repeats, _ := strconv.Atoi(request); repeats > 1; repeats-- {
		if !reflect.DeepEqual(first["shown"], traced(f, arguments)["shown"]) {
			delete(first, "shown")
			break
		}
	}
	return first
}

// traced makes one call. Its answer has no "shown" unless a test could pin what happened.
func traced(f *function, arguments []string) answer {
	made, done := &trace{hits: map[int]bool{}}, make(chan answer)
	follow(made)
	go func() {
		var shown answer
		defer func() {
			recover()
			done <- shown
		}()
		shown = f.call(&words{arguments}, made)
	}()
	limit := time.AfterFunc(longestCall, func() { os.Exit(3) })
	shown := <-done
	limit.Stop()
	follow(nil)
	hits := []int{}
	for mark := range made.hits {
		hits = append(hits, mark)
	}
	sort.Ints(hits)
	result := answer{"hits": hits, "last": made.last, "arguments": made.arguments, "hang": made.steps > mostSteps}
	if shown != nil && !made.spoilt {
		result["shown"] = shown
	}
	return result
}

func follow(t *trace) {
	lock.Lock()
	defer lock.Unlock()
	current = t
}
