#!/usr/bin/env bash
# Builds the image: a supported Python and a CPU build of torch, in a folder that any user can read.
# The kit itself stays in source/, which is closed to students' code.
set -euo pipefail
source=$(dirname "$(realpath "$0")")
home=/opt/baselings
export DEBIAN_FRONTEND=noninteractive

apt-get update
apt-get install -y python3 python3-venv libseccomp2

python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11, 1))'; then
    python3 -m venv $home/tools
    $home/tools/bin/pip install uv
    export UV_PYTHON_INSTALL_DIR=$home/python
    $home/tools/bin/uv python install 3.12
    python=$($home/tools/bin/uv python find 3.12)
fi
"$python" -m venv $home/venv

pip=("$home/venv/bin/pip" install --no-cache-dir --constraint "$source/kit/constraints.txt")
"${pip[@]}" --no-deps --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" torch
"${pip[@]}" --requirement "$source/requirements.txt"
chmod -R a+rX $home
