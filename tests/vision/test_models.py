from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from hivesight_models import runtime


def test_threads_that_ask_for_a_model_at_once_get_the_same_one():
    runtime._loaded.cache_clear()
    together = Barrier(4)

    def ask(_):
        together.wait()
        return runtime.load("faces")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1
