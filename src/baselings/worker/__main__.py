import gc
import os

gc.disable()  # importing torch makes no garbage worth looking for

from baselings.worker.server import main  # noqa: E402

main()
os._exit(0)  # skips torch's slow teardown
