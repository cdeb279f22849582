"""Streams rows and NumPy columns through a grundy server. README.md has the set-up."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice

import grpc
import numpy as np
from numpy.typing import NDArray

from grundy.v1 import oracle_pb2 as pb
from grundy.v1.oracle_pb2_grpc import OracleStub

# The replies to batches of these sizes fit the 4 MiB that grpcio accepts by default.
ROWS_PER_BATCH = 4_096
PAIRS_PER_BATCH = 65_536


def evaluate(
    stub: OracleStub, queries: Iterable[pb.Query], *, with_moves: bool = False
) -> Iterator[pb.Answer]:
    """Yields an answer for each query, in order.

    grpcio draws the requests on a thread of its own, so this reads as it writes. A client
    that wrote everything first would be held up by the server's backpressure.
    """

    def requests() -> Iterator[pb.EvaluateRequest]:
        rest = iter(queries)
        while batch := list(islice(rest, ROWS_PER_BATCH)):
            yield pb.EvaluateRequest(queries=batch, with_moves=with_moves)

    for response in stub.EvaluateStream(requests()):
        if response.HasField("refusal"):
            raise ValueError(response.refusal.message)
        yield from response.answers


def nim_products(
    stub: OracleStub, a: NDArray[np.uint64], b: NDArray[np.uint64]
) -> NDArray[np.uint64]:
    """Multiplies two one-dimensional arrays, entry by entry."""
    if a.ndim != 1 or a.shape != b.shape:
        raise ValueError(f"expected two columns of one length, not {a.shape} and {b.shape}")

    def column(part: NDArray[np.uint64]) -> bytes:
        return part.astype("<u8", casting="safe", copy=False).tobytes()

    def requests() -> Iterator[pb.EvaluateColumnsRequest]:
        for start in range(0, len(a), PAIRS_PER_BATCH):
            part = slice(start, start + PAIRS_PER_BATCH)
            pairs = pb.NimProductColumns(a=column(a[part]), b=column(b[part]))
            yield pb.EvaluateColumnsRequest(
                batch_id=start, width=8, count=len(a[part]), nim_product=pairs
            )

    products = np.empty(len(a), dtype=np.uint64)
    for response in stub.EvaluateColumns(requests()):
        if response.HasField("refusal"):
            raise ValueError(response.refusal.message)
        values = np.frombuffer(response.values, dtype="<u8")
        products[response.batch_id : response.batch_id + len(values)] = values
    return products


def main(address: str = "localhost:50051") -> None:
    with grpc.insecure_channel(address) as channel:
        stub = OracleStub(channel)

        duels = (pb.Query(digits_duel=pb.DigitsDuel(n=n)) for n in range(100_000))
        answers = enumerate(evaluate(stub, duels))
        lost = [n for n, answer in answers if answer.evaluation.winner == pb.WINNER_SECOND]
        print("lost duels:", *lost)

        numbers = np.arange(1_000_000, dtype=np.uint64)
        squares = nim_products(stub, numbers, numbers)
        print("squares of 2, 4, 8 and 65536:", *squares[[2, 4, 8, 65536]])


if __name__ == "__main__":
    main(*sys.argv[1:])
