"""One module a command, named after it, with a typer app called `app`."""
