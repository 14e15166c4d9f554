# Claude Code runs each command, hook and MCP server through this script, as one argument. It gives them back the $TMUX
# that was hidden from Claude Code, and then does what Claude Code would have done. $CLAUDE_WEZ_PREFIX is the
# prefix that the user had in the environment.
export TMUX="${TMUX:-$CLAUDE_WEZ_TMUX}"
cw_prefix=$CLAUDE_WEZ_PREFIX
unset CLAUDE_WEZ_TMUX CLAUDE_WEZ_PREFIX CLAUDE_CODE_SHELL_PREFIX

if [ -n "$cw_prefix" ]; then
  export CLAUDE_CODE_SHELL_PREFIX="$cw_prefix"
  # Claude Code takes the end of a prefix, from its last " -", for the program's flags.
  case $cw_prefix in
    ?*" -"*) cw_program=${cw_prefix% -*} && eval "exec \"\$cw_program\" -${cw_prefix##* -} \"\$1\"" ;;
    *) exec "$cw_prefix" "$1" ;;
  esac
fi

# A command of the Bash tool ends by noting its folder. It starts by loading the snapshot of the user's bash or zsh.
case $1 in
  *"pwd -P >| "*)
    case ${1%%&&*} in
      *snapshot-zsh-*) cw_kind=zsh ;;
      *snapshot-bash-*) cw_kind=bash ;;
      *) case ${CLAUDE_CODE_SHELL:-$SHELL} in *zsh*) cw_kind=zsh ;; *) cw_kind=bash ;; esac ;;
    esac
    for cw_shell in "$CLAUDE_CODE_SHELL" "$SHELL"; do
      case ${cw_shell##*/} in *"$cw_kind"*) [ ! -x "$cw_shell" ] || exec "$cw_shell" -c "$1" ;; esac
    done
    exec "$cw_kind" -c "$1"
    ;;
esac

# A hook is written for sh. An MCP server, which lacks this variable, may be given variables that dash would drop.
[ -z "$CLAUDE_CODE_CHILD_SESSION" ] || exec /bin/sh -c "$1"
exec "${BASH:-/bin/sh}" -p -c "$1"
