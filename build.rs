//! Generates the table, and compiles the proto when a feature needs it.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/table/format.rs"]
mod format;
#[path = "src/table/generate.rs"]
mod generate;
#[cfg(feature = "client")]
#[path = "build/proto.rs"]
mod proto;
#[path = "build/publish.rs"]
mod publish;
#[path = "src/table/store.rs"]
mod store;

use std::env::{self, VarError};
use std::error::Error;
use std::fs::File;
use std::path::PathBuf;

const MAX_N: &str = "GRUNDY_TABLE_MAX_N";

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={error}");
    }
}

fn build() -> Result<(), Box<dyn Error>> {
    let max_n = max_n()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let embedded = File::create(out.join("grundy.tbl"))?;
    generate::write(embedded, generate::DEFAULT_MAX_N, |_| {})?;
    publish::publish(max_n);
    #[cfg(feature = "client")]
    proto::compile(&out)?;
    Ok(())
}

fn max_n() -> Result<u64, String> {
    println!("cargo::rerun-if-env-changed={MAX_N}");
    let text = match env::var(MAX_N) {
        Err(VarError::NotPresent) => String::new(),
        Err(error) => return Err(format!("{MAX_N}: {error}")),
        Ok(text) => text,
    };
    match text.parse() {
        _ if text.is_empty() => Ok(generate::DEFAULT_MAX_N),
        Ok(max_n @ ..=generate::LARGEST_MAX_N) => Ok(max_n),
        _ => Err(format!(
            "{MAX_N} is {text:?} and must be a whole number from 0 to {}",
            generate::LARGEST_MAX_N
        )),
    }
}
