"""One function a scenario. The first line of its docstring names it in the support matrix."""
