#!/bin/sh
# usage: mount.sh DIR LOWER [SOURCE TARGET]...
# Run in a private mount namespace. Mounts a throw-away overlay of LOWER, with each SOURCE read-only at
# TARGET, says "ready", and keeps the namespace alive until its input closes.
set -eu
dir=$1 lower=$2
shift 2

mount -t tmpfs scratch "$dir"
cd "$dir"
mkdir upper work live tree
mount -t overlay overlay -o "lowerdir=$lower,upperdir=upper,workdir=work,redirect_dir=on,metacopy=on" live
# The same files with nothing mounted in them, as a disk image would be.
mount --bind live tree

mount -t proc proc live/proc
for device in null zero urandom; do
    [ -e "live/dev/$device" ] || touch "live/dev/$device"
    mount --bind "/dev/$device" "live/dev/$device"
done
while [ $# -gt 0 ]; do
    mkdir -p "live$2"
    mount --bind -o ro "$1" "live$2"
    shift 2
done

echo ready
read -r _ || true
