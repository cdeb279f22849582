"""Checks what only grpcio shows: its reflection, tiny frames, Unix sockets and idle reconnects."""

import subprocess
import sys
import tempfile
import time

import grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from grundy.v1 import oracle_pb2 as pb
from grundy.v1.oracle_pb2_grpc import OracleStub

BATCHES = 40_000


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        services = set(ProtoReflectionDescriptorDatabase(channel).get_services())
        assert {"grundy.v1.Oracle", "grpc.health.v1.Health"} <= services, services

        requests = (
            pb.EvaluateRequest(batch_id=n, queries=[pb.Query(digits_duel={"n": 2 * n + 1})])
            for n in range(BATCHES)
        )
        responses = OracleStub(channel).EvaluateStream(requests)
        time.sleep(8)
        found = [(r.batch_id, r.answers[0].evaluation.grundy) for r in responses]
        assert found == [(n, n + 1) for n in range(BATCHES)]


def near_the_idle_timeout_on_a_unix_socket() -> None:
    with tempfile.TemporaryDirectory() as folder:
        address = f"unix:{folder}/socket"
        server = subprocess.Popen(
            ["grundy", "serve", "--listen", address, "--idle-timeout", "50ms"]
        )
        try:
            with grpc.insecure_channel(
                address, [("grpc.default_authority", "localhost")]
            ) as channel:
                grpc.channel_ready_future(channel).result(60)
                for call in range(200):
                    OracleStub(channel).GetInfo(pb.GetInfoRequest(), timeout=60)
                    time.sleep(0.047 + call % 20 * 0.0003)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main(sys.argv[1])
    near_the_idle_timeout_on_a_unix_socket()
