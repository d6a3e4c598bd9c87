#!/usr/bin/env bash
# Builds for 64-bit ARM Linux, and runs `self-test` and the tests of the kernels under qemu. On Debian it needs:
#
#   apt-get install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
#   rustup target add aarch64-unknown-linux-gnu
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'

cargo run --locked -- self-test
# What is skipped tests the driver, which is the same on every processor, and takes minutes under emulation.
cargo test --locked --lib -- base::bits sieve:: store::codec stats::residues \
    --skip sieve::tests::guesses --skip nim_values_are_stored --skip unions_and_complements --skip echo::tests
