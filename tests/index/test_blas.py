import numpy  # noqa: F401 (it loads the BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from linker.index.blas import one_blas_thread

pytestmark = pytest.mark.skipif(not threadpool_info(), reason="this BLAS has no pool of threads to set")


def threads():
    return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_the_callers_setting_comes_back_when_the_last_of_two_overlapping_holders_leaves():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        before = threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == before
