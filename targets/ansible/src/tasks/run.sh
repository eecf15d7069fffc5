# Runs one implementation, and prints its outputs as a JSON map. What it says itself goes to standard error.
scarpia_main() {
  scarpia_work=$(mktemp -d) || exit
  trap 'rm -rf "$scarpia_work"' EXIT
  scarpia_limit=()
  [ "$scarpia_timeout" = 0 ] || scarpia_limit=("$(command -v timeout || echo timeout)" -k 5 "$scarpia_timeout")
  if [ -n "${scarpia_command+set}" ]; then scarpia_playbook; else scarpia_script; fi
}

# The log is a file, since a server that the implementation starts would hold a pipe open.
scarpia_finish() {
  cat "$scarpia_work/log" >&2
  [ "$1" != 124 ] || [ "$scarpia_timeout" = 0 ] || echo "timed out after $scarpia_timeout s" >&2
  [ "$1" = 0 ] || exit "$1"
}

scarpia_playbook() {
  printf -- '--- !unsafe %s\n' "${scarpia_inputs[0]}" >"$scarpia_work/inputs.yml"
  ANSIBLE_SHOW_CUSTOM_STATS=1 ANSIBLE_STDOUT_CALLBACK=default ANSIBLE_CALLBACK_RESULT_FORMAT=json \
    ANSIBLE_NOCOLOR=1 ANSIBLE_FORCE_COLOR=0 ANSIBLE_NOCOWS=1 \
    "${scarpia_limit[@]}" "${scarpia_command[@]}" --extra-vars "@$scarpia_work/inputs.yml" >"$scarpia_work/log" 2>&1
  scarpia_finish $?
  grep -q ' : ok=' "$scarpia_work/log" || { echo "the playbook has no play for its host: use 'hosts: all'" >&2; exit 1; }
  { echo '{}'; sed -n "/^CUSTOM STATS/,\$s/^$(printf '\t')RUN: //p" "$scarpia_work/log"; } | tail -n 1
}

scarpia_script() {
  mkdir "$scarpia_work/package" "$scarpia_work/outputs" && cd "$scarpia_work/package" || exit
  set -- "${scarpia_files[@]}"
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "./$1")" && printf %s "$2" | base64 -d >"./$1" && chmod +x "./$1" || exit
    shift 2
  done
  (
    for scarpia_name in "${scarpia_unset[@]}" "${scarpia_outputs[@]}"; do unset "$scarpia_name"; done
    export "${scarpia_inputs[@]}" SCARPIA_OUTPUTS="$scarpia_work/outputs" SCARPIA_OUTPUT_NAMES="${scarpia_outputs[*]}" || exit
    # The script is sourced, so that the variables that it sets can be read when it ends.
    exec "${scarpia_limit[@]}" "$BASH" -c '
      scarpia_save() {
        { local status=$? name IFS=" "; set +x; } 2>/dev/null
        for name in $SCARPIA_OUTPUT_NAMES; do
          [ -e "$SCARPIA_OUTPUTS/$name" ] || [ -z "${!name+set}" ] || printf "%s\n" "${!name}" >"$SCARPIA_OUTPUTS/$name"
        done
        return "$status"
      }
      trap scarpia_save EXIT
      . "$0"
      scarpia_save' "$PWD/${scarpia_files[0]}"
  ) >"$scarpia_work/log" 2>&1
  scarpia_finish $?
  local name text separator=
  printf '{'
  for name in "${scarpia_outputs[@]}"; do
    [ -e "$scarpia_work/outputs/$name" ] || continue
    IFS= read -r -d '' text <"$scarpia_work/outputs/$name"
    printf '%s"%s": "%s"' "$separator" "$name" "$(printf %s "${text%$'\n'}" | base64 | tr -d '\n')"
    separator=,
  done
  printf '}\n'
}

scarpia_main </dev/null
