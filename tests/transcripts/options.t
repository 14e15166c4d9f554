# Scopes and inheritance.
$ tmux set -g @x global; tmux set @x session; tmux set -w @x window; tmux set -p @x pane; tmux display -p '#{@x}'; tmux show -v @x; tmux show -wv @x; tmux show -p
> pane
> session
> window
> @x pane
$ tmux set -pu @x; tmux display -p '#{@x}'; tmux set -wu @x; tmux display -p '#{@x}'; tmux show -pA @x; tmux show -pq @x
> window
> session
! invalid option: @x
$ tmux set -o @x again; tmux set -oq @x again; tmux set -a @x -more; tmux show @x
> @x session-more
! already set: @x
$ tmux set -F @id '#{pane_id} ##'; tmux show @id; tmux set -g @empty ''; tmux show -g @empty; tmux set -g @none
> @id "%0 #"
> @empty ''
! empty value
? 1
$ tmux show -A history-limit; tmux show history-limit; tmux show -gv history-limit; tmux show -sv escape-time
> history-limit* 2000
> 2000
> 10

# Types.
$ tmux set -g mouse; tmux show -g mouse; tmux set -g mouse; tmux show -gv mouse; tmux set -g mouse yes; tmux display -p '#{mouse}'
> mouse on
> off
> 1
$ tmux set -g mouse maybe
! bad value: maybe
? 1
$ tmux set -g history-limit -1
! value is too small: -1
? 1
$ tmux set -g history-limit many
! value is invalid: many
? 1
$ tmux set -g status-position left
! unknown value: left
? 1
$ tmux set -g status-style 'fg=nocolour'
! invalid style: fg=nocolour
? 1
$ tmux set -g status-style 'bg=#ff0000,bold'; tmux set -ga status-style fg=colour9; tmux show -g status-style
> status-style "bg=#ff0000,bold,fg=colour9"
$ tmux set -g prefix C-a; tmux show -g prefix; tmux set -g prefix NoSuchKey
> prefix C-a
! bad key: NoSuchKey
? 1
$ tmux set -g clock-mode-colour brightred; tmux show -g clock-mode-colour
> clock-mode-colour brightred
$ tmux set -g status-l x
! ambiguous option: status-l
? 1
$ tmux set -g status-left-l 30; tmux show -g status-left-length
> status-left-length 30
$ tmux set -g no-such 1; tmux set -gq no-such 1; tmux show -g no-such
! invalid option: no-such
! invalid option: no-such
? 1

# Arrays.
$ tmux set -s command-alias[100] 'two=display -p 2'; tmux two; tmux show -s command-alias[100]
> 2
> command-alias[100] "two=display -p 2"
$ tmux set -g update-environment 'A B'; tmux set -ga update-environment C; tmux set -gu update-environment[0]; tmux show -g update-environment
> update-environment[1] B
> update-environment[2] C
$ tmux set -g mouse[0] on
! not an array: mouse[0]
? 1

# The environment.
$ tmux setenv A 'x y'; tmux setenv -g G '$"'; tmux setenv -h H secret; tmux setenv -r R; tmux setenv -F F '#S'
$ for name in A R F H NONE; do tmux showenv $name; done; tmux showenv -h H; tmux showenv -gs G; tmux showenv -s R
> A=x y
> -R
> F=wezterm
> H=secret
> G="\$\""; export G;
> unset R;
! unknown variable: NONE
$ R=inherited tmux neww -d -e E=flag 'echo "<$A|$G|$H|$R|$E>"; cat'; shows %1 '<x y|$"|||flag>'
$ tmux setenv -u A; tmux showenv A
! unknown variable: A
? 1

# Buffers.
$ tmux set-buffer one; tmux set-buffer two; tmux setb -b named 'a	b"'; tmux setb -ab named '!'; tmux lsb
> named: 5 bytes: "a\tb"!"
> buffer1: 3 bytes: "two"
> buffer0: 3 bytes: "one"
$ tmux setb -b named -n other; tmux showb -b other; echo; tmux deleteb; tmux lsb -F '#{buffer_name}' -f '#{!=:#{buffer_name},other}'
> a	b"!
> buffer0
$ tmux saveb -b other out; tmux saveb -a out; cat out; echo; tmux loadb -b f out; tmux saveb -b f -; echo
> a	b"!one
> a	b"!one
$ tmux loadb missing 2>&1 | sed "s|$HOME/||"; tmux deleteb -b none; tmux showb -b none; tmux pasteb -b none
> No such file or directory: missing
! unknown buffer: none
! no buffer none
! no buffer none
? 1

# Indexes.
$ tmux set -g base-index 3; tmux setw -g pane-base-index 1; tmux neww -dP cat; tmux neww -dP -t :9 cat; tmux neww -dP -a -t :7 cat; tmux neww -d -t :9 cat
> wezterm:3.1
> wezterm:9.1
> wezterm:7.1
! create window failed: index 9 in use
? 1
$ tmux movew -r; windows; tmux neww -dkP -t :4 -n again cat; tmux neww -dSP -n again cat; windows
> wezterm:3 1 *
> wezterm:4 1
> wezterm:5 1
> wezterm:6 1
> wezterm:7 1
> wezterm:4.1
> wezterm:3 1 *
> wezterm:4 1
> wezterm:5 1
> wezterm:6 1
> wezterm:7 1
