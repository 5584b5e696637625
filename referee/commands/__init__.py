"""One module for each command. Heavy imports wait until a command runs, so that help is instant."""
