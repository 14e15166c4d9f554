# The first process of each pane that claude-wez opens. WezTerm can't respawn a pane or report an exit status, so the
# pane's program runs under this script, which can.
#
#   keeper BASE PHASE SHIM SHELL [SHELL-FLAG...]
#
# BASE.job is the next program, as a script that removes itself. Each line of BASE.pids is "KEEPER WEZTERM_PANE PID
# WHAT", where PID is the program ("run") or a sleep ("idle") whose death wakes the keeper.
#
# No loop holds a job, since a shell breaks out of them when a job stops or is interrupted. The script execs itself.
base=$1 phase=$2 shim=$3
shift 3

# A handler, never '': an ignored signal would stay ignored in the program.
trap 'interrupted=1' INT
trap : QUIT TSTP

idle() {
  sleep "$1" &
  echo "$$ $WEZTERM_PANE $! idle" >>"$base.pids"
  if [ "$phase" != new ] && [ -s "$base.job" ]; then kill $!; fi
  wait $!
  kill $!
} 2>/dev/null

# tmux continues a program that Ctrl-Z has stopped, as there is no shell to go back to.
resume() {
  status=$?
  kill -0 %% 2>/dev/null || return
  : >"$base.notice"
  # If Ctrl-C ends a job that fg has continued, bash abandons the whole `if` below, so the status is set beforehand.
  status=-2
  fg %% >/dev/null
  resume
}

if [ "$phase" != dead ]; then
  # A new pane waits until its layout is final, so that the program starts at its true size.
  set +m
  [ "$phase" = new ] && idle 10
  [ -s "$base.job" ] || exit 0
  exec 3>&2 2>"$base.notice"
  set -m
  "$@" "$base.job" 2>&3 3>&-
  resume
fi

if [ "$phase" != dead ]; then
  set +m
  exec 2>&3 3>&-
  # The shim is closing this pane.
  [ -e "$base.pids" ] || exec sleep 10
  # Only the shell's notice tells a death by signal from an exit status above 128.
  if [ "$status" -gt 128 ] && [ -s "$base.notice" -o -n "$interrupted" ]; then status=-$((status - 128)); fi
  program=
  while read -r _ _ pid what; do [ "$what" = run ] && program=$pid; done <"$base.pids"
  # What the program leaves behind in its group is hung up on, as it would be if the program led the session.
  [ -z "$program" ] || { kill -s HUP -- "-$program" && kill -s CONT -- "-$program"; } 2>/dev/null
  if [ ! -s "$base.job" ]; then
    # The shim closes the pane or marks it dead. If the shim can't run, the pane closes.
    { "$shim" --pane-exited "$base" "$status" "$program" || kill -HUP $$; } </dev/null >/dev/null 2>&1 &
  fi
fi

set +m
[ -s "$base.job" ] || idle 86400
if [ -s "$base.job" ]; then phase=run; else phase=dead; fi
exec "$@" -m "$0" "$base" "$phase" "$shim" "$@"
