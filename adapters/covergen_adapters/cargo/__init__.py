"""The `cargo test` runner."""
