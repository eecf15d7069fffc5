# Appends the call to the log, with its inputs `a` and `b`. It fails if a file beside the log names it.
call="$SCARPIA_ENTITY $SCARPIA_OPERATION"
echo "$call${a+ $a}${b+ $b}${MACHINE+ on $MACHINE}" >>"$log"
! grep -qsxF "$call" "$log.fail" || exit 1
made="by $SCARPIA_ENTITY"
