# Hooks are options that hold commands.
$ tmux set-hook -g after-split-window 'set -g @split yes' \; set -g @chained yes; tmux show -gv @chained
> yes
$ tmux set-hook -ga after-split-window 'set -gF @panes "#{window_panes} #D"'; tmux show-hooks -g after-split-window
> after-split-window[0] set-option -g @split yes
> after-split-window[1] set-option -Fg @panes "#{window_panes} #D"
$ tmux split-window -d cat; tmux display -p '#{@split} #{@panes}'
> yes 2 %1
$ tmux set-hook -gu 'after-split-window[0]'; tmux set-hook -g 'after-split-window[7]' 'if -F 1 { lsw ; lsp }'; tmux show -g after-split-window
> after-split-window[1] set-option -Fg @panes "#{window_panes} #D"
> after-split-window[7] if-shell -F 1 { list-windows ; list-panes }
$ tmux set-hook -gu after-split-window; tmux show-hooks -g | cksum; tmux show-hooks -gw | cksum; tmux show -gH | wc -l | tr -d ' '
> 2673797615 1005
> 670148787 179
> 121
$ tmux set-hook -g no-such-hook 'display x'
! invalid option: no-such-hook
? 1
$ tmux set-hook -g after-new-window 'no-such-command'
! unknown command: no-such-command
? 1
$ tmux set-hook -g after-new-window
! empty value
? 1
$ tmux set-hook -p pane-died 'display a'; tmux set-hook window-resized 'display b'; tmux set-hook alert-bell 'display c'; tmux show-hooks -p; tmux show-hooks -w; tmux show-hooks
> pane-died[0] display-message a
> window-resized[0] display-message b
> alert-bell[0] display-message c
$ tmux set-hook -pu pane-died \; set-hook -u window-resized \; set-hook -u alert-bell
$ tmux set-hook -g @mine 'display -p "#{hook} #D"'; tmux set-hook -R -t %1 @mine; tmux set-hook -R no-such-hook
> @mine %1
$ tmux set -s default-client-command 'display -p bare'; tmux show -s default-client-command; tmux; tmux set -s default-client-command nonsense
> default-client-command display-message -p bare
> bare
! unknown command: nonsense
? 1

# A command's hook runs in its call, knows its arguments, and has no hooks of its own.
$ tmux set-hook -g after-set-option 'display -p "#{hook}: #{hook_arguments}|#{hook_argument_1}|#{hook_flag_p}|#{hook_flag_t_0}|#D" ; set -g @again 1'
$ tmux set -p -t %1 @x 'a b' \; display -p 'next #{hook}'; tmux set-hook -gu after-set-option
> after-set-option: -p -t "%1" @x "a b"|a b|1|%1|%1
> next⎵
$ tmux set-hook -g after-send-keys 'run "echo #D"'; tmux send-keys -t %1 x; tmux set-hook -gu after-send-keys
> %1
$ tmux set-hook -g after-select-pane 'display -p "selected #D"'; tmux selectp -t %1 \; selectp -t %1 \; selectp -T title -t %1 \; selectp -t %0; tmux set-hook -gu after-select-pane
> selected %1
> selected %0
$ tmux set-hook -g command-error 'display -p "#{hook} #{hook_flag_t}"'; tmux kill-pane -t %99 \; display -p skipped
> command-error %99
! can't find pane: %99
? 1
$ tmux set-hook -gu command-error

# Each event fires its hook once.
$ for hook in pane-died pane-exited pane-title-changed session-closed session-created session-renamed session-window-changed window-layout-changed window-linked window-pane-changed window-renamed window-unlinked; do tmux set-hook -g $hook 'run "echo #{hook} #{q:hook_session} #{hook_session_name} #{hook_window} #{hook_window_name} #{hook_pane} >>~/log"'; done; tmux set -g automatic-rename off
$ : >log; fired() { eventually "[ \$(wc -l <log) -ge $1 ]"; cat log; : >log; }; tmux rename-window -t @0 first; eventually 'grep -q first log'; : >log
$ tmux rename-window -t @0 notes; fired 1
> window-renamed @0 notes
$ tmux rename-session main; fired 1
> session-renamed $0 main
$ tmux select-pane -t %1 -T other; fired 1
> pane-title-changed %1
$ tmux split-window -t %1 cat; fired 2
> window-pane-changed @0 notes
> window-layout-changed @0 notes
$ tmux kill-pane -t %1; fired 1
> window-layout-changed @0 notes
$ tmux new-window -n second cat; fired 2
> session-window-changed $0 main
> window-linked $0 main @1 second
$ tmux set -p -t %3 remain-on-exit on \; send-keys -t %3 C-d; fired 1
> pane-died %3
$ tmux kill-window -t second; fired 2
> session-window-changed $0 main
> window-unlinked $0 main @1 second
$ tmux new-session -d -s brief -n only cat; fired 2
> window-linked $1 brief @2 only
> session-created $1 brief
$ tmux send-keys -t brief C-d; fired 4
> pane-exited %4
> window-layout-changed @2 only
> window-unlinked $1 brief @2 only
> session-closed $1 brief

# What an event's hook does fires no hook.
$ tmux set-hook -g window-renamed 'rename-window "#{hook_window_name}+"'; tmux rename-window -t @0 once; eventually 'tmux lsw | grep -q once+'; tmux rename-session last; fired 1; tmux display -p -t @0 '#W'
> session-renamed $0 last
> once+
