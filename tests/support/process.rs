//! The real binary, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_grundy");
/// Not a measure of speed: only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A program that no `GRUNDY_*` variable reaches, in a folder that has no table.
pub fn clean(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn grundy(args: &[&str]) -> Command {
    let mut command = clean(BINARY);
    command.args(args);
    command
}

/// For a test of a signal's default action. A child inherits ignored signals, and a script's
/// background job ignores SIGINT, as `nohup` does SIGHUP.
#[cfg(target_os = "linux")]
pub fn grundy_with_default_signals(args: &[&str]) -> Command {
    let mut command = clean("env");
    command
        .args(["--default-signal=INT,HUP,TERM", BINARY])
        .args(args);
    command
}

/// Polls until `attempt` gives something.
#[track_caller]
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The whole HTTP response.
pub fn get(address: &str, path: &str) -> String {
    let mut socket = TcpStream::connect(address).unwrap();
    write!(socket, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    response
}

/// A child that is killed when dropped.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    /// The signal only starts that, and a thread could still answer a call.
    pub fn freeze(&self) {
        self.signal("STOP");
        let status = || std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        until("the process to stop", || status().find("(stopped)"));
    }

    pub fn exit(&mut self) -> ExitStatus {
        until("the process to exit", || self.0.try_wait().unwrap())
    }

    /// A size from `/proc/PID/status`, such as `VmHWM`, in MiB.
    pub fn memory(&self, field: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
            / 1024.0
    }

    /// User and system time so far, from `/proc/PID/stat`.
    pub fn cpu(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
        let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
        let ticks = fields.skip(11).take(2).map(|t| t.parse::<u64>().unwrap());
        Duration::from_millis(10 * ticks.sum::<u64>())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub address: String,
    log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Serves on a free port unless `flags` say where, with metrics.
    pub fn start(flags: &[&str]) -> Self {
        Self::spawn(grundy(&["serve"]).args(flags))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command
            .env("GRUNDY_LISTEN", "127.0.0.1:0")
            .env("GRUNDY_METRICS_LISTEN", "127.0.0.1:0")
            .env("GRUNDY_LOG_FORMAT", "json")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::new(Mutex::new(Vec::new()));
        let sink = log.clone();
        std::thread::spawn(move || lines.for_each(|l| sink.lock().unwrap().push(l.unwrap())));
        let mut server = Self {
            process: Process(child),
            address: String::new(),
            log,
        };
        server.address = server.logged("listening")["address"]
            .as_str()
            .unwrap()
            .to_owned();
        server
    }

    /// Every line so far. A line that is not JSON, such as a panic, fails the test.
    pub fn log(&self) -> Vec<Value> {
        let lines = self.log.lock().unwrap().clone();
        let parse = |line: &String| serde_json::from_str(line).unwrap_or_else(|_| panic!("{line}"));
        lines.iter().map(parse).collect()
    }

    /// Waits for the first line with this message.
    #[track_caller]
    pub fn logged(&self, message: &str) -> Value {
        until(message, || {
            self.log()
                .into_iter()
                .find(|line| line["message"] == message)
        })
    }

    pub fn scrape(&self, path: &str) -> String {
        get(
            self.logged("serving metrics")["address"].as_str().unwrap(),
            path,
        )
    }

    /// The value of a series, named without `grundy_`. One that has not appeared is 0.
    pub fn metric(&self, series: &str) -> f64 {
        let (page, prefix) = (self.scrape("/metrics"), format!("grundy_{series} "));
        let value = page.lines().find_map(|line| line.strip_prefix(&prefix));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    /// Waits for a series to meet a condition, while the test's other tasks go on.
    pub async fn metric_until(&self, series: &str, condition: impl Fn(f64) -> bool) {
        let start = Instant::now();
        while !condition(self.metric(series)) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {series}");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
