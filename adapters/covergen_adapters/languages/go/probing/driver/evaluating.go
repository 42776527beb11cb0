package covergenprobe

import (
	"go/ast"
	"reflect"
	"strconv"
)

// scope runs the small part of Go in which covergen writes a case, so that what is probed is the
// very code of the test. It panics at what would not compile. Each holds one variable.
type scope struct {
	source, name string
	held         reflect.Value
	outer        *scope
}

func (s *scope) text(n ast.Node) string { return s.source[n.Pos()-1 : n.End()-1] }

func (s *scope) with(name string, v reflect.Value) *scope {
	return &scope{s.source, name, assigned(v, v.Type()), s}
}

func (s *scope) named(code string) reflect.Value {
	for ; s != nil; s = s.outer {
		if s.name == code {
			return s.held
		}
	}
	return values[code]
}

func (s *scope) run(block ast.Stmt) *scope {
	for _, each := range block.(*ast.BlockStmt).List {
		switch statement := each.(type) {
		case *ast.ExprStmt:
			s.results(statement.X)
		case *ast.AssignStmt:
			for i, v := range s.results(statement.Rhs[0]) {
				s = s.with(s.text(statement.Lhs[i]), v)
			}
		}
	}
	return s
}

func (s *scope) results(e ast.Expr) []reflect.Value {
	called, isCall := e.(*ast.CallExpr)
	if !isCall {
		return []reflect.Value{s.value(e, nil)}
	}
	callee, arguments := called.Fun, []reflect.Value{}
	if inner, ok := callee.(*ast.ParenExpr); ok {
		callee = inner.X
	}
	if t := types[s.text(callee)]; t != nil {
		return []reflect.Value{s.value(called.Args[0], t)}
	}
	f := s.value(callee, nil)
	for i, argument := range called.Args {
		if t, last := f.Type(), f.Type().NumIn()-1; i >= last && t.IsVariadic() && !called.Ellipsis.IsValid() {
			arguments = append(arguments, s.value(argument, t.In(last).Elem()))
		} else {
			arguments = append(arguments, s.value(argument, t.In(i)))
		}
	}
	if called.Ellipsis.IsValid() {
		return f.CallSlice(arguments)
	}
	return f.Call(arguments)
}

// value is of the type that is wanted, or with nil, of its own.
func (s *scope) value(e ast.Expr, want reflect.Type) reflect.Value {
	code := s.text(e)
	if v := s.named(code); v.IsValid() {
		return assigned(v, want)
	} else if code == "nil" && reflect.Zero(want).IsNil() {
		return reflect.Zero(want)
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return assigned(s.results(e)[0], want)
	case *ast.FuncLit:
		return s.function(e, want)
	case *ast.CompositeLit:
		if e.Type != nil {
			return assigned(s.composite(e, types[s.text(e.Type)]), want)
		} else if want.Kind() == reflect.Ptr {
			return s.composite(e, want.Elem()).Addr()
		}
		return s.composite(e, want)
	case *ast.SelectorExpr:
		owner := s.value(e.X, nil)
		if method := owner.MethodByName(e.Sel.Name); method.IsValid() {
			return method
		}
		return opened(reflect.Indirect(owner).FieldByName(e.Sel.Name))
	case *ast.UnaryExpr:
		if code[0] == '&' {
			return assigned(s.value(e.X, nil).Addr(), want)
		}
	}
	v := reflect.ValueOf(basic(code))
	if want == nil {
		return v
	} else if k := want.Kind(); k != reflect.Interface && k != reflect.Float32 && v.Convert(want).Convert(v.Type()).Interface() != v.Interface() {
		panic("does not fit")
	}
	return v.Convert(want)
}

func basic(code string) interface{} {
	if text, err := strconv.Unquote(code); err == nil && code[0] == '\'' {
		return []rune(text)[0]
	} else if err == nil {
		return text
	} else if whole, err := strconv.Atoi(code); err == nil {
		return whole
	} else if number, err := strconv.ParseFloat(code, 64); err == nil {
		return number
	} else if code == "true" || code == "false" {
		return code == "true"
	}
	panic("undefined: " + code)
}

func (s *scope) composite(e *ast.CompositeLit, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	if t.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(t, len(e.Elts), len(e.Elts)))
	} else if t.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(t))
	}
	for i, item := range e.Elts {
		if pair, isPair := item.(*ast.KeyValueExpr); !isPair {
			v.Index(i).Set(s.value(item, t.Elem()))
		} else if t.Kind() == reflect.Struct {
			field := opened(v.FieldByName(s.text(pair.Key)))
			field.Set(s.value(pair.Value, field.Type()))
		} else if v.SetMapIndex(s.value(pair.Key, t.Key()), s.value(pair.Value, t.Elem())); v.Len() == i {
			panic("a key twice")
		}
	}
	return v
}

// function is for a literal that has one name or none for each parameter, and returns last.
func (s *scope) function(e *ast.FuncLit, t reflect.Type) reflect.Value {
	return reflect.MakeFunc(t, func(in []reflect.Value) (out []reflect.Value) {
		inner := s
		for i, parameter := range e.Type.Params.List {
			for _, name := range parameter.Names {
				inner = inner.with(name.Name, in[i])
			}
		}
		inner = inner.run(e.Body)
		for i := 0; i < t.NumOut(); i++ {
			out = append(out, inner.value(e.Body.List[len(e.Body.List)-1].(*ast.ReturnStmt).Results[i], t.Out(i)))
		}
		return out
	})
}

// assigned is a new variable that holds the value, or with no type, the value itself.
func assigned(v reflect.Value, t reflect.Type) reflect.Value {
	if t == nil {
		return v
	}
	variable := reflect.New(t).Elem()
	variable.Set(v)
	return variable
}
