# Formats.
$ f() { for each; do tmux display -p -t %0 "$each"; done; }; tmux set -g @s 'Hello, wörld'; tmux set -g @n 7; tmux set -g @p /a/b/c.txt; tmux set -g @f '#{@n}'
$ f '#{=5:@s}|#{=-5:@s}|#{=/5/...:@s}|#{p15:@s}|#{p-15:@s}|#{n:@s}|#{w:@s}' '#{b:@p} #{d:@p}' '#{s/l+/L/:@s} #{s/(h)(E)/\2\1/i:@s}' '#{q:@s} #{q/h:@f}'
> Hello|wörld|Hello...|Hello, wörld   |   Hello, wörld|13|12
> c.txt /a/b
> HeLo, wörLd eHllo, wörld
> Hello,\ wörld ##{@n}
$ f '#{E:@f} #{T:@f} #{l:#{@n}}' '#{e|+:#{@n},3} #{e|/|f|3:1,3} #{e|%:7,4} #{e|<=:2,10} #{e|/:1,0}' '#{a:98} #{c:red} #{c:colour208} #{R:ab,3}'
> 7 7 #{@n}
> 10 0.333 3 1 -9223372036854775808
> b 800000 ff8700 ababab
$ f '#{==:a,a}#{!=:a,a}#{<:a,b}#{>=:a,b} #{||:0,1}#{&&:1,0,1} #{!:0}#{!!:x}' '#{m:H*d,#{@s}} #{m/ri:^h.*D$,#{@s}}' '#{?@no,a,@n,b,c} #{?@no,a}|' '## #, #} #[fg=red] #{unknown}|#{'
> 1010 10 11
> 1 1
> b |
> # , } #[fg=red] |
$ f '#{N/s:wezterm}#{N/w:none}' '#{t/f/%Y:start_time}' | sed 's/^2[0-9]\{3\}$/year/'
> 10
> year
$ tmux display -pl '#{@n}'; tmux display -p -F '#D' x
> #{@n}
! only one of -F or argument must be given
? 1

# Commands that run commands.
$ tmux if true 'display -p yes' 'display -p no'; tmux if 'exit 1' 'display -p yes' 'display -p no'; tmux if -F '#{@no}' 'display -p yes'
> yes
> no
$ tmux run 'echo #{@n}; exit 3'
> 7
> 'echo 7; exit 3' returned 3
? 3
$ tmux run -C 'display -p #{@n}'; tmux run -c / pwd; tmux run -E 'echo oops >&2'
> 7
> /
> oops
$ tmux run -b 'tmux wait-for -S done'; tmux wait-for done; tmux wait -L l; tmux wait -U l; tmux wait -U l
! channel l not locked
? 1
$ tmux display -p one \; kill-pane -t %9 \; display -p two
> one
! can't find pane: %9
? 1
$ tmux display -p one \; nonsense
! unknown command: nonsense
? 1
$ tmux display -p 'a;' display -p 'b\;'; tmux lis; tmux split-window -l; tmux rename-window; tmux has -t none
> a
> b;
! ambiguous command: lis, could be: list-buffers, list-clients, list-commands, list-keys, list-panes, list-sessions, list-windows
! command split-window: -l expects an argument
! command rename-window: too few arguments (need at least 1)
! can't find session: none
? 1

# Files of commands.
$ printf '%s\n' 'V=var' '%hidden W=hid' '%if #{==:#{@n},7}' 'display -p "$V ${W} \u00e9 \101"' '%else' 'display -p no' '%endif' "display -p 'it''s' # note" 'if -F 1 {' '  display -p a; display -p b' '}' >conf; tmux source conf
> var hid é A
> its
> a
> b
$ echo "lsp -aF x ; neww -d cat" >two; tmux source -nv two | sed "s|$HOME/||"
> two:1: list-panes -a -F x ; new-window -d cat
$ printf 'display -p first\nwibble\n' >bad; tmux source bad >out; echo $?; sed "s|$HOME/||" out
> 1
> bad:2: unknown command: wibble
$ printf 'kill-pane -t %%9\ndisplay -p after\n' | tmux source -
> after
! can't find pane: %9
? 1
$ tmux source none; tmux source -q none
! No such file or directory: none

# Captures.
$ tmux neww -d "printf '\\033[31;42;1mabc\\033[0;31mdef\\n\\033[m\\033[100m bg  \\033[m\\na\\\\\\\\b  \\nlink\\n'; cat"; shows %1 link
$ tmux capturep -pe -t %1 -E 3 | cat -v; tmux capturep -pC -t %1 -S 2 -E 2; tmux capturep -pJ -t %1 -S 2 -E 2
> ^[[1m^[[31m^[[42mabc^[[0m^[[31mdef^[[39m
> ^[[100m bg  ^[[49m
> a\\b
> link
> a\\\\b
> a\\b⎵
$ tmux neww -d "seq 60; printf '\\033[H\\033[2Jclean\\n'; cat"; shows %2 clean; tmux capturep -pJ -t %2 -E 1
> clean
>
