# The first process of each pane that claude-wez opens. WezTerm can't respawn a pane or report an exit status, so the
# pane's program runs under this script, which can. It works under dash, and under any bash from 3.2 that was started
# as an interactive one: bash 3.2 has no job control otherwise.
#
#   keeper BASE PHASE SHIM SHELL
#
# BASE.jobs is a named pipe, on which a line says that a program may be waiting in the private folder. The pipe doesn't
# carry the program, since even a read-only sandbox can write to it. Each line of BASE.pids is "KEEPER WEZTERM_PANE PID
# WHAT", where WHAT is "run" when a program starts, and "idle" when the keeper waits for one.
#
# PHASE is "new", or "catch" for a new pane that the user's keys may land in, or "ended STATUS" after a program.
# No loop holds a job, since bash breaks out of loops when a job stops or is interrupted. The script execs itself.
cw_base=$1 cw_phase=$2 cw_shim=$3 cw_shell=$4
cw_file=${cw_base%/panes/*}/private/job-${cw_base##*/}

# With -p, bash reads no start-up file that the environment names, and passes exported functions on as they are.
case ${cw_shell##*/} in
  bash*) cw_flag=-p && set -- --norc --noediting -p -i -c '. "$0"' ;;
  *) cw_flag= && set -- ;;
esac

# Each of these has a handler. An ignored signal would stay ignored in the program.
trap 'cw_interrupted=1' INT
trap : QUIT TSTP
set +m

tty_mode() {
  PATH=$PATH:/usr/bin:/bin stty "$@" 2>/dev/null
}

# Waits on descriptor 4 for the next job. Fails once nobody has the pipe open for writing. The file that ends in .keep sets
# variables for every job.
read_job() {
  while :; do
    cw_interrupted=
    if TMOUT=0 read -r cw_word <&4; then
      [ -s "$cw_file" ] && TMOUT=0 IFS= read -r cw_job <"$cw_file" || continue
      [ ! -s "$cw_file.keep" ] || . "$cw_file.keep"
      return 0
    else
      [ -n "$cw_interrupted" ] || return 1
    fi
  done
}

# The server may be killed in the middle of a report, and a second one does no harm.
report() {
  "$cw_shim" --pane-exited "$cw_base" "${cw_phase#* }" "$cw_program"
}

# tmux continues a program that Ctrl-Z has stopped, as there is no shell to go back to.
resume() {
  cw_status=$?
  kill -0 %% 2>/dev/null || return
  : >"$cw_base.notice"
  # If Ctrl-C ends the job, some shells abandon the rest of the command, so the status is set beforehand.
  cw_status=-2
  fg %% >"$cw_base.resumed"
  resume
}

# Whether the shell has said that a signal ended the job. For Ctrl-C, bash only writes a line break.
was_signalled() {
  [ -s "$cw_base.notice" ] || [ -n "$cw_interrupted" ] || { read -r cw_word && read -r cw_word; } <"$cw_base.resumed"
}

case $cw_phase in
  ended*)
    # With its files gone, the pane is being closed.
    [ -e "$cw_base.pids" ] || exec sleep 10
    cw_program=
    while TMOUT=0 read -r cw_word cw_word cw_pid cw_word; do [ "$cw_word" = run ] && cw_program=$cw_pid; done <"$cw_base.pids"
    # What the program leaves behind in its group is hung up on, as it would be if the program led the session.
    [ -z "$cw_program" ] || { kill -s HUP -- "-$cw_program" && kill -s CONT -- "-$cw_program"; } 2>/dev/null
    ;;
  *)
    # If a slow WezTerm was asked twice for this pane, the second one closes here.
    [ -p "$cw_base.jobs" ] && [ ! -s "$cw_base.pids" ] || exit 0
    ;;
esac

# With no program to read them, keys are kept exactly as they were typed, and have no effect.
[ "$cw_phase" = new ] || tty_mode -icanon -isig -iexten -icrnl -ixon -echo min 1 time 0

# Opening the pipe for writing first keeps the opening for reading from blocking.
exec 5<>"$cw_base.jobs" 4<"$cw_base.jobs" 5>&-
echo "$$ $WEZTERM_PANE $$ idle" >>"$cw_base.pids"
if ! read_job; then
  # A new pane whose caller was killed closes again.
  [ "${cw_phase%% *}" = ended ] || exit 0
  # Nobody is respawning the pane, so the shim closes it or marks it dead. If the shim can't run, the pane closes.
  exec 4<>"$cw_base.jobs"
  ({ report || report || kill -HUP $$; } &) </dev/null >/dev/null 2>&1 4<&-
  read_job || exit 0
fi
exec 4<&-
[ "$cw_phase" = new ] || tty_mode sane ixon iutf8

set -m
: >"$cw_base.resumed"
exec 3>&2 5>&1 >>"$cw_base.notice" 2>&1
: >"$cw_base.notice"
cw_interrupted=
CLAUDE_WEZ_JOB=$cw_job "$cw_shell" $cw_flag -c 'exec >&5 2>&3 3>&- 5>&-; eval "$CLAUDE_WEZ_JOB"'
resume
set +m
if [ "$cw_status" -gt 128 ] && was_signalled; then cw_status=-$((cw_status - 128)); fi
exec >&5 2>&3 3>&- 5>&-
exec "$cw_shell" "$@" "$0" "$cw_base" "ended $cw_status" "$cw_shim" "$cw_shell"
