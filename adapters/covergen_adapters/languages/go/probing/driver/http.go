package covergenprobe

import "net/http"

func init() {
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.DialContext = refuse
	}
}
