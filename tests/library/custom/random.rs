//! Seeded rules that use the whole language. Each reaches few positions, and some have faults.

use fastrand::Rng;

const CONSTANTS: &str =
    "K = 2 ** 3 - 5; S = [2, 5, -1, 2, K]; E = [(0, 1), (2, 1), (1, 3)]; R = [(1,), (), (4, 2)]";
const NUMBERS: [&str; 14] = [
    "0", "1", "1", "2", "2", "3", "5", "7", "10", "K", "True", "0x1f", "0b11", "1_000",
];
const LARGE: [&str; 5] = [
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "4294967296",
    "4294967295",
    "3037000500",
];
const OPERATORS: [&str; 18] = [
    "+", "+", "-", "-", "*", "//", "%", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "and",
    "or",
];

pub struct Writer {
    pub rng: Rng,
    /// The parameters, and the loop variables so far.
    names: Vec<String>,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            names: Vec::new(),
        }
    }

    /// Each position has one move, whose loop value is that of an expression.
    pub fn formula(&mut self) -> String {
        self.names = vec!["a".to_owned(), "b".to_owned()];
        let expression = self.expression(3);
        format!("{CONSTANTS}; g(a, b): 0 for v in [{expression}]")
    }

    pub fn rule(&mut self, parameters: usize) -> String {
        let own: Vec<_> = ["a", "b", "c", "d"][..parameters]
            .iter()
            .map(|&name| name.to_owned())
            .collect();
        let clauses = self.several(1..4, "; ", |this| {
            this.names.clone_from(&own);
            this.clause(parameters)
        });
        format!("{CONSTANTS}; g({}): {clauses}", own.join(", "))
    }

    fn pick<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.rng.usize(..texts.len())]
    }

    fn several(
        &mut self,
        count: std::ops::Range<usize>,
        between: &str,
        mut write: impl FnMut(&mut Self) -> String,
    ) -> String {
        let parts: Vec<_> = (0..self.rng.usize(count)).map(|_| write(self)).collect();
        parts.join(between)
    }

    fn name(&mut self) -> String {
        self.names[self.rng.usize(..self.names.len())].clone()
    }

    fn declare(&mut self) -> String {
        let name = format!("v{}", self.names.len());
        self.names.push(name.clone());
        name
    }

    /// Operators follow each other without brackets, so precedence decides.
    fn expression(&mut self, depth: u32) -> String {
        let mut text =
            self.pick(&["", "", "", "", "", "", "not "]).to_owned() + &self.operand(depth);
        for _ in 0..self.rng.u32(..=depth + 1) {
            text += &format!(" {} {}", self.pick(&OPERATORS), self.operand(depth));
        }
        text
    }

    fn operand(&mut self, depth: u32) -> String {
        let sign = self.pick(&["", "", "", "", "", "", "-", "~", "+", "- -"]);
        let atom = match self.rng.u8(..if depth == 0 { 20 } else { 40 }) {
            0 if self.rng.bool() => self.pick(&LARGE).to_owned(),
            0..8 => self.pick(&NUMBERS).to_owned(),
            8..20 => self.name(),
            _ => self.compound(depth - 1),
        };
        sign.to_owned() + &atom
    }

    fn compound(&mut self, depth: u32) -> String {
        let [x, y, z] = [(); 3].map(|()| self.expression(depth));
        let (source, atom) = (self.source(depth), self.operand(depth));
        match self.rng.u8(..17) {
            0 | 1 => format!("({x})"),
            2 => format!("({x} if {y} else {z})"),
            3 => format!("{}({x}, {y})", self.pick(&["min", "max", "gcd"])),
            4 => format!("{}({x}, {y}, {z})", self.pick(&["min", "max"])),
            5 => format!("{}({x})", self.pick(&["abs", "isqrt", "popcount"])),
            6 => format!("{}({source})", self.pick(&["len", "min", "max"])),
            7 => format!("({atom} {} {source})", self.pick(&["in", "not in"])),
            8 => format!("{source}[({x}) % 3 - 1]"),
            9 => format!(
                "(({x}, {y}) in {})",
                self.pick(&["E", "[(a, 1), (0, 0)]", "[]"])
            ),
            10 => format!("E[({x}) % 7 - 3][({y}) % 2]"),
            11 => format!(
                "({atom} ** (({x}) % {}))",
                self.pick(&["3", "4", "66", "-2"])
            ),
            12 => format!("({atom} ** 2 ** (({x}) % 2))"),
            13 => format!(
                "({atom} + 1 {} ({x}) % 5 + 1 & ({y}))",
                self.pick(&["<<", ">>"])
            ),
            14 => format!("({atom} {} ({x}) % 70 - 1)", self.pick(&["<<", ">>"])),
            15 => format!("({atom} and ({x}) // {atom})"),
            _ => format!("len({})", self.pick(&["E", "R", "R[a % 3]"])),
        }
    }

    /// A short list of numbers.
    fn source(&mut self, depth: u32) -> String {
        let [x, y] = [(); 2].map(|()| self.operand(depth));
        match self.rng.u8(..9) {
            0 => format!("range({x} % 5)"),
            1 => format!("range({x} % 4 - 1, {y} % 6)"),
            2 => format!(
                "range({x} % 7, {y} % 7 - 1, {})",
                self.pick(&["2", "-1", "-3", "a - 2"])
            ),
            3 => format!("divisors({x} % 40)"),
            4 => format!(
                "{}({})",
                self.pick(&["divisors", "prime_factors"]),
                self.pick(&["a", "a", "6 * a"])
            ),
            5 => format!("[{x}, {y}]"),
            6 => format!("({x}, 1, {y},)"),
            7 => format!("R[{x} % 3]"),
            _ => "S".to_owned(),
        }
    }

    fn clause(&mut self, parameters: usize) -> String {
        let mut parts = self.several(0..4, "", |this| match this.rng.u8(..6) {
            0 | 1 => format!(" if {}", this.expression(1)),
            2 if this.names.len() == parameters => {
                let list = this.pick(&["E", "[(a, 1), (2, a - 1)]", "[]"]);
                format!(" for {}, {} in {list}", this.declare(), this.declare())
            }
            _ => {
                let source = this.source(0);
                format!(" for {} in {source}", this.declare())
            }
        });
        // The outcomes of such a loop are evenly spaced, which has a path of its own.
        let is_linear = self.rng.u8(..3) == 0;
        if is_linear {
            let range = self.pick(&["1, a + 1", "1, 4", "a, 0, -1", "1, a, 2", "2, a + 3"]);
            parts += &format!(" for k in range({range})");
        }
        let terms = self.several(0..6, " + ", |this| this.term(parameters, is_linear));
        match self.rng.bool() {
            _ if terms.is_empty() => format!("0{parts}"),
            true => terms + &parts,
            false => self.term(parameters, is_linear) + &parts,
        }
    }

    /// One argument falls, and those after it may grow. A few terms may lead round in a cycle.
    fn term(&mut self, parameters: usize, is_linear: bool) -> String {
        let falling = if is_linear {
            0
        } else {
            self.rng.usize(..parameters)
        };
        let arguments: Vec<_> = (0..parameters)
            .map(|at| {
                let (own, x) = (self.names[at].clone(), self.operand(0));
                match (at.cmp(&falling), is_linear) {
                    (std::cmp::Ordering::Less, _) => own,
                    (std::cmp::Ordering::Equal, true) => self
                        .pick(&["a - k", "a - 2 * k", "-k + a", "a - 1"])
                        .to_owned(),
                    (_, true) => own + self.pick(&["", "", " - k", " + k", " * 0 + k"]),
                    _ if self.rng.u8(..60) == 0 => format!("{x} % 3"),
                    (std::cmp::Ordering::Equal, _) => format!("{own} - 1 - {x} % 3"),
                    _ if self.rng.bool() => own,
                    _ => format!("{x} % 6"),
                }
            })
            .collect();
        let (position, x) = (format!("g({})", arguments.join(", ")), self.operand(0));
        match self.rng.u8(..12) {
            0 => format!("{x} % 4 * {position}"),
            1 => format!("{position} * ({x} % 5 - 1)"),
            _ => position,
        }
    }
}
