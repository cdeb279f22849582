//! Survives a table that is cut short while it is mapped.
//!
//! Reading past a file's end raises SIGBUS. The handler puts zeros in place of the whole mapping
//! and marks it, the read goes on, and whoever made it then finds the mark and discards its result.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, ptr};

/// A server maps one table, and those that batches still hold after reloads.
static GUARDED: [Guarded; 64] = [const {
    Guarded {
        start: AtomicUsize::new(0),
        len: AtomicUsize::new(0),
        has_faulted: AtomicBool::new(false),
    }
}; 64];

struct Guarded {
    start: AtomicUsize,
    len: AtomicUsize,
    has_faulted: AtomicBool,
}

/// Tells the handler of a mapping, which must outlive it.
pub struct Guard(Option<&'static Guarded>);

impl Guard {
    pub fn new(mapping: &[u8]) -> Self {
        let start = mapping.as_ptr().expose_provenance();
        let claim = |range: &&Guarded| {
            range
                .start
                .compare_exchange(0, start, SeqCst, SeqCst)
                .is_ok()
        };
        Self(GUARDED.iter().find(claim).inspect(|range| {
            range.has_faulted.store(false, SeqCst);
            range.len.store(mapping.len(), SeqCst);
        }))
    }

    pub fn has_faulted(&self) -> bool {
        self.0.is_some_and(|range| range.has_faulted.load(SeqCst))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(range) = self.0 {
            range.len.store(0, SeqCst);
            range.start.store(0, SeqCst);
        }
    }
}

/// Only for a process that asks whether its table is intact before it trusts a result.
pub fn survive() {
    // SAFETY: all zeros is a valid `sigaction`, and `handle` has the form that SA_SIGINFO needs.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
    }
}

extern "C" fn handle(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `info`. The address is used only if it is a fault's.
    let (is_fault, address) = unsafe { ((*info).si_code > 0, (*info).si_addr().addr()) };
    for range in GUARDED.iter().filter(|_| is_fault) {
        let (start, len) = (range.start.load(SeqCst), range.len.load(SeqCst));
        if (start..start + len).contains(&address) && range.start.load(SeqCst) == start {
            range.has_faulted.store(true, SeqCst);
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
            let start = ptr::with_exposed_provenance_mut(start);
            // SAFETY: the range is one table's mapping, which this thread is borrowing.
            if unsafe { libc::mmap(start, len, libc::PROT_READ, flags, -1, 0) } == start {
                return;
            }
        }
    }
    // SAFETY: both calls are allowed in a handler. The signal is not ours, and ends the process.
    unsafe {
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
        libc::raise(libc::SIGBUS);
    }
    // A container's first process outlives a signal that was sent, and still needs the handler.
    if !is_fault {
        survive();
    }
}
