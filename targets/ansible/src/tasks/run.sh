# Runs one script, and prints its outputs as a JSON map of Base64. What it says itself goes to standard error.
scarpia_main() {
  set -o pipefail
  scarpia_work=$(mktemp -d) || exit
  trap 'rm -rf "$scarpia_work"' EXIT
  mkdir "$scarpia_work/package" "$scarpia_work/outputs" && cd "$scarpia_work/package" || exit
  set -- "${scarpia_files[@]}"
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "./$1")" && printf %s "$2" | base64 -d >"./$1" && chmod +x "./$1" || exit
    shift 2
  done
  scarpia_choose "$PWD/${scarpia_files[0]}"
  [ "$scarpia_timeout" = 0 ] ||
    scarpia_command=("$(command -v timeout || echo timeout)" -k 5 "$scarpia_timeout" "${scarpia_command[@]}")
  # The log is a file, since a server that the script starts would hold a pipe open.
  (
    for scarpia_name in "${scarpia_unset[@]}" "${scarpia_outputs[@]}"; do unset "$scarpia_name" || exit; done
    export "${scarpia_inputs[@]}" SCARPIA_OUTPUTS="$scarpia_work/outputs" SCARPIA_OUTPUT_NAMES="${scarpia_outputs[*]}" || exit
    exec "${scarpia_command[@]}"
  ) >"$scarpia_work/log" 2>&1
  local status=$?
  cat "$scarpia_work/log" >&2
  [ "$status" != 124 ] || [ "$scarpia_timeout" = 0 ] || echo "timed out after $scarpia_timeout s" >&2
  [ "$status" = 0 ] || exit "$status"
  scarpia_report
}

# A shell script is sourced, so that its variables can be read when it ends, with the options of its first line.
# A script for another interpreter is left to that.
scarpia_choose() {
  local line words=() word options=() interpreter=
  IFS= read -r line <"$1"
  [ "${line:0:2}" != '#!' ] || read -r -a words <<<"${line:2}"
  for word in "${words[@]}"; do
    case $interpreter:${word##*/} in
      :env | :-* | *:- | *:--) ;;
      :*) interpreter=${word##*/} ;;
      *) options+=("$word") ;;
    esac
  done
  case $interpreter in
    '' | bash | sh | dash | ash | ksh)
      scarpia_command=("$BASH" "${options[@]}" -c '
        scarpia_save() {
          { local scarpia_status=$? scarpia_name IFS=" "; set +x; } 2>/dev/null
          for scarpia_name in $SCARPIA_OUTPUT_NAMES; do
            [ ! -e "$SCARPIA_OUTPUTS/$scarpia_name" ] || continue
            case $(declare -p "$scarpia_name" 2>/dev/null || :) in
              "declare -"[aA]*) : >|"$SCARPIA_OUTPUTS/.array.$scarpia_name" && continue ;;
            esac
            [ -z "${!scarpia_name+set}" ] ||
              printf "%s\n" "${!scarpia_name}" >"$SCARPIA_OUTPUTS/$scarpia_name" || return "$scarpia_status"
          done
          : >|"$SCARPIA_OUTPUTS/.saved"
          return "$scarpia_status"
        }
        trap scarpia_save EXIT
        . "$0"
        scarpia_save' "$1")
      ;;
    *) scarpia_command=("$1") ;;
  esac
}

scarpia_report() {
  local name text separator=
  printf '{'
  for name in "${scarpia_outputs[@]}"; do
    if [ -e "$scarpia_work/outputs/$name" ]; then
      text=$(base64 <"$scarpia_work/outputs/$name" | tr -d '\n') || exit
      printf '%s"%s": "%s"' "$separator" "$name" "$text"
      separator=,
    elif [ -e "$scarpia_work/outputs/.array.$name" ]; then
      echo "the output $name is a bash array: give a list or a map as JSON" >&2
      exit 1
    elif [ ! -e "$scarpia_work/outputs/.saved" ]; then
      echo "the script's variables cannot be read: write the output $name to \$SCARPIA_OUTPUTS/$name" >&2
      exit 1
    fi
  done
  printf '}\n'
}

scarpia_main </dev/null
