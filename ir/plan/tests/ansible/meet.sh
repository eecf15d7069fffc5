# Succeeds only if another instance runs at the same time.
touch "$log.$SCARPIA_ENTITY"
for _ in $(seq 300); do
  [ "$(find "$log".* | wc -l)" -lt 2 ] || exit 0
  sleep 0.1
done
exit 1
