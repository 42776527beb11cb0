package covergenprobe

import (
	"fmt"
	"go/ast"
	"go/parser"
	"reflect"
	"runtime"
)

// call is a function literal of four blocks: the set-up, the call itself, a call that looks at the
// receiver afterwards, and an expression for each of Looks.
type call struct {
	Code  string
	Looks []struct{ Role, Label string }
	// Watches is whether any look has the role "state". The others are "result" and "effect".
	Watches bool
	blocks  []ast.Stmt
}

// outcome is what one call did. Failure has "panic", or "error" and the "sentinel" that holds it.
type outcome struct {
	Kind    string            `json:"kind"`
	Gist    string            `json:"gist"`
	Marks   []int             `json:"marks"`
	Failure map[string]string `json:"failure"`
	Checks  []check           `json:"checks"`

	steps, repeat                      int
	calling, raising, stopped, mayVary bool
	stop                               func()
	hits                               map[int]bool
}

// steady repeats a call on later dates, and keeps the checks that hold each time.
func (c *call) steady() *outcome {
	if parsed, err := parser.ParseExpr(c.Code); err == nil {
		c.blocks = parsed.(*ast.FuncLit).Body.List
	}
	first := traced(c, 0)
	for n := 1; n < repeats && (n < 4 || first.mayVary) && first.Kind != "unusable" && first.steps <= mostSteps; n++ {
		again := traced(c, n)
		if again.Kind != first.Kind || !reflect.DeepEqual(again.Failure, first.Failure) {
			first.Kind = "unusable"
		}
		first.Checks = among(first.Checks, again.Checks, true)
	}
	return first
}

// make panics where an argument cannot be built.
func (c *call) make(o *outcome) {
	s, before := &scope{source: c.Code}, []check{}
	if c.Watches {
		// On a twin, since to look may be to change.
		tried(func() { before = c.look(s.run(c.blocks[0]).run(c.blocks[2]), "state") })
	}
	s = s.run(c.blocks[0])
	running := runtime.NumGoroutine()
	note(func(*outcome) { o.calling = true })
	problem := tried(func() { s = s.run(c.blocks[1]) })
	alone, meant := settled(running), false
	note(func(*outcome) { o.calling, meant = false, o.raising })
	if _, crashed := problem.(runtime.Error); crashed || problem != nil && !meant {
		// One that is made for another version of the package has not crashed this one.
		if len(o.Marks) > 0 {
			o.Gist = fmt.Sprint("panic: ", problem)
		}
	} else if problem != nil && alone {
		o.Kind, o.Failure = "raised", map[string]string{"panic": fmt.Sprint(problem)}
	} else if err := s.named("err"); alone && err.IsValid() && !err.IsNil() {
		o.Failure = map[string]string{"error": err.Interface().(error).Error(), "sentinel": constant(err)}
		o.Kind, o.Checks = "raised", c.look(s, "effect")
	} else if alone {
		s = s.run(c.blocks[2])
		o.Checks = append(c.look(s, "result"), c.look(s, "effect")...)
		after := c.look(s, "state")
		if changed := among(after, before, false); len(changed) > 0 || len(o.Checks) > 0 || err.IsValid() {
			after = changed
		}
		o.Kind, o.Checks = "returned", append(o.Checks, after...)
	}
}

// look leaves out an effect that did not happen.
func (c *call) look(s *scope, role string) (found []check) {
	for n, statement := range c.blocks[3].(*ast.BlockStmt).List {
		if e := statement.(*ast.ExprStmt).X; c.Looks[n].Role == role {
			if v := s.value(e, nil); role != "effect" || !v.IsZero() {
				found = append(found, observed(s.text(e), c.Looks[n].Label, v, 0)...)
			}
		}
	}
	return found
}
