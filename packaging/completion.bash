# shellcheck shell=bash
# Completes driftless from its own --help, so that it never falls behind the flags.

_driftless() {
  local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=("${COMP_WORDS[0]}") help words word
  help=$("${command[@]}" --help 2>/dev/null)
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    _driftless_commands "$help" | grep -qxF -- "$word" || break
    command+=("$word")
    help=$("${command[@]}" --help 2>/dev/null)
  done
  if [[ $typed == -* ]]; then
    words=$(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    words=$(sed -n "s/^  $before {\([^}]*\)}.*/\1/p" <<<"$help" | tr , ' ')
  else
    words=$(_driftless_commands "$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

_driftless_commands() {
  sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' <<<"$1"
}

complete -o default -F _driftless driftless
