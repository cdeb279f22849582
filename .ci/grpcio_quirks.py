"""Checks what only grpcio shows: its v1alpha reflection, and one frame for each tiny batch."""

import sys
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


if __name__ == "__main__":
    main(sys.argv[1])
