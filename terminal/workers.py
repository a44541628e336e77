"""How a process that works for another one behaves."""

import os
import signal
import threading
from multiprocessing import parent_process

from threadpoolctl import threadpool_limits


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent cancels what is left
    threadpool_limits(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever after their parent is killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
