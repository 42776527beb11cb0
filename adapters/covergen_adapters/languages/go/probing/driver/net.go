package covergenprobe

import (
	"context"
	"net"
)

func init() { net.DefaultResolver.PreferGo, net.DefaultResolver.Dial = true, refuse }

// No socket can be opened, but the code may swallow that error, and its test would then dial.
func refuse(context.Context, string, string) (net.Conn, error) {
	lock.Lock()
	defer lock.Unlock()
	current.stopped = true
	return nil, net.ErrClosed
}
