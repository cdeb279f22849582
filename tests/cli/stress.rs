use std::process::Command;

use crate::support::process::{Process, grundy, until};
use crate::{Run, run, run_command};

fn script(flags: &str, script: &str) -> Command {
    let mut command = crate::command(&format!("stress digits-duel {flags} -- /bin/sh -c"));
    command.arg(script).env("PATH", "/usr/bin:/bin");
    command
}

#[test]
fn right_solutions_pass_and_wrong_ones_are_caught_on_small_input() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("contestant");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/contestant.rs");
    let built = Command::new("rustc")
        .args(["--edition", "2024", "-O", source, "-o"])
        .arg(&program)
        .status();
    assert!(built.unwrap().success());
    let stress = |problem: &str, bug: &str, flags: &[&str]| -> Run {
        let mut command = grundy(&["stress", problem]);
        run_command(
            command
                .args(flags)
                .arg("--")
                .arg(&program)
                .args([problem, bug]),
            b"",
        )
    };
    for problem in ["digits-duel", "rectoggle", "nim-product"] {
        assert!(
            stress(problem, "", &["--seed", "1"])
                .ok()
                .starts_with("No difference in")
        );
    }
    stress("rectoggle", "one-case", &["--seed", "1", "--single"]).ok();
    assert!(
        stress("rectoggle", "one-case", &["--seed", "1"])
            .fails(1, "wrong answer")
            .contains("give --single")
    );

    // Each with the most numbers that its shrunk input may have.
    for (problem, bug, numbers) in [
        ("digits-duel", "editorial", 2),
        ("digits-duel", "short-table", 2),
        ("digits-duel", "short-list", 2),
        ("nim-product", "signed", 3),
        ("nim-product", "top-level", 3),
        ("rectoggle", "unrounded", 12),
        ("rectoggle", "uncapped", 10),
        ("rectoggle", "rounded-up", 12),
        ("rectoggle", "strict", 10),
        ("rectoggle", "swapped", 10),
        ("rectoggle", "ordinary", 12),
        ("rectoggle", "signed", 6),
        ("rectoggle", "sixteen-powers", 40),
        ("rectoggle", "no-reset", 12),
    ] {
        for seed in ["1", "2", "3"] {
            let report = stress(problem, bug, &["--seed", seed]).fails(1, "wrong answer");
            let (input, rest) = report["Input:\n".len()..]
                .split_once("\nExpected:\n")
                .unwrap();
            assert!(
                input.split_whitespace().count() <= numbers,
                "{bug}: {report}"
            );
            assert!(
                rest.starts_with(&run(&format!("solve {problem}"), input).ok())
                    && rest.contains("Explanation")
            );
            assert!(bug != "editorial" || input == "1\n4\n");
        }
    }
    assert_eq!(
        stress("rectoggle", "ordinary", &["--seed", "9"]),
        stress("rectoggle", "ordinary", &["--seed", "9"])
    );
}

#[test]
fn crashes_floods_and_missing_programs_have_their_own_messages() {
    let fails = |text, words| run_command(&mut script("--seed 1", text), b"").fails(1, words);
    assert!(
        fails(
            r"printf '\033[2Joops' >&2; exit 3",
            "crashed (exit status: 3)"
        )
        .contains(r"\u{1b}[2Joops")
    );
    fails("kill -SEGV $$", "SIGSEGV");
    fails("yes", "without end");
    run("stress digits-duel -- echo;true", "").fails(2, "cannot run \"echo;true\"");
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_a_time_out_or_ctrl_c() {
    for (timeout, status) in [("1s", 1), ("1h", 130)] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = script(
            &format!("--timeout {timeout}"),
            "sleep 1000 & echo $! > pid; wait",
        );
        let mut stress = Process(command.current_dir(folder.path()).spawn().unwrap());
        let read = || {
            std::fs::read_to_string(folder.path().join("pid"))
                .ok()?
                .trim()
                .parse::<u32>()
                .ok()
        };
        let grandchild = until("the program", read);
        if status == 130 {
            stress.signal("INT");
        }
        assert_eq!(stress.exit().code(), Some(status));
        let is_alive = || {
            std::fs::read_to_string(format!("/proc/{grandchild}/stat"))
                .is_ok_and(|stat| !stat.contains(") Z"))
        };
        until("its end", || (!is_alive()).then_some(()));
    }
}
