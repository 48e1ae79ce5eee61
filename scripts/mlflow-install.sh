#!/usr/bin/env bash
# Installs MLflow's server for the test that logs runs to it. It needs Python 3.10 or later.
set -euo pipefail
folder=${XDG_CACHE_HOME:-$HOME/.cache}/threadwise/mlflow

if [ ! -x "$folder/bin/mlflow" ]; then
  python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --no-compile --disable-pip-version-check mlflow==3.19.0
fi
