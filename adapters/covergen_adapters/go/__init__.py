"""The runner for `go test`."""
