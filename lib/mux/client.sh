# Hands a tmux call to the server, which answers far sooner than a new Deno can start. Whatever a shell can't do is left to
# the program. The lines above this one set:
#
#   cw_server    the server's folder
#   cw_cat       where cat is
#   send         a function that prints its arguments and this process's variables, as a request has them
#   encode       a function that prints its input as lines of base64
#   program      a function that becomes the program
#
# lib/server/slot.ts describes a slot, and what goes through its pipes.

# A caller that can't make a file here, as in a read-only sandbox, must not have commands run for it outside.
claim() {
  TMOUT=0 read -r cw_pid <"$cw_server/pid" && kill -0 "$cw_pid" || return 1
  set -C
  for cw_slot in "$cw_server/$cw_pid"/slots/*; do
    cw_made=
    { cw_made=1 && echo $$; } >"$cw_slot/claim" && return 0
    # On a full disk the file is made but stays empty, and would keep the slot from everyone.
    [ -z "$cw_made" ] || { PATH=/usr/bin:/bin rm -f "$cw_slot/claim"; return 1; }
  done
  return 1
}

# Opening a pipe both ways first keeps the opening that follows from blocking. That end is closed at once, so that reading
# ends when the server dies. Only a plain exec closes it for good: with `command`, bash 3.2 keeps a hidden copy.
request() {
  set +C
  command exec 9<>"$cw_slot/reply" 8<"$cw_slot/reply" && exec 9>&- &&
    command exec 9<>"$cw_slot/bulk" 7<"$cw_slot/bulk" && exec 9>&- &&
    command exec 9<>"$cw_slot/request" 6>"$cw_slot/request" && exec 9>&- &&
    send $$ "$PPID" "$PWD" shell $# "$@" >&6 || return 1
  # The pipe had a reader, so the server is alive, but it may be stopped. In a container its pid is some other process's.
  if [ ! -d /proc/self ] || [ "/proc/$cw_pid/fd/2" -ef "$cw_server/log" ]; then kill -s CONT "$cw_pid"; fi
  return 0
}

send_input() {
  exec 9<>"$cw_slot/request" >"$cw_slot/request" && exec 9>&- && echo || return
  if encode; then printf '\n.\n'; else printf '\n. %s\n' "can't read the input"; fi
}

# Exits with the call's status. Returns only if the server has not started on the call, or wants the program to go on.
reply() {
  cw_started= cw_lost=
  while TMOUT=0 IFS= read -r cw_line <&8; do
    case $cw_line in
      started) cw_started=1 ;;
      # A reader that stops early causes SIGPIPE, which is no error.
      "out "*) printf %b "${cw_line#out }" 2>/dev/null || [ -n "$cw_broken" ] || cw_lost=1 ;;
      "err "*) printf %b "${cw_line#err }" >&2 ;;
      "bulk out") (exec 8<&- && exec "$cw_cat" <&7) || [ $? -gt 128 ] || cw_lost=1; exec 7<&- ;;
      "bulk err") (exec 8<&- && exec "$cw_cat" <&7 >&2); exec 7<&- ;;
      input) (exec 8<&- 2>/dev/null && send_input) ;;
      hangup) trap - HUP ;;
      handover) cw_resume=1 && return ;;
      "exit "*) [ -n "$cw_lost" ] && echo "can't write the output" >&2 && exit 1 || exit "${cw_line#exit }" ;;
    esac
  done
  [ -n "$cw_started" ] || return 0
  echo "server exited unexpectedly" >&2
  exit 1
}

cw_resume= cw_broken=
if [ -z "$CLAUDE_WEZ_DIRECT" ] && claim 2>/dev/null 5>&1; then
  # A call may close its own pane. A signal that was caught would make `read` fail, so this one is ignored.
  trap '' HUP
  trap 'cw_broken=1' PIPE
  # Descriptor 5 shows the server what kind of output this process has, even while `send` has 1 pointing elsewhere.
  { request "$@" 2>/dev/null && reply; } 5>&1 6</dev/null 7</dev/null 8</dev/null 9</dev/null
  trap - HUP
fi
[ -z "$cw_resume" ] || set -- --resume "$cw_slot"
program "$@"
