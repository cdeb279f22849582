//! Runs the program under test, and leaves none of its processes behind.

use std::ffi::OsString;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

/// Far more than any right answer.
const OUTPUT_BYTES: u64 = 1 << 20;

pub struct Program {
    pub command: Vec<OsString>,
    pub timeout: Duration,
}

pub struct Run {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub end: End,
}

pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

impl Program {
    pub async fn run(&self, input: &str) -> io::Result<Run> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).kill_on_drop(true);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn()?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let group = Group::of(&child);

        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let write = async {
            // A program may well exit without reading everything.
            if let Some(mut stdin) = stdin {
                let _ = stdin.write_all(input.as_bytes()).await;
            }
            Ok(())
        };
        let read = async {
            read_some(stdout, &mut output).await;
            if output.len() as u64 == OUTPUT_BYTES {
                Err(Ok(End::Flooded))
            } else {
                Ok(())
            }
        };
        let read_errors = async {
            if let Some(mut rest) = read_some(stderr, &mut errors).await {
                let _ = tokio::io::copy(&mut rest, &mut tokio::io::sink()).await;
            }
            Ok(())
        };
        let wait = async {
            let status = child.wait().await;
            // Its own children would keep the pipes open.
            drop(group);
            status.map_err(Err)
        };
        let all = async { tokio::try_join!(wait, write, read, read_errors) };
        let end = match tokio::time::timeout(self.timeout, all).await {
            Ok(Ok((status, ..))) => End::Exited(status),
            Ok(Err(end)) => end?,
            Err(_) => End::TimedOut,
        };
        child.kill().await?;
        Ok(Run {
            output,
            errors,
            end,
        })
    }
}

/// Reads up to the limit, and gives the pipe back.
async fn read_some<R: AsyncRead + Unpin>(pipe: Option<R>, bytes: &mut Vec<u8>) -> Option<R> {
    let mut some = pipe?.take(OUTPUT_BYTES);
    while some.read_buf(bytes).await.ok()? > 0 {}
    Some(some.into_inner())
}

/// Kills a child and all that it started, when dropped.
struct Group(Option<u32>);

impl Group {
    fn of(child: &Child) -> Self {
        Self(child.id())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(id) = self
            .0
            .and_then(|id| rustix::process::Pid::from_raw(id as i32))
        {
            let _ = rustix::process::kill_process_group(id, rustix::process::Signal::KILL);
        }
    }
}
