"""The tests need the installed package, and the `grundy` command on the PATH."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

import pytest

import grundy


class Server(NamedTuple):
    address: str
    process: subprocess.Popen[str]


@pytest.fixture(scope="session")
def serve() -> Iterator[Callable[..., Server]]:
    with ExitStack() as stack:

        def start(*flags: str) -> Server:
            command = ["grundy", "serve", "--listen", "127.0.0.1:0", "--log-format", "json", *flags]
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            lines = map(json.loads, process.stderr)
            return Server(next(x["address"] for x in lines if x["message"] == "listening"), process)

        yield start


@pytest.fixture(scope="session")
def address(serve: Callable[..., Server]) -> str:
    return serve().address


@pytest.fixture(params=["in process", "through a server"])
def oracle(request: pytest.FixtureRequest, address: str) -> grundy.Methods:
    return grundy.Oracle() if request.param == "in process" else grundy.connect(address)
