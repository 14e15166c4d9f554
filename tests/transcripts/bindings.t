# Bindings are kept, and listed in tmux's order and spelling.
$ printf '%s\n' 'bind -T mine r source-file /x.conf \; display "read it"' 'bind -T mine -r M-left resizep -L 5' 'bind -T mine "#" { neww -d; splitw -h -c "#{pane_current_path}" }' 'bind -T mine wheeluppane if -F 1 "send -M" { copy-mode -e }' 'bind -T mine -N "Close it" ^X confirm -p "sure?" kill-pane' 'bind -T mine é "choose-tree -Zs"' 'bind -T mine F2 send -X cancel' 'bind -T mine Space nextl' 'bind -T mine User3 detach' 'bind -T mine Any lock' 'bind -T mine 2 {' neww nextl } >keys.conf; tmux source-file keys.conf; tmux list-keys -T mine
> bind-key    -T mine Space       next-layout
> bind-key    -T mine \#          new-window -d \; split-window -h -c "#{pane_current_path}"
> bind-key    -T mine 2           new-window \;\; next-layout
> bind-key    -T mine r           source-file /x.conf \; display-message "read it"
> bind-key    -T mine Any         lock-server
> bind-key    -T mine WheelUpPane if-shell -F 1 "send -M" { copy-mode -e }
> bind-key    -T mine F2          send-keys -X cancel
> bind-key    -T mine User3       detach-client
> bind-key    -T mine é           choose-tree -Zs
> bind-key -r -T mine M-Left      resize-pane -L 5
> bind-key    -T mine C-x         confirm-before -p sure? kill-pane
$ tmux list-keys -T mine r; tmux list-keys -N -T mine -P '> '; tmux bind -T mine -N 'Read again' r; tmux list-keys -Na -T mine r
> bind-key -T mine r source-file /x.conf \; display-message "read it"
> > C-x Close it
> r Read again
$ tmux bind -n C-F5 display one; tmux bind -n C-F5 display two; tmux list-keys C-F5; tmux unbind -n C-F5; tmux list-keys C-F5
> bind-key -T root C-F5 display-message two
! unknown key: C-F5
? 1
$ tmux bind Nokey display
! unknown key: Nokey
? 1
$ tmux bind x no-such-command
! unknown command: no-such-command
? 1
$ tmux list-keys Nokey
! invalid key: Nokey
? 1
$ tmux unbind
! missing key
? 1
$ tmux unbind -a x
! key given with -a
? 1
$ tmux unbind -T other x
! table other doesn't exist
? 1
$ tmux unbind -T copy-mode-vi x; tmux unbind -a -T mine; tmux list-keys -T mine
! table mine doesn't exist
? 1

# No prompt has been used, and nobody else has been let in.
$ tmux show-prompt-history -T search; tmux show-prompt-history | wc -l | tr -d ' '; tmux show-prompt-history -T other
> History for search:
>
>
> 12
! invalid type: other
? 1
$ tmux server-access -l | grep -vx "$(id -un) (W)"
? 1
