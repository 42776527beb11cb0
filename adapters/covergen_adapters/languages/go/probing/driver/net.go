package covergenprobe

import (
	"context"
	"fmt"
	"net"
	"reflect"
)

func init() {
	// No socket can be opened, but the code may swallow that error, and its test would then dial.
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
		lock.Lock()
		defer lock.Unlock()
		current.stopped = true
		return nil, net.ErrClosed
	}
	standard["net.IP"] = func() *shape {
		var options []made
		for _, address := range []string{"192.0.2.1", "2001:db8::1", "10.0.0.1", "127.0.0.1"} {
			options = append(options, made{reflect.ValueOf(net.ParseIP(address)), fmt.Sprintf("net.ParseIP(%q)", address)})
		}
		return choice(options...)
	}
}
