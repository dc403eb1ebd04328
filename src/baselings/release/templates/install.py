"""Sets up the checker in .venv, beside this file. Add --notebook to get Jupyter too."""

import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("This needs Python 3.11 or newer.")

os.chdir(Path(__file__).resolve().parent)
Path(".baselings").mkdir(exist_ok=True)
venv.create(".venv", with_pip=True, symlinks=os.name != "nt")
python = Path(".venv", "Scripts" if os.name == "nt" else "bin", "python")
kit = "./kit[notebook]" if "--notebook" in sys.argv else "./kit"
if subprocess.call([python, "-m", "pip", "install", "--constraint", "kit/constraints.txt", kit]):
    sys.exit("The installation failed. The lines above say why.")

activate = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
print(f"\nReady. In this folder, run:\n\n    {activate}\n    baselings watch\n")
