"""The custom runner: any runner of a known language, described in the config."""
