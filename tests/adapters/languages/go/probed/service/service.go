package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

var ErrNoSuchUser = errors.New("no such user")

type User struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Seen time.Time
}

type Store interface {
	Find(ctx context.Context, id int) (*User, error)
	Save(ctx context.Context, user *User) error
}

type Server struct {
	Store  Store
	Notify func(name string)
}

func (s *Server) Rename(ctx context.Context, id int, name string) (*User, error) {
	user, err := s.Store.Find(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("finding: %w", err)
	}
	user.Name, user.Seen = name, time.Now()
	if err := s.Store.Save(ctx, user); err != nil {
		return nil, err
	}
	s.Notify(name)
	return user, nil
}

func (s *Server) Show(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		http.Error(w, "bad id", http.StatusBadRequest)
		return
	}
	user, err := s.Store.Find(r.Context(), id)
	if errors.Is(err, ErrNoSuchUser) {
		http.NotFound(w, r)
		return
	}
	fmt.Fprint(w, user.Name)
}

func Echo(w http.ResponseWriter, r *http.Request) {
	var user User
	if json.NewDecoder(r.Body).Decode(&user) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	fmt.Fprint(w, user.Name)
}

func RequireKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "secret" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func Greet(w io.Writer, name string) { fmt.Fprintf(w, "hello %s", name) }

type Stack struct{ items []int }

func (s *Stack) Push(item int) { s.items = append(s.items, item) }

func (s *Stack) Len() int { return len(s.items) }

func NewStack() *Stack { return &Stack{} }

func (s *Stack) Top() (int, bool) {
	if len(s.items) == 0 {
		return 0, false
	}
	return s.items[len(s.items)-1], true
}
