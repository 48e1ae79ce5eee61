#!/usr/bin/env bash
# Runs a command with lavapipe, Mesa's Vulkan driver for the CPU, so that WebGPU has an adapter without a GPU.
# Debian 12's is too old to give one, so this takes conda-forge's.
set -euo pipefail

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/threadwise/lavapipe
driver=$prefix/share/vulkan/icd.d/lvp_icd.$(uname -m).json
if [ ! -f "$driver" ]; then
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge mesa-lavapipe libvulkan-loader
fi
VK_DRIVER_FILES=$driver LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec "$@"
