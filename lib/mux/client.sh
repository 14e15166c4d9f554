# Hands a tmux call to the server, which answers far sooner than a new Deno can start. If the server doesn't take the
# call, the program answers it by itself. The lines above this one set:
#
#   cw_server    the server's folder
#   cw_cat       where cat is
#   send         a function that prints its arguments and this process's variables, as a request has them
#   direct       a function that becomes the program
#
# Each slot of the server is three named pipes. lib/server/slot.ts describes what goes through them.

# A caller that can't make a file here, as in a read-only sandbox, must not have commands run for it outside.
claim() {
  set -C
  for cw_slot in "$cw_server/$cw_pid"/*.request; do
    cw_slot=${cw_slot%.request}
    echo $$ >"$cw_slot.claim" && return 0
  done
  return 1
}

# Opening a pipe both ways first keeps the opening that follows from blocking. That end is closed at once, so that reading
# ends when the server dies. Only a plain exec closes it for good: with `command`, bash 3.2 keeps a hidden copy.
request() {
  set +C
  command exec 9<>"$cw_slot.reply" 8<"$cw_slot.reply" && exec 9>&- &&
    command exec 9<>"$cw_slot.bulk" 7<"$cw_slot.bulk" && exec 9>&- &&
    command exec 9<>"$cw_slot.request" 6>"$cw_slot.request" && exec 9>&- &&
    send $$ "$PPID" "$PWD" $# "$@" >&6
}

# Exits with the call's status. Returns only if the server has not started on the call.
reply() {
  cw_started=
  while IFS= read -r cw_line <&8; do
    case $cw_line in
      started) cw_started=1 ;;
      "out "*) printf %b "${cw_line#out }" 2>/dev/null ;;
      "err "*) printf %b "${cw_line#err }" >&2 ;;
      # A reader that stops early ends cat with SIGPIPE, which is no error.
      "bulk out") "$cw_cat" <&7 || [ $? -gt 128 ] || exit 1 ;;
      "bulk err") "$cw_cat" <&7 >&2 ;;
      "exit "*) exit "${cw_line#exit }" ;;
    esac
  done
  [ -n "$cw_started" ] || return 0
  echo "server exited unexpectedly" >&2
  exit 1
}

# SIGCONT shows that the server is there, and undoes a stop.
reach() {
  read -r cw_pid <"$cw_server/pid" && kill -s CONT "$cw_pid" && claim
}

if [ -z "$CLAUDE_WEZ_DIRECT" ] && reach 2>/dev/null 5>&1; then
  # A call may close its own pane, and its reader may stop early.
  trap : HUP PIPE
  # Descriptor 5 shows the server what kind of output this process has, even while `send` has 1 pointing elsewhere.
  { request "$@" 2>/dev/null && reply; } 5>&1 6</dev/null 7</dev/null 8</dev/null 9</dev/null
fi
direct "$@"
