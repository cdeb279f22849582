//! Random rules against Python's own evaluation of their text.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use grundy::{Action, Choice, Columns, Custom, Game, Move, Outputs, Reason};

use super::random::Writer;
use super::{positions, query, refusal, tabulated};
use crate::ORACLE;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/rule_oracle.py");

struct Played {
    value: u64,
    /// Each move's clause and loop values, with the value and the positions that it leaves.
    moves: Vec<(Vec<i64>, u64, Vec<Vec<u64>>)>,
}

/// The most winning moves that a custom position lists.
const MOST_LISTED: usize = 4096;

fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> Vec<T> {
    text.split(',').map(|word| word.parse().unwrap()).collect()
}

/// `None` for a fault.
fn read(line: &str) -> Option<Played> {
    let mut parts = line.split('|');
    let value = parts
        .next()
        .filter(|&word| word != "fault")?
        .parse()
        .unwrap();
    let moves = parts.map(|part| {
        let fields: Vec<_> = part.split(':').collect();
        let left = fields[2].split_whitespace().map(numbers).collect();
        (numbers(fields[0]), fields[1].parse().unwrap(), left)
    });
    Some(Played {
        value,
        moves: moves.collect(),
    })
}

/// Python's line for each position of each rule's block.
fn python(rules: &[(String, Vec<u64>)]) -> String {
    let mut command = Command::new("python3");
    command
        .arg(SCRIPT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let child = command.spawn().expect("these tests need python3");
    for (rule, last) in rules {
        let spell = |position: &Vec<u64>| format!("{position:?}").replace(['[', ']', ' '], "");
        let all: Vec<_> = positions(last).iter().map(spell).collect();
        writeln!(child.stdin.as_ref().unwrap(), "{rule}\t{}", all.join(" ")).unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn spelled(chosen: &Move) -> Vec<i64> {
    let Action::Choice(choice) = chosen.action else {
        panic!("{chosen}");
    };
    [&[choice.clause().into()], choice.values()].concat()
}

fn assert_row(rng: &mut Rng, rule: &str, position: &[u64], played: &Played) {
    let oracle = ORACLE
        .clone()
        .with_winning_moves(Some(MOST_LISTED as u32))
        .with_after(true);
    let (checked, mut query) = (rng.choice(&played.moves), query(rule, position));
    if let Some((choice, ..)) = checked {
        query = query.checking(Move::choose(Choice::new(choice[0] as u32, &choice[1..])));
    }
    let (answer, what) = (oracle.evaluate(&query), format!("{rule} at {position:?}"));
    let found = answer
        .evaluation()
        .unwrap_or_else(|| panic!("{what}: {answer:?}"));
    let wins: Vec<_> = played
        .moves
        .iter()
        .filter(|it| it.1 == 0)
        .map(|it| it.0.clone())
        .collect();
    assert_eq!(found.grundy, played.value, "{what}");
    assert_eq!(found.winning_move_count, Some(wins.len() as u64), "{what}");
    assert_eq!(
        Vec::from_iter(found.winning_moves.iter().map(spelled)),
        wins[..wins.len().min(MOST_LISTED)],
        "{what}"
    );
    assert_eq!(found.best_move.is_some(), checked.is_some(), "{what}");
    if let Some((_, value, left)) = checked {
        let best = spelled(&found.best_move.unwrap());
        let is_good = |it: &(Vec<i64>, u64, _)| it.0 == best && (it.1 == 0 || wins.is_empty());
        assert!(played.moves.iter().any(is_good), "{what}");
        assert_eq!(
            found.check.as_ref().unwrap().grundy_after(),
            Some(*value),
            "{what}"
        );
        let left = left
            .iter()
            .map(|part| Game::from(Custom::new(rule, part.clone())));
        assert_eq!(found.after, Some(left.collect()), "{what}");
    }
}

/// Returns the share of the positions that have a fault.
fn assert_as_python(rules: &[(String, Vec<u64>)]) -> f64 {
    let (output, mut rng) = (python(rules), Rng::with_seed(1));
    let mut lines = output.lines().map(read);
    for (rule, last) in rules {
        let all: Vec<_> = positions(last)
            .into_iter()
            .map(|position| (position, lines.next().unwrap()))
            .collect();
        for (position, played) in (0..6)
            .map(|_| &all[rng.usize(..all.len())])
            .collect::<Vec<_>>()
        {
            match played {
                Some(played) => assert_row(&mut rng, rule, position, played),
                None => {
                    let found = refusal(rule, position);
                    // A syntax error would name no position.
                    let is_fault = found.reason == Reason::Invalid && found.message.contains("g(");
                    assert!(is_fault, "{rule}: {found}");
                }
            }
        }

        let sound = all
            .iter()
            .filter_map(|(position, played)| Some((position, played.as_ref()?.value)));
        let (column, values): (Vec<_>, Vec<_>) = sound.unzip();
        let column: Vec<u64> = column.into_iter().flatten().copied().collect();
        let columns = Columns::custom(rule, last.len(), &column).unwrap();
        let labels = ORACLE.label(columns, Outputs::new().with_values());
        assert_eq!(
            labels.map(|it| it.values.iter().collect()).as_ref(),
            Ok(&values),
            "{rule}"
        );
        if values.len() == all.len() {
            assert_eq!(tabulated(rule, last), values, "{rule}");
        } else {
            let found = ORACLE.tabulate(&[rule], last).expect_err(rule);
            assert_eq!(found.reason, Reason::Invalid, "{rule}: {found}");
        }
    }
    output.matches("fault").count() as f64 / output.lines().count() as f64
}

#[test]
fn random_expressions_have_the_values_and_the_faults_that_they_have_in_python() {
    let mut writer = Writer::new(1);
    let rules: Vec<_> = (0..600).map(|_| (writer.formula(), vec![2, 2])).collect();
    let faulty = assert_as_python(&rules);
    assert!((0.1..0.7).contains(&faulty), "{faulty}");
}

#[test]
fn random_games_are_played_as_python_plays_them() {
    let mut writer = Writer::new(2);
    let blocks = [&[24][..], &[5, 4], &[4, 5], &[3, 2, 2], &[2, 1, 2, 1]];
    let rules = blocks
        .iter()
        .cycle()
        .take(300)
        .map(|last| (writer.rule(last.len()), last.to_vec()));
    let faulty = assert_as_python(&rules.collect::<Vec<_>>());
    assert!((0.02..0.5).contains(&faulty), "{faulty}");
}

/// These have more passes than one column holds, or more options than are gathered at once.
#[test]
fn long_loops_are_played_as_python_plays_them() {
    let rules = [
        (
            "g(n): g(n - k) for k in range(1, n + 1) if gcd(n, k) == 1",
            vec![560],
        ),
        // Columns of numbers on both sides of 2^22, which is as far as floats find their divisors.
        (
            "g(n): 0 for k in range(700) if gcd(2 ** 22 + 300 - 90 * n - k, k * k * 8 - n) % 3 == 1",
            vec![8],
        ),
        (
            "g(n): g(gcd(n * 83160 + k % 2 * k, k ** 3 % 2 ** 22) % n) for k in range(40 * n)",
            vec![49],
        ),
        // Runs of sums that go up, down, in strides and nowhere.
        (
            "g(n): g(k) + g(n - 1 - k) + g(2 * k) + g(n // 3) for k in range(n // 2)",
            vec![300],
        ),
        (
            "g(n): g(i) + g(j) for i in range(n) for j in range(n - i) if (i ^ j) % 3",
            vec![40],
        ),
        (
            "g(n): g(n - 1 - k % 5) for k in range(40000 * (n % 3)) if k % 7",
            vec![4],
        ),
        (
            "g(a, b): g(a - 2, b + 1); g(a - 2, b - 1); g(a + 1, b - 2); g(a - 1, b - 2)",
            vec![30, 30],
        ),
        (
            "g(n): g(n // 2) if n and n % 2 == 0; g(3 * n + 1) if n > 1 and n % 2; g(1) if n > 9",
            vec![200],
        ),
    ];
    assert!(assert_as_python(&rules.map(|(rule, last)| (rule.to_owned(), last))) == 0.0);
}
