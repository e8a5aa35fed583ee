#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail

source=$(cd "$(dirname "$0")" && pwd)
[ -d "$source/engine" ] || source=$source/source
environment=$(dirname "$source")/environment

# Gradescope's own harness runs on the system's Python, so nothing is installed into that.
if ! python3 -m venv "$environment"; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y python3 python3-venv
    python3 -m venv --clear "$environment"
fi
python=$environment/bin/python
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "The grader needs Python 3.10 or later. Choose Ubuntu 22.04 or a later base image." >&2
    exit 1
fi
"$python" -m pip install --no-cache-dir --disable-pip-version-check -r "$source/requirements.txt"

# Better a failed build than a failure for every student.
cd "$source/engine"
"$python" -m compileall -q grader
"$python" -c 'import grader.handout.gradescope.run, grader.grading.workers.process'
