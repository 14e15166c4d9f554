# A control client that reads from a named pipe. `news` waits for a line, and prints all that has come.
$ tidy() { sed -E 's/^(%begin|%end|%error) [0-9]+ [0-9]+/\1/; s/client-[0-9]+/client-N/g'; }; tmux set -g automatic-rename off \; rename-window first
$ start() { rm -f in; mkfifo in; : >out; : >seen; tmux -C "$@" <in >out 2>&1 & C=$!; exec 5>in; }; say() { printf '%s\n' "$@" >&5; }
$ unseen() { tail -n +$(($(wc -l <seen) + 1)) out; }; news() { eventually "unseen | grep -q -- '$1'"; unseen >new; cat new >>seen; tidy <new; }
$ start attach -f no-output -t wezterm; news session-changed
> %begin 0
> %end 0
> %session-changed $0 wezterm

# Each command's answer is framed.
$ say 'display -p one ; display -p "#{client_control_mode} #{client_flags} #S"' 'no-such-command' 'kill-pane -t %99 ; display -p skipped' 'refresh -C 0x0' 'refresh -C 100x30' 'display -p last'; news last | grep -v layout-change
> %begin 1
> one
> %end 1
> %begin 1
> 1 attached,focused,control-mode,no-output,UTF-8 wezterm
> %end 1
> %begin 1
> parse error: unknown command: no-such-command
> %error 1
> %begin 1
> can't find pane: %99
> %error 1
> %begin 1
> size too small or too big
> %error 1
> %begin 1
> %end 1
> %begin 1
> last
> %end 1
$ tmux lsc -F '#{client_name} #{client_session} #{client_width}' -f '#{client_control_mode}' | tidy; tmux refresh -t client-$C -C 200x50; say 'display -p ok'; news '^ok' >/dev/null
> client-N wezterm 100

# Events are reported, whoever causes them.
$ tmux rename-window -t @0 notes; news renamed | grep -v layout-change
> %window-renamed @0 notes
$ tmux split-window -d -t %0 cat; news layout-change
> %layout-change @0 e553,200x50,0,0[200x25,0,0,0,200x24,0,26,1] e553,200x50,0,0[200x25,0,0,0,200x24,0,26,1] *
$ tmux select-pane -t %1; news pane-changed
> %window-pane-changed @0 %1
$ tmux new-window -d -n second 'read line; printf "a\\\\b é\n"; exec cat'; news window-add
> %window-add @1
$ tmux set-buffer -b clip text; news paste-buffer
> %paste-buffer-changed clip
$ tmux rename-session main; news renamed
> %session-renamed $0 main
$ say 'refresh -B "names:@*:#W"'; news ': second'
> %begin 1
> %end 1
> %subscription-changed names $0 @0 0 - : notes
> %subscription-changed names $0 @1 1 - : second
$ tmux rename-window -t @1 third; news ': third'
> %window-renamed @1 third
> %subscription-changed names $0 @1 1 - : third

# Output comes with its control characters in octal.
$ say 'refresh -B names -f !no-output' 'display -p ready'; news ready >/dev/null; tmux send-keys -t %2 Enter; news 'é.015' | sed -n 's/^%output %2 //p' | tr -d '\n'; echo
> \015\012a\134b é\015\012
$ say 'refresh -A "%2:pause"'; news %end
> %begin 1
> %pause %2
> %end 1
$ say 'refresh -A "%2:continue"'; news %end
> %begin 1
> %continue %2
> %end 1
$ tmux kill-window -t @1; news window-close
> %unlinked-window-close @1
$ tmux detach-client -t client-$C; news %exit; wait $C
> %exit

# A client can make a session, and ends with it.
$ start new-session -f no-output -s made -n only cat; news session-changed; tmux display -p -t made '#{session_attached}'
> %begin 0
> %end 0
> %window-add @2
> %sessions-changed
> %session-changed $1 made
> 1
$ say 'switch-client -t main'; news session-changed | grep -v layout-change
> %begin 1
> %end 1
> %session-changed $0 main
$ say 'switch-client -l'; news session-changed | grep -v layout-change
> %begin 1
> %end 1
> %session-changed $1 made
$ tmux kill-session -t made; news %exit; wait $C
> %sessions-changed
> %exit

# An empty line detaches. A command that attaches to nothing ends the client.
$ start attach -f no-output -t main; news session-changed >/dev/null; say ''; news %exit | grep -v layout-change; wait $C
> %exit
$ tmux -C display -p alone </dev/null | tidy
> %begin 0
> alone
> %end 0
> %exit
$ tmux -C attach -t missing </dev/null | tidy
> %begin 0
> can't find session: missing
> %error 0
> %exit
$ tmux -C no-such-command </dev/null | tidy
> unknown command: no-such-command
> %exit
$ tmux -CC attach </dev/null
! tcgetattr failed: Inappropriate ioctl for device
? 1
