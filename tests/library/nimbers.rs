use fastrand::Rng;
use grundy::{Kernel, Move, Nimber, Query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{brute, random, reference};
use crate::{assert_refused, oracles};

#[test]
fn small_products_follow_the_mex_definition() {
    let table = brute::nim_products(64);
    let (a, b): (Vec<u64>, Vec<u64>) = (0..64 * 64).map(|x| (x / 64, x % 64)).unzip();
    let expected = table.concat();
    let by_reference = a.iter().zip(&b).map(|(&a, &b)| reference::product(a, b));
    assert_eq!(by_reference.collect::<Vec<_>>(), expected);
    for oracle in oracles() {
        assert_eq!(oracle.nim_product_column(&a, &b).unwrap(), expected);
    }
}

#[test]
fn fermat_powers_multiply_by_conways_rule() {
    for fermat in [2, 4, 16, 256, 1 << 16, 1 << 32] {
        let times = |x| (Nimber::new(fermat) * Nimber::new(x)).get();
        assert_eq!(times(fermat), fermat / 2 * 3);
        assert_eq!(times(fermat - 1), fermat * (fermat - 1));
    }
}

#[test]
fn every_kernel_that_the_cpu_supports_is_offered() {
    let names: Vec<_> = Kernel::available().map(Kernel::name).collect();
    assert_eq!(names.last(), Some(&"portable"));
    assert_eq!(Kernel::default().name(), names[0]);
    #[cfg(target_arch = "x86_64")]
    {
        let clmul = is_x86_feature_detected!("pclmulqdq");
        assert_eq!(names.contains(&"clmul"), clmul);
        let avx2 = clmul && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
        assert_eq!(names.contains(&"avx2"), avx2);
        let avx512 = avx2 && is_x86_feature_detected!("avx512bw");
        assert_eq!(names.contains(&"avx512"), avx512);
        let gfni = avx512 && is_x86_feature_detected!("gfni");
        assert_eq!(names.contains(&"gfni"), gfni);
    }
    #[cfg(target_arch = "aarch64")]
    assert_eq!(names, ["neon", "portable"]);
}

#[test]
fn every_kernel_multiplies_at_every_length_and_alignment() {
    fn check<const WIDTH: usize>(rng: &mut Rng)
    where
        [u8; WIDTH]: grundy::Word,
    {
        let narrow = |x: u64| -> [u8; WIDTH] { x.to_le_bytes()[..WIDTH].try_into().unwrap() };
        for (len, offset) in (0..200).chain([1000, 4097]).zip((0..33).cycle()) {
            let mut column = || -> Vec<u64> {
                let any = (0..len).map(|_| random::number(rng));
                any.map(|x| x & (u64::MAX >> (64 - 8 * WIDTH))).collect()
            };
            let (a, b) = (column(), column());
            let products = a.iter().zip(&b).map(|(&a, &b)| reference::product(a, b));
            let expected: Vec<_> = products.map(narrow).collect();

            let mut bytes = vec![0; offset];
            bytes.extend(a.iter().chain(&b).flat_map(|&x| narrow(x)));
            let (a, b) = bytes[offset..].as_chunks().0.split_at(len);
            for oracle in oracles() {
                let products = oracle.nim_product_column(a, b).unwrap();
                assert_eq!(products, expected, "{} at length {len}", oracle.kernel());
            }
        }
    }
    check::<4>(&mut Rng::with_seed(1));
    check::<8>(&mut Rng::with_seed(2));
}

#[test]
fn every_kernel_does_every_operation() {
    let mut rng = Rng::with_seed(3);
    for oracle in oracles() {
        let run = |query| oracle.evaluate(&query).value().unwrap();
        for _ in 0..2000 {
            let (a, b) = (random::number(&mut rng), random::number(&mut rng).max(1));
            assert_eq!(run(Query::multiply(a, b)), reference::product(a, b));
            assert_eq!(run(Query::divide(reference::product(a, b), b)), a);
            assert_eq!(run(Query::sqrt(reference::product(a, a))), a);
            let repeated = (0..b % 20).fold(1, |power, _| reference::product(power, a));
            assert_eq!(run(Query::power(a, b % 20)), repeated);
            assert_eq!(run(Query::power(b, u64::MAX)), 1);
        }
        assert_eq!(run(Query::power(0, 0)), 1);
        assert_eq!(run(Query::power(0, u64::MAX)), 0);
    }
}

#[test]
fn operations_without_a_result_are_refused() {
    assert_refused(Query::divide(5, 0), "b is 0");
    assert_refused(Query::sqrt(5).checking(Move::remove(1)), "check_move");
    assert_eq!(Nimber::ONE.checked_div(Nimber::ZERO), None);
}

fn nimber() -> impl Strategy<Value = Nimber> {
    (any::<u64>(), 0..64u32).prop_map(|(x, shift)| Nimber::new(x >> shift))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nimbers_obey_the_field_laws(a in nimber(), b in nimber(), c in nimber()) {
        prop_assert_eq!(a * b, b * a);
        prop_assert_eq!((a * b) * c, a * (b * c));
        prop_assert_eq!(a * (b + c), a * b + a * c);
        prop_assert_eq!(a * Nimber::ONE, a);
        prop_assert_eq!(a + b - b, -a);
        prop_assert_eq!((a * a).sqrt(), a);
        prop_assert_eq!([a, b, c].into_iter().sum::<Nimber>().get(), a.get() ^ b.get() ^ c.get());
        prop_assert_eq!([a, a, a].into_iter().product::<Nimber>(), a.pow(3));
        if b != Nimber::ZERO {
            let mut x = a;
            x *= b;
            x /= b;
            prop_assert_eq!(x, a);
        }
    }

    #[test]
    fn exponents_add(a in nimber(), m in 0..1u64 << 63, n in 0..1u64 << 63) {
        prop_assert_eq!(a.pow(m) * a.pow(n), a.pow(m + n));
    }
}

#[test]
fn a_logarithm_is_the_least_exponent() {
    for base in 0..256 {
        let powers: Vec<u64> =
            std::iter::successors(Some(1), |&x| Some(reference::product(x, base)))
                .take(256)
                .collect();
        for power in 0..256 {
            let least = powers.iter().position(|&x| x == power).map(|at| at as u64);
            assert_eq!(
                Nimber::new(power).log(Nimber::new(base)),
                least,
                "{base} {power}"
            );
        }
    }
    let (mut rng, primes) = (
        fastrand::Rng::with_seed(1),
        [3, 5, 17, 257, 641, 65_537, 6_700_417],
    );
    for _ in 0..500 {
        let dropped: u64 = primes.iter().filter(|_| rng.bool()).product();
        let (base, exponent) = (Nimber::new(rng.u64(1..)).pow(dropped), rng.u64(..));
        let order: u64 = primes
            .iter()
            .filter(|&prime| base.pow(u64::MAX / prime) != Nimber::ONE)
            .product();
        let answer = crate::ORACLE.evaluate(&Query::log(base.get(), base.pow(exponent).get()));
        assert_eq!(answer.value(), Ok(exponent % order));
        let other = Nimber::new(rng.u64(1..));
        assert_eq!(other.log(base).is_some(), other.pow(order) == Nimber::ONE);
    }
}
