//! What was asked before changes no answer and no refusal.
//!
//! The cache is keyed by the rule, so a game with a new name starts cold.

use fastrand::Rng;
use grundy::{Columns, Oracle, Outputs};

use super::query;

/// Each rule has positions on both sides of the work limit, or of a fault.
const RULES: [(&str, &[u64]); 7] = [
    ("@(n): @(n - k) for k in range(1, n + 1) if k % 3", &[600]),
    ("@(n): @(i) + @(n - 1 - i) for i in range(n)", &[1500]),
    ("@(n): @(n - 1); @(n // 2) if n", &[30_000]),
    (
        "@(a, b): @(a - k, b + k) for k in range(1, a + 1); @(a, b - 1)",
        &[40, 40],
    ),
    (
        "@(n): @(n - 2) if 9 // (n - 31) < 99; @(n - 4) if 9 // (n - 45) < 99",
        &[90],
    ),
    ("@(n): @(n - 2); @(n + 4) if n % 20 == 11", &[60]),
    ("@(n): @(n - 2); @(n + 2) if n % 2 and n > 30", &[60]),
];

#[test]
fn answers_and_refusals_are_the_same_with_a_warm_cache_and_a_cold_one() {
    let (oracle, mut rng) = (
        Oracle::default().with_work_limit(300_000).with_moves(true),
        Rng::with_seed(1),
    );
    let mut names = (1000..).map(|number| format!("game{number}"));
    for (rule, last) in RULES {
        let ask = |name: &str, all: &[&Vec<u64>]| -> Vec<String> {
            let queries: Vec<_> = all
                .iter()
                .map(|position| query(&rule.replace('@', name), position))
                .collect();
            let answers = oracle.evaluate_batch(&queries);
            answers
                .iter()
                .map(|answer| format!("{answer:?}").replace(name, "g"))
                .collect()
        };
        let position = |round: u64| {
            last.iter()
                .map(|last| rng.u64(..=last >> (round % 3 * 2)))
                .collect()
        };
        let all: Vec<Vec<u64>> = (0..24).map(position).collect();
        let mut cases: Vec<_> = all
            .iter()
            .map(|position| (position, ask(&names.next().unwrap(), &[position]).remove(0)))
            .collect();
        let refused = cases
            .iter()
            .filter(|(_, cold)| cold.contains("Refus"))
            .count();
        assert!((1..cases.len()).contains(&refused), "{rule}: {refused}");

        for starts_with_a_block in [false, true] {
            let name = names.next().unwrap();
            let text = rule.replace('@', &name);
            if starts_with_a_block {
                let small: Vec<_> = last.iter().map(|last| last / 8).collect();
                _ = oracle.tabulate(&[&text], &small);
            }
            rng.shuffle(&mut cases);
            let (all, cold): (Vec<_>, Vec<_>) = cases.iter().cloned().unzip();
            for (position, cold) in &cases {
                assert_eq!(&ask(&name, &[position])[0], cold, "{rule} at {position:?}");
            }
            assert_eq!(ask(&name, &all), cold, "{rule}");
            assert_eq!(ask(&names.next().unwrap(), &all), cold, "{rule}");

            let column: Vec<u64> = all.into_iter().flatten().copied().collect();
            let [warm, cold] = [name, names.next().unwrap()].map(|name| {
                let text = rule.replace('@', &name);
                let columns = Columns::custom(&text, last.len(), &column).unwrap();
                let found = (
                    oracle.label(columns, Outputs::new().with_values()),
                    oracle.tabulate(&[&text], last),
                );
                format!("{found:?}").replace(&name, "g")
            });
            assert_eq!(warm, cold, "{rule}");
        }
    }
}
