package covergenprobe

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"
	_ "time/tzdata" // No file can be opened.
)

const (
	mostSteps   = 200000
	longestCall = 3 * time.Second
	// Each repeat is at another hour, on another day of the week and in another month.
	betweenRepeats = 37*24*time.Hour + 5*time.Hour + 7*time.Minute + 11*time.Second
)

var (
	lock               sync.Mutex
	current            = &outcome{}
	repeats, stepLimit = 2, mostSteps
	blocked            int
)

// confine leaves the process no descriptor for a socket, a file or a child, whoever asks for one.
func confine() {
	if os.Getenv("COVERGEN_DAYS_LATER") != "" {
		// Go starts each walk of a small map at one of eight places, so two runs may well agree.
		repeats, stepLimit = 48, 100*mostSteps
	}
	debug.SetMaxStack(64 << 20)
	os.Stdin, _ = os.Open(os.DevNull)
	time.Now().Zone()
	time.Sleep(1) // The first timer opens the poller.
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{}); err != nil {
		panic(err)
	}
}

// note changes the current call's record, and ends the goroutine if the call has been stopped.
// No recover can undo that.
func note(change func(*outcome)) {
	lock.Lock()
	defer lock.Unlock()
	if change(current); current.stop != nil && (current.stopped || current.steps > stepLimit) {
		current.stopped = true
		current.stop()
		runtime.Goexit()
	}
}

// Hit notes that a statement is about to run.
func Hit(mark int) {
	note(func(o *outcome) {
		if o.steps, o.raising = o.steps+1, false; o.calling && !o.hits[mark] {
			o.hits[mark], o.Marks = true, append(o.Marks, mark)
		}
	})
}

// Forbid ends a call that is about to reach outside the process.
func Forbid() { note(func(o *outcome) { o.stopped = true }) }

// Unordered notes that the result may depend on the order of a map or of goroutines.
func Unordered() { note(func(o *outcome) { o.mayVary = true }) }

// Raise notes that the next panic is on purpose.
func Raise() { note(func(o *outcome) { o.raising = true }) }

// Rescue is deferred in a goroutine, whose panic would end the process.
func Rescue() {
	if recover() != nil {
		Forbid()
	}
}

// Clock stands for package time. Its argument keeps that import in use.
func Clock(*time.Location) (c shifted) {
	note(func(o *outcome) { c, o.mayVary = shifted(o.repeat)*shifted(betweenRepeats), true })
	return c
}

type shifted time.Duration

func (c shifted) Now() time.Time                  { return time.Now().Add(time.Duration(c)) }
func (c shifted) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
func (c shifted) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }

func traced(c *call, repeat int) *outcome {
	done := make(chan bool, 1)
	o := &outcome{Kind: "unusable", Marks: []int{}, hits: map[int]bool{}, repeat: repeat}
	o.stop = func() {
		select {
		case done <- true:
		default:
		}
	}
	lock.Lock()
	current = o
	lock.Unlock()
	go func() {
		defer o.stop()
		tried(func() { c.make(o) })
	}()
	limit := time.NewTimer(longestCall)
	defer limit.Stop()
	late := false
	select {
	case <-done:
	case <-limit.C:
		if late, blocked = true, blocked+1; blocked > 1 {
			os.Exit(3)
		}
	}
	lock.Lock()
	defer lock.Unlock()
	result := *o
	if o.calling = false; late || o.steps > stepLimit {
		result.Kind, result.Gist = "unusable", "hang"
	} else if o.stopped {
		result.Kind, result.Gist = "unusable", ""
	}
	return &result
}

// settled is whether the goroutines beyond so many end soon. A test must leave none behind.
func settled(count int) bool {
	for pause := time.Microsecond; runtime.NumGoroutine() > count && pause < 5*time.Millisecond; pause *= 4 {
		time.Sleep(pause)
	}
	return runtime.NumGoroutine() <= count
}

// tried gives what the action panicked with.
func tried(action func()) (problem interface{}) {
	defer func() { problem = recover() }()
	action()
	return nil
}
