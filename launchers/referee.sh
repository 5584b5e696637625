#!/bin/sh
# Opens the referee's first page, through uv. The first start installs what it needs.

# A file manager on Linux gives no terminal, in which an error could be read or Ctrl-C be pressed.
if [ ! -t 0 ] && [ -z "$REFEREE_HAS_TERMINAL" ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    export REFEREE_HAS_TERMINAL=1
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "konsole -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal "$0" "$@"
    done
fi

cd "$(dirname "$0")/.." || exit 1
PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin"
if command -v uv >/dev/null; then
    uv run --no-dev referee "$@" && exit
else
    echo "The referee needs uv. Install it from https://docs.astral.sh/uv/ and start again." >&2
fi
printf "Press Enter to close this window. "
read -r _
exit 1
