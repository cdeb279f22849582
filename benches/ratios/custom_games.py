"""The games of custom.rs as cached functions. Prints what `grundy values` does for GAME LAST."""

import sys
from functools import cache
from math import gcd

GAME, LAST = sys.argv[1], int(sys.argv[2])
DIVISORS: list[list[int]] = []


def mex(options: set[int]) -> int:
    value = 0
    while value in options:
        value += 1
    return value


@cache
def wythoff(a: int, b: int) -> int:
    options = {wythoff(k, b) for k in range(a)} | {wythoff(a, k) for k in range(b)}
    return mex(options | {wythoff(a - k, b - k) for k in range(1, min(a, b) + 1)})


@cache
def cut(a: int, b: int) -> int:
    return mex(
        {
            cut(i, j) ^ cut(i, b - j) ^ cut(a - i, j) ^ cut(a - i, b - j)
            for i in range(1, a)
            for j in range(1, b)
        }
    )


@cache
def coprime(n: int) -> int:
    return mex({coprime(n - k) for k in range(1, n + 1) if gcd(n, k) == 1})


@cache
def divisor(n: int) -> int:
    return mex({divisor(n - d) for d in DIVISORS[n]})


@cache
def digit(n: int) -> int:
    powers = (1, 10, 100, 1000, 10_000, 100_000, 1_000_000)
    return mex({digit(n // (10 * p) * p + n % p) for p in powers if p <= n})


def main() -> None:
    sizes, game = range(LAST + 1), globals()[GAME]
    if game is divisor:
        DIVISORS.extend([] for _ in sizes)
        for d in sizes[1:]:
            for multiple in sizes[2 * d :: d]:
                DIVISORS[multiple].append(d)
    if game in (wythoff, cut):
        print("\n".join("\t".join(str(game(a, b)) for b in sizes) for a in sizes))
    else:
        print("\n".join(str(game(n)) for n in sizes))


if __name__ == "__main__":
    main()
