//! Integer and float literals.

use std::fmt;

use half::{bf16, f16};

use crate::ir::FloatKind;

/// The sign, radix and digits of an integer literal.
#[inline]
fn split_integer(text: &str) -> Option<(bool, u32, &str)> {
    let parts = match text.as_bytes() {
        [b'-', ..] => (true, 10, &text[1..]),
        [b'u' | b's', b'0', b'x', ..] => (false, 16, &text[3..]),
        _ => (false, 10, text),
    };
    (!parts.2.is_empty()).then_some(parts)
}

/// The low 64 bits of an integer literal. Like LLVM, we drop what does not fit.
#[inline]
pub(super) fn parse_integer(text: &str) -> Option<u64> {
    let (negative, radix, digits) = split_integer(text)?;
    let value = digits.bytes().try_fold(0u64, |value, digit| {
        let digit = char::from(digit).to_digit(radix)?;
        Some(value.wrapping_mul(radix.into()).wrapping_add(digit.into()))
    })?;
    Some(if negative { value.wrapping_neg() } else { value })
}

fn multiply_add(bytes: &mut [u8], factor: u32, mut carry: u32) {
    for byte in bytes {
        carry += u32::from(*byte) * factor;
        *byte = carry as u8;
        carry >>= 8;
    }
}

fn negate(bytes: &mut [u8]) {
    for byte in &mut *bytes {
        *byte = !*byte;
    }
    multiply_add(bytes, 1, 1);
}

fn truncate(bytes: &mut [u8], bits: u32) {
    if let Some(top) = bytes.last_mut() {
        *top &= u8::MAX >> (bits.next_multiple_of(8) - bits);
    }
}

/// An integer literal of any width, little-endian.
pub(super) fn parse_wide_integer(text: &str, bits: u32) -> Option<Vec<u8>> {
    let (negative, radix, digits) = split_integer(text)?;
    let mut bytes = vec![0; bits.div_ceil(8) as usize];
    for digit in digits.chars() {
        multiply_add(&mut bytes, radix, digit.to_digit(radix)?);
    }
    if negative {
        negate(&mut bytes);
    }
    truncate(&mut bytes, bits);
    Some(bytes)
}

/// The signed decimal form of a little-endian integer.
pub(super) fn wide_integer(bytes: &[u8], bits: u32) -> String {
    let mut bytes = bytes.to_vec();
    let negative = bytes.last().is_some_and(|top| top >> ((bits - 1) % 8) & 1 == 1);
    if negative {
        negate(&mut bytes);
        truncate(&mut bytes, bits);
    }
    let mut reversed = Vec::new();
    while reversed.is_empty() || bytes.iter().any(|&byte| byte != 0) {
        let remainder = bytes.iter_mut().rev().fold(0, |remainder: u32, byte| {
            let dividend = remainder << 8 | u32::from(*byte);
            *byte = (dividend / 10) as u8;
            dividend % 10
        });
        reversed.push(char::from(b'0' + remainder as u8));
    }
    reversed.into_iter().chain(negative.then_some('-')).rev().collect()
}

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_EXPONENT: u64 = 0x7ff << DOUBLE_FRACTION;

fn fraction_bits(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Single => 23,
        FloatKind::Double => DOUBLE_FRACTION,
    }
}

/// The same number as a double. A NaN keeps its payload, and stays signalling.
fn widen(bits: u64, kind: FloatKind) -> u64 {
    let value = match kind {
        FloatKind::Half => f16::from_bits(bits as u16).to_f64(),
        FloatKind::BFloat => bf16::from_bits(bits as u16).to_f64(),
        FloatKind::Single => f32::from_bits(bits as u32).into(),
        FloatKind::Double => return bits,
    };
    if !value.is_nan() {
        return value.to_bits();
    }
    let payload = bits << (64 - fraction_bits(kind)) >> (64 - DOUBLE_FRACTION);
    bits >> (kind.bits() - 1) << 63 | DOUBLE_EXPONENT | payload
}

/// The inverse of [`widen`], where there is one.
fn narrow(double: u64, kind: FloatKind) -> Option<u64> {
    let value = f64::from_bits(double);
    let bits = match kind {
        FloatKind::Double => double,
        _ if value.is_nan() => {
            let magnitude = u64::MAX >> (65 - kind.bits());
            let shifted =
                (double | !0 << DOUBLE_FRACTION) >> (DOUBLE_FRACTION - fraction_bits(kind));
            double >> 63 << (kind.bits() - 1) | shifted & magnitude
        }
        FloatKind::Half => f16::from_f64(value).to_bits().into(),
        FloatKind::BFloat => bf16::from_f64(value).to_bits().into(),
        FloatKind::Single => (value as f32).to_bits().into(),
    };
    (widen(bits, kind) == double).then_some(bits)
}

/// The bits of a float literal. As in LLVM, it is read as a double that the format must hold.
pub(super) fn parse_float(text: &str, kind: FloatKind) -> Option<u64> {
    let double = match (text.strip_prefix("0x"), kind) {
        (Some(hex), FloatKind::Half) if hex.starts_with('H') => return short_hex(hex),
        (Some(hex), FloatKind::BFloat) if hex.starts_with('R') => return short_hex(hex),
        (Some(hex), _) => u64::from_str_radix(hex, 16).ok()?,
        (None, _) if text.contains('.') => text.parse::<f64>().ok()?.to_bits(),
        (None, _) => return None,
    };
    narrow(double, kind)
}

fn short_hex(prefixed: &str) -> Option<u64> {
    u16::from_str_radix(&prefixed[1..], 16).ok().map(u64::from)
}

/// A float as LLVM prints it: in decimal if seven digits are exact, else in hexadecimal.
pub(super) fn write_float(f: &mut fmt::Formatter<'_>, bits: u64, kind: FloatKind) -> fmt::Result {
    match kind {
        FloatKind::Half => return write!(f, "0xH{bits:04X}"),
        FloatKind::BFloat => return write!(f, "0xR{bits:04X}"),
        FloatKind::Single | FloatKind::Double => {}
    }
    let double = widen(bits, kind);
    let decimal = format!("{:.6e}", f64::from_bits(double));
    if let Some((digits, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && decimal.parse().map(f64::to_bits) == Ok(double)
    {
        write!(f, "{digits}e{exponent:+03}")
    } else {
        write!(f, "0x{double:016X}")
    }
}
