//! The kernels beside one another, and the other operations beside a product.

use fastrand::Rng;
use grundy::{Kernel, Nimber, Oracle};

use crate::load::Rig;
use crate::measure::{Sample, compare, in_process, thrice};
use crate::report::{Table, grouped, time};
use crate::support::reference;
use crate::work;

pub fn kernels(_: &Rig) -> String {
    let (a, b): (Vec<_>, Vec<_>) = work::pairs(&mut Rng::with_seed(1), 16_384)
        .into_iter()
        .unzip();
    let expected: Vec<_> = a
        .iter()
        .zip(&b)
        .map(|(&a, &b)| reference::product(a, b))
        .collect();
    let products = |kernel| {
        let oracle = Oracle::default().with_kernel(kernel);
        in_process(
            a.len(),
            || oracle.nim_product_column(&a, &b),
            |found| assert!(found.unwrap() == expected),
        )
    };
    let boards = work::judge_boards(&mut Rng::with_seed(1), 1024, 200);
    let scalar = Kernel::available()
        .find(|kernel| kernel.name() == "clmul")
        .unwrap_or_default();

    let mut table = Table::new(&format!(
        "Kernel | A 64-bit product | Speed beside `{scalar}` | A 200-LED board, checked for repeats"
    ));
    for kernel in Kernel::available() {
        let found = compare(|| products(kernel), || products(scalar));
        let board = thrice(crate::growth::board_columns(kernel, &boards));
        let speed = format!("**{:.2}**", 1.0 / found.time_ratio);
        table.row([
            &format!("`{kernel}`"),
            &time(found.subject.wall),
            &speed,
            &time(board.wall),
        ]);
    }
    table.finish()
}

pub fn operations(_: &Rig) -> String {
    let pairs = work::pairs(&mut Rng::with_seed(1), 200);
    let each = |map: &dyn Fn(u64, u64) -> (u64, u64, u64)| -> Vec<_> {
        pairs.iter().map(|&(a, b)| map(a, b)).collect()
    };
    let products = each(&|a, b| (a, b, reference::product(a, b)));
    let quotients = each(&|a, b| (reference::product(a, b), b, a));
    let powers = each(&|a, b| (a, b, power(a, b)));
    // Several exponents may give one power, so the least is found first, and checked.
    let logarithms = each(&|a, b| {
        let least = Nimber::new(power(a, b)).log(a.into()).unwrap();
        assert!(least <= b && power(a, least) == power(a, b));
        (power(a, b), a, least)
    });

    let mut table = Table::new("One at a time | Time | In products");
    let mut row = |name, subject: &dyn Fn() -> Sample| {
        let found = compare(subject, || {
            timed(&products, |a, b| (a * Nimber::new(b)).get())
        });
        let products = grouped(found.time_ratio.round() as usize);
        table.row([name, &time(found.subject.wall), &products]);
    };
    row("A quotient", &|| {
        timed(&quotients, |a, b| (a / Nimber::new(b)).get())
    });
    row("A power", &|| timed(&powers, |a, b| a.pow(b).get()));
    row("A logarithm", &|| {
        timed(&logarithms, |a, b| a.log(b.into()).unwrap())
    });
    table.finish()
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..64).rev().fold(1, |power, bit| {
        let factor = if (exponent >> bit) & 1 == 1 { base } else { 1 };
        reference::product(reference::product(power, power), factor)
    })
}

/// Each case is two operands and their result.
fn timed(cases: &[(u64, u64, u64)], operation: impl Fn(Nimber, u64) -> u64) -> Sample {
    in_process(
        cases.len(),
        || Vec::from_iter(cases.iter().map(|&(a, b, _)| operation(a.into(), b))),
        |found| assert!(found.into_iter().eq(cases.iter().map(|case| case.2))),
    )
}
