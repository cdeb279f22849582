use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

/// How many times each side of a comparison runs.
pub const PAIRS: usize = 21;
/// How long one run against a server lasts.
pub const RUN: Duration = Duration::from_millis(500);

/// Nanoseconds for each query.
#[derive(Clone, Copy)]
pub struct Sample {
    pub wall: f64,
    /// The server's, or else the same as `wall`.
    pub cpu: f64,
}

impl Sample {
    pub fn new(wall: Duration, cpu: Duration, queries: usize) -> Self {
        let each = |time: Duration| time.as_nanos() as f64 / queries as f64;
        Self {
            wall: each(wall),
            cpu: each(cpu),
        }
    }

    pub fn median(samples: &[Self]) -> Self {
        Self {
            wall: median(samples.iter().map(|sample| sample.wall)),
            cpu: median(samples.iter().map(|sample| sample.cpu)),
        }
    }
}

pub struct Comparison {
    pub subject: Sample,
    pub baseline: Sample,
    /// The median over the pairs of the subject's time divided by the baseline's.
    pub time_ratio: f64,
    /// The same of their CPU times.
    pub cpu_ratio: f64,
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs the two in turn, after a pair that warms up.
pub fn compare(
    mut subject: impl FnMut() -> Sample,
    mut baseline: impl FnMut() -> Sample,
) -> Comparison {
    let pairs = (0..=PAIRS).map(|_| (subject(), baseline()));
    let (subjects, baselines): (Vec<_>, Vec<_>) = pairs.skip(1).unzip();
    let ratio = |of: fn(&Sample) -> f64| {
        median((subjects.iter().zip(&baselines)).map(|(s, b)| of(s) / of(b)))
    };
    Comparison {
        subject: Sample::median(&subjects),
        baseline: Sample::median(&baselines),
        time_ratio: ratio(|sample| sample.wall),
        cpu_ratio: ratio(|sample| sample.cpu),
    }
}

pub fn thrice(mut run: impl FnMut() -> Sample) -> Sample {
    Sample::median(&[run(), run(), run()])
}

/// Repeats `work`, which answers `queries`, for 50 ms. `check` sees each result, off the clock.
pub fn in_process<T>(queries: usize, mut work: impl FnMut() -> T, check: impl Fn(T)) -> Sample {
    let (mut time, mut done) = (Duration::ZERO, 0);
    while time < Duration::from_millis(50) {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        time += start.elapsed();
        done += queries;
        check(result);
    }
    Sample::new(time, time, done)
}

/// An input file for whole processes, each of which writes to another.
pub struct Files {
    pub input: PathBuf,
    folder: tempfile::TempDir,
}

impl Files {
    pub fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("input");
        fs::write(&input, text).unwrap();
        Self { input, folder }
    }

    pub fn time(&self, command: &mut Command, expected: &str) -> Sample {
        let output = self.folder.path().join("output");
        command
            .arg(&self.input)
            .stdout(File::create(&output).unwrap());
        let start = Instant::now();
        assert!(command.status().unwrap().success());
        let wall = start.elapsed();
        assert!(fs::read_to_string(&output).unwrap() == expected);
        fs::remove_file(&output).unwrap();
        Sample::new(wall, wall, 1)
    }
}
