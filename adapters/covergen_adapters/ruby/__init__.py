"""What the Ruby runners share: a driver inside the test process, a fork server, detection."""
