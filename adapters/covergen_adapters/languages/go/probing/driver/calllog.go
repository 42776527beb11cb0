package covergenprobe

import (
	"fmt"
	"strings"
	"sync"
)

// callLog records the calls that fakes receive.
type callLog struct {
	mu    sync.Mutex
	calls []string
}

func (l *callLog) Addf(format string, args ...interface{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(l.calls, fmt.Sprintf(format, args...))
}

func (l *callLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.calls, ", ")
}
