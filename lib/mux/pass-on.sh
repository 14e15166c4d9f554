# Becomes real tmux if the call is for that, without the time that a Deno takes to start. It decides as
# lib/tmux/shim/routing.ts does, and returns where it can't tell, or has something to report. The line above this one
# sets cw_uid, the id of the user.

# Sets cw_owner to whose socket a path is: "us", "real", or "unknown".
owner_of() {
  cw_owner=real
  case ${1%.sock} in
    */wezterm-tmux-shim/????????-*) cw_owner=us ;;
    *) return ;;
  esac
  # Our own socket is a link. Anything else there is real tmux's, which was called by its path.
  [ "$1" != "${1%.sock}" ] && [ ! -L "$1" ] && [ -e "$1" ] || return
  case $TERM_PROGRAM/$TMUX in
    "tmux/$1",*) cw_owner=real ;;
    *) cw_owner=unknown ;;
  esac
}

# Sets cw_socket to the socket that the call names. Fails unless the call is sure to be for real tmux.
is_for_real_tmux() {
  cw_socket= cw_label=default cw_names_socket= OPTIND=1
  while getopts :2c:CDdf:hlL:NqS:T:uUvV cw_flag; do
    case $cw_flag in
      S) cw_socket=$OPTARG cw_names_socket=1 ;;
      L) cw_label=$OPTARG ;;
      [?:]) return 1 ;;
    esac
  done
  if [ -z "$cw_names_socket" ] && [ "$cw_label" = default ]; then
    cw_socket=${TMUX%,*,*}
    [ -n "$TMUX" ] || [ -z "$CLAUDE_WEZ_INSTANCE" ] || return 1
  fi
  owner_of "$cw_socket"
  [ $cw_owner = real ]
}

# Sets cw_kind to "binary", "ours" or "script". A compiled claude-wez under another name passes the call on in turn.
kind_of() {
  cw_kind=ours
  [ "$1" -ef "$0" ] || [ "$1" -ef "${1%/*}/claude-wez" ] && return
  cw_kind=script
  {
    TMOUT=0 read -r cw_line
    case $cw_line in
      '#!'*) ;;
      *) cw_kind=binary && return ;;
    esac
    for cw_line in 2 3; do
      TMOUT=0 read -r cw_line
      case $cw_line in *'wezterm-tmux-shim: this file is claude-wez') cw_kind=ours ;; esac
    done
  } <"$1"
}

# Sets cw_real to real tmux, and cw_path to PATH without the instances' folders. Another script may be a wrapper that runs
# claude-wez, so that is left to the program.
find_real_tmux() {
  cw_real= cw_path= cw_rest=$PATH: cw_kind=
  case $REAL_TMUX in */*) consider "$REAL_TMUX" && [ $cw_kind = binary ] || return 1 ;; esac
  while [ -n "$cw_rest" ]; do
    cw_folder=${cw_rest%%:*} cw_rest=${cw_rest#*:}
    case $cw_folder in */wezterm-tmux-shim/????????-*/bin) continue ;; esac
    cw_path=$cw_path:$cw_folder
    [ -n "$cw_real" ] || consider "${cw_folder:-.}/${REAL_TMUX:-tmux}"
  done
  [ "$cw_kind" = binary ]
}

# Takes a file for real tmux, unless it is ours or no program.
consider() {
  [ -x "$1" ] && [ -f "$1" ] || return
  kind_of "$1" 2>/dev/null
  [ $cw_kind != ours ] && cw_real=$1
}

# A tmux that starts a server gives it the caller's variables. dash drops those with odd names, such as exported functions.
keeps_variables() {
  [ -n "$BASH_VERSION" ] || [ -S "${cw_socket:-${TMUX_TMPDIR:-/tmp}/tmux-$cw_uid/$cw_label}" ] && return
  PATH=/usr/bin:/bin LC_ALL=C grep -qzv '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ 2>/dev/null
  [ $? = 1 ]
}

pass_on() {
  is_for_real_tmux "$@" && find_real_tmux && keeps_variables || return 0
  owner_of "${TMUX%,*,*}"
  [ $cw_owner != unknown ] || return 0
  [ $cw_owner = real ] || unset TMUX TMUX_PANE
  PATH=${cw_path#:}
  # lib/os/script.ts has kept what a shell changes as it starts. SHLVL is left to the shell, which puts it back.
  if [ -n "$_CW_PWD" ]; then export PWD="$_CW_PWD"; else unset PWD; fi
  if [ -n "$_CW_OLDPWD" ]; then export OLDPWD="$_CW_OLDPWD"; else unset OLDPWD; fi
  if [ -n "$_CW_PS1" ]; then export PS1="$_CW_PS1"; else unset PS1; fi
  unset CLAUDE_WEZ_INSTANCE CLAUDE_WEZ_LEAD _CW_PWD _CW_OLDPWD _CW_PS1 _CW_SHLVL
  exec "$cw_real" "$@"
}
