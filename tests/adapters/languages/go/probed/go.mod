module example.com/probed

go 1.21
