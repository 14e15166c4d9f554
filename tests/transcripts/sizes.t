# A detached session's windows can have any size that their panes fit in.
$ tmux new-session -d -s work -x 100 -y 30 cat; tmux split-window -h -t work cat; tmux resize-window -t work -x 161 -y 40; panes -t work
> 0 %1 81x40+0+0
> 1 %2 79x40+82+0 *
$ tmux resize-window -t work -L 20; tmux resize-window -t work -D; tmux display -p -t work '#{window_width}x#{window_height} #{session_attached}'; tmux show -wv -t work window-size
> 141x41 0
> manual
$ tmux resize-window -t work -x 0
! width too small
? 1
$ tmux resize-window -t work -U nine
! adjustment invalid
? 1
$ tmux resize-pane -Z -t work; tmux resize-window -t work -x 90; panes -t work; tmux resize-pane -Z -t work; panes -t work
> 0 %1 45x41+0+0
> 1 %2 90x41+0+0 *
> 0 %1 45x41+0+0
> 1 %2 44x41+46+0 *

# A new window has the session's size, not that of the one before.
$ tmux new-window -t work: 'stty size; exec cat'; shows work: '30 100'; tmux list-windows -t work -F '#{window_width}x#{window_height}'
> 90x41
> 100x30
$ tmux resize-window -A -t work:0; panes -t work:0
> 0 %1 50x30+0+0
> 1 %2 49x30+51+0 *

# A pane that runs no full-screen program has the modes of a new terminal.
$ tmux display -p -t work: '#{wrap_flag} #{origin_flag} #{insert_flag} #{alternate_on} #{alternate_saved_x} #{mouse_any_flag} #{scroll_region_upper}-#{scroll_region_lower}'
> 1 0 0 0 4294967295 0 0-29
$ tmux capture-pane -a -p -t work:
! no alternate screen
? 1

# A line that wraps after a wide character is joined.
$ tmux new-session -d -s narrow -x 10 -y 8 'printf "\033[H\033[K日本語日本語日本\nab日本語日本語x\nend\n"; exec cat'; shows narrow end; tmux capture-pane -p -J -t narrow | head -3
> 日本語日本語日本
> ab日本語日本語x
> end

# A control client's size is given to a detached session.
$ echo 'refresh-client -C 70x20' | tmux -C attach -t narrow >/dev/null; tmux display -p -t narrow '#{window_width}x#{window_height}'
> 70x20
