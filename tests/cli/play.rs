use crate::run;

#[test]
fn a_duel_gives_reasons_hints_and_undo_and_ends() {
    let out = run(
        "play digits-duel --n 4",
        "undo\n3\nwhat\n1\nhint\nundo\nhint\r\n2\n1\n",
    )
    .ok();
    let mut rest = out.as_str();
    for words in [
        "n = 4: 2 3 4 5",
        "no move of yours",
        "Illegal: only 2 numbers share a divisor",
        "Type how many",
        "The engine: remove the number 2, which leaves n = 2",
        "Every move loses",
        "taken back",
        "To win, remove 2 numbers",
        "You win!",
    ] {
        rest = rest
            .split_once(words)
            .unwrap_or_else(|| panic!("no {words:?} in {out}"))
            .1;
    }
}

#[test]
fn following_the_hints_wins_at_rectoggle() {
    for seed in 0..5 {
        let line = format!("play rectoggle --seed {seed}");
        let mut moves = String::new();
        let won = (0..50).any(|_| {
            let out = run(&line, format!("{moves}hint\n")).ok();
            if out.ends_with("You win!\n") {
                return true;
            }
            let hint = out
                .rsplit_once("To win, toggle")
                .unwrap()
                .1
                .split_once('.')
                .unwrap()
                .0;
            let spans = hint.split(',').map(|span| {
                let ends: Vec<u64> = span
                    .split(' ')
                    .filter_map(|word| word.parse().ok())
                    .collect();
                (ends[0], ends[ends.len() - 1])
            });
            let [(top, bottom), (left, right)] = spans.collect::<Vec<_>>()[..] else {
                panic!("{hint}");
            };
            moves += &format!("{top} {left} {bottom} {right}\n");
            false
        });
        assert!(won, "{moves}");
    }
}

#[test]
fn the_engine_wins_when_it_moves_first() {
    let out = run("play digits-duel --n 9 --engine-first", "1\n".repeat(9)).ok();
    assert!(out.ends_with("The engine wins.\n"), "{out}");
}

#[test]
fn following_the_hints_wins_at_coins() {
    for axes in ["mock-turtles --cols 9", "twins run:1,2 --rows 3 --cols 3"] {
        let (line, mut moves) = (format!("play coins {axes} --seed 1"), "9 9 9\n".to_owned());
        for round in 0.. {
            let out = run(&line, format!("{moves}hint\n")).ok();
            let Some((_, hint)) = out.split_once("To win, turn ") else {
                assert!(
                    round > 0 && out.ends_with("You win!\n") && !out.contains("Illegal"),
                    "{out}"
                );
                break;
            };
            moves += &format!("{}\n", hint.split_once('.').unwrap().0);
        }
    }
    assert_eq!(run("values triplets --to 4", "").ok(), "0\n0\n1\n2\n4\n");
}
