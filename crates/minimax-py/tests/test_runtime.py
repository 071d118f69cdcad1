"""Progress, the GIL and interruption."""

import _thread
import signal
import threading

import minimax_entropy as me
import pytest

TIMEOUT_SECONDS = 60


def test_ctrl_c_from_other_thread_cancels_fit(raster):
    # A shell starts its background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def interrupt_after_start():
        if started.wait(TIMEOUT_SECONDS):
            _thread.interrupt_main()

    interrupter = threading.Thread(target=interrupt_after_start)
    model = me.IsingNetwork(graph="free", bootstrap=100_000, progress=lambda *_: started.set())
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(raster)
    interrupter.join()
    assert not hasattr(model, "summary_")


def test_progress_exception_cancels_fit(raster):
    def raise_stage(stage, completed_work, total_work):
        raise LookupError(stage, completed_work, total_work)

    with pytest.raises(LookupError) as error:
        me.IsingNetwork(graph="free", bootstrap=100_000, progress=raise_stage).fit(raster)
    assert [type(argument) for argument in error.value.args] == [str, int, int]
