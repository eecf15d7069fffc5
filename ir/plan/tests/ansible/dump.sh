# Writes every input whose name starts with x_ to the file `out`.
for name in "${!x_@}"; do printf '%s=%s\n' "$name" "${!name}"; done >"$out"
