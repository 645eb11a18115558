import asyncio
import inspect

import pytest

from net.namespaces import Lan


@pytest.fixture
def lan(cabo):
    lan = Lan(cabo)
    try:
        lan.build()
        yield lan
    finally:
        cabo.end_all()
        lan.remove()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Each async test gets an event loop of its own."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(test(*(pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters)))
    return True
