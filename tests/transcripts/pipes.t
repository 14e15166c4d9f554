# A pipe gets each line once, with long lines whole, and the last of them before its pane closes.
$ open() { P=$(tmux new-window -d -P -F '#D' "stty -echo; echo before; read line; $1"); shows $P before; }; got() { eventually "grep -q '$2' $1"; tr -d '\r' <$1; }
$ { seq 300; yes same | head -200; echo; printf '%0450d\n' 7; echo 'é 漢字'; echo end; } >text; open 'cat text'; tmux pipe-pane -t $P 'cat >>~/piped#D; echo >~/closed'; tmux display -p -t $P '#{pane_pipe}'
> 1
$ tmux send-keys -t $P Enter; eventually '[ -s closed ]'; got piped$P end | cmp - text

# An unfinished line comes once it has settled, and the rest of it later. -o closes a pipe that is open.
$ open 'printf "name: "; read line; echo "$line"; exec cat'; tmux pipe-pane -o -t $P 'cat >~/prompt'; tmux send-keys -t $P Enter; got prompt name; echo '|'
> name: |
$ tmux send-keys -t $P Ada Enter; got prompt Ada; tmux pipe-pane -o -t $P 'cat >~/never'; tmux display -p -t $P '#{pane_pipe}'; [ -e never ]
> name: Ada
> 0
? 1

# With -I, what the command prints is typed. The pipe closes when the command ends.
$ tmux pipe-pane -I -t $P 'echo typed'; shows $P typed; eventually "[ \$(tmux display -p -t $P '#{pane_pipe}') = 0 ]"
$ open 'echo ping; exec cat'; tmux pipe-pane -IO -t $P 'read line; echo "pong"'; tmux send-keys -t $P Enter; shows $P pong
$ tmux set -p -t $P remain-on-exit on \; send-keys -t $P C-d; eventually "[ \$(tmux display -p -t $P '#{pane_dead}') = 1 ]"; tmux pipe-pane -t $P cat
! target pane has exited
? 1

# Activity follows output.
$ open 'while :; do date; sleep 0.3; done'; first=$(tmux display -p -t $P '#{window_activity}'); tmux send-keys -t $P Enter; eventually '[ "$(tmux display -p -t $P "#{window_activity}")" -gt $first ]'; tmux kill-pane -t $P
$ open 'echo noise; exec cat'; tmux set-hook -g alert-activity 'run "echo #{hook} #{hook_window} >>~/alerts"' \; set-hook -g alert-silence 'run "echo #{hook} #{hook_window} >>~/alerts"'
$ tmux set -w -t $P monitor-activity on \; send-keys -t $P Enter; got alerts activity; tmux display -p -t $P '#{window_activity_flag} #{window_silence_flag} #F #{window_raw_flags} #{session_alerts}'
> alert-activity @5
> 1 0 ## # 3#
$ tmux set -w -t $P monitor-silence 1; got alerts silence; tmux next-window -a; tmux display -p -t $P '#{window_active}'
> alert-activity @5
> alert-silence @5
> 1

# A command in a format fills in only for a client that is still there when it has printed.
$ tmux display -p -t %0 'a#(echo "#D")' \; run 'sleep 0.5' \; display -p -t %0 'b#(echo "#D")'; tmux display -p -t %0 'c#(echo "#D")'
> a
> b%0
> c
