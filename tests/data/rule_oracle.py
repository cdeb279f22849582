"""Plays rules by having Python evaluate their text.

Each line of input is a rule, a tab, and positions such as `3,4` with spaces between them. Each
position gets a line of output: `fault`, or its value and then each move after a `|`. A move is its
clause and loop values, the value that it leaves, and the positions that it leaves, with colons
between those three.
"""

import ast
import math
import re
import sys
from dataclasses import dataclass
from types import CodeType

Position = tuple[int, ...]


@dataclass
class Outcome:
    """Positions side by side, each with its number of copies."""

    terms: list[tuple[Position, int]]

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(self.terms + other.terms)

    def __mul__(self, count: int) -> "Outcome":
        return Outcome([(position, copies * count) for position, copies in self.terms])

    __rmul__ = __mul__


def fitting(value: object) -> object:
    if isinstance(value, float) or (isinstance(value, int) and not -(2**63) <= value < 2**63):
        raise OverflowError
    return value


class Within64Bits(ast.NodeTransformer):
    """Passes the result of every operation through `fitting`."""

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):
            return ast.Call(ast.Name("fitting", ast.Load()), [node], [])
        return node


def divisors(n: int) -> list[int]:
    if n < 0:
        raise ValueError
    return [d for d in range(1, n + 1) if n % d == 0]


FUNCTIONS = {
    "fitting": fitting,
    "divisors": divisors,
    "prime_factors": lambda n: [p for p in divisors(n) if len(divisors(p)) == 2],
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "popcount": lambda n: bin(n).count("1"),
}


def compiled(clause: str) -> CodeType:
    """A list of each pass's outcome and loop values. A loop of one pass makes it valid Python."""
    starts = (word.start() for word in re.finditer(r" (for|if) |$", clause))
    cut = next(at for at in starts if clause[:at].count("(") == clause[:at].count(")"))
    names = ",".join(re.findall(r" for ([\w, ]+?) in ", clause))
    text = f"[({clause[:cut]}, [{names}]) for _ in [0] {clause[cut:]}]"
    tree = Within64Bits().visit(ast.parse(text, mode="eval"))
    return compile(ast.fix_missing_locations(tree), "rule", "eval")


class Game:
    def __init__(self, rule: str) -> None:
        heading, clauses = rule.split(": ")
        *constants, heading = heading.split("; ")
        name, *self.parameters = re.findall(r"\w+", heading)
        self.names = {**FUNCTIONS, name: lambda *position: Outcome([(position, 1)])}
        exec("\n".join(constants), self.names)
        self.clauses = [compiled(clause) for clause in clauses.split("; ")]
        self.values: dict[Position, int | None] = {}

    def moves(self, position: Position) -> list[tuple[list[int], int, list[Position]]]:
        names = self.names | dict(zip(self.parameters, position, strict=True))
        moves = []
        for index, clause in enumerate(self.clauses):
            for outcome, variables in eval(clause, names):
                terms = outcome.terms if outcome else []
                if all(min(*part, copies) >= 0 for part, copies in terms):
                    left = [part for part, copies in terms for _ in range(copies)]
                    value = 0
                    for part in left:
                        value ^= self.value(part)
                    moves.append(([index, *variables], value, left))
        return moves

    def value(self, position: Position) -> int:
        # A position that is open, or has failed, holds None.
        if position not in self.values:
            self.values[position] = None
            options = {value for _, value, _ in self.moves(position)}
            self.values[position] = min(set(range(len(options) + 1)) - options)
        if (value := self.values[position]) is None:
            raise ValueError
        return value

    def line(self, position: Position) -> str:
        try:
            parts = [str(self.value(position))]
        except (ArithmeticError, IndexError, ValueError):
            return "fault"
        for choice, value, left in self.moves(position):
            parts.append(f"{spelled(choice)}:{value}:{' '.join(map(spelled, left))}")
        return "|".join(parts)


def spelled(numbers: Position | list[int]) -> str:
    return ",".join(str(int(number)) for number in numbers)


def main() -> None:
    for line in sys.stdin.read().splitlines():
        rule, positions = line.split("\t")
        game = Game(rule)
        for position in positions.split():
            print(game.line(tuple(map(int, position.split(",")))))


if __name__ == "__main__":
    main()
