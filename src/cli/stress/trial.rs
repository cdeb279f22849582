//! One run of the program, beside our own answers.

use super::program::{End, Program, Run};
use crate::cli::Failure;
use crate::cli::backend::Backend;
use crate::cli::commentary::explanations;
use crate::cli::draw::Screen;
use crate::cli::judge::{Case, Problem, explain_product};
use crate::{Oracle, Query, Style};

/// How much of each of the program's outputs is shown.
const SHOWN_BYTES: usize = 2000;

pub struct Trial {
    pub cases: Vec<Case>,
    input: String,
    expected: Vec<String>,
    run: Run,
}

impl Trial {
    pub async fn run(
        program: &Program,
        problem: Problem,
        cases: Vec<Case>,
    ) -> Result<Self, Failure> {
        let input =
            problem.header(cases.len() as u64) + &cases.iter().map(Case::input).collect::<String>();
        let output = |case: &Case| {
            let answer = Oracle::default().evaluate(&case.clone().into_query());
            answer
                .value()
                .map(|value| case.output(value))
                .map_err(|bad| Failure::Answer(bad.to_string()))
        };
        let expected = cases.iter().map(output).collect::<Result<_, _>>()?;
        let run = program.run(&input).await;
        let run = run.map_err(|error| {
            Failure::Usage(format!("cannot run {:?}: {error}", program.command[0]))
        })?;
        Ok(Self {
            cases,
            input,
            expected,
            run,
        })
    }

    pub fn has_timed_out(&self) -> bool {
        matches!(self.run.end, End::TimedOut)
    }

    /// What went wrong, if anything did.
    pub fn fault(&self) -> Option<String> {
        let expected = self.expected.concat();
        Some(match self.run.end {
            End::TimedOut => "the program timed out (--timeout)".to_owned(),
            End::Flooded => "the program printed without end".to_owned(),
            End::Exited(status) if !status.success() => format!("the program crashed ({status})"),
            End::Exited(_) if tokens(&self.run.output).eq(tokens(expected.as_bytes())) => {
                return None;
            }
            End::Exited(_) => "the program gave a wrong answer".to_owned(),
        })
    }

    /// The first case whose answer is wrong or missing.
    pub fn first_wrong(&self) -> Option<&Case> {
        let mut found = tokens(&self.run.output);
        let mut is_wrong = |expected: &String| {
            tokens(expected.as_bytes()).any(|token| found.next() != Some(token))
        };
        self.cases
            .iter()
            .zip(&self.expected)
            .find_map(|(case, expected)| is_wrong(expected).then_some(case))
    }

    pub fn report(&self) -> String {
        let (input, expected, output) =
            (&self.input, self.expected.concat(), shown(&self.run.output));
        let mut report = format!("Input:\n{input}\nExpected:\n{expected}\nGot:\n{output}");
        if !self.run.errors.is_empty() {
            report += &format!("\nStandard error:\n{}", shown(&self.run.errors));
        }
        let printed = tokens(&self.run.output).count();
        if printed > 0
            && self.cases.len() > 1
            && printed == tokens(self.expected[0].as_bytes()).count()
        {
            report += "\nIf the program reads only one case, give --single.\n";
        }
        match self.first_wrong() {
            Some(case) => report + "\nExplanation:\n" + &explanation(case),
            None => report,
        }
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The start of some output, with nothing in it that a terminal would obey.
fn shown(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN_BYTES)]);
    let visible = |c: char| {
        if c.is_control() {
            c.escape_debug().collect()
        } else {
            c.to_string()
        }
    };
    let lines = text
        .lines()
        .map(|line| line.chars().map(visible).collect::<String>() + "\n");
    lines
        .chain((bytes.len() > SHOWN_BYTES).then(|| "...\n".to_owned()))
        .collect()
}

fn explanation(case: &Case) -> String {
    let oracle = Oracle::default();
    match case.clone().into_game() {
        Ok(game) => {
            let (backend, screen) = (Backend::Local(oracle), Screen::detect());
            let texts = explanations(&backend, &screen, &[game.into()], Style::Plain);
            texts.unwrap_or_default().concat()
        }
        Err([a, b]) => {
            let product = oracle.evaluate(&Query::multiply(a, b));
            explain_product([a, b], product.value().unwrap_or_default())
        }
    }
}
