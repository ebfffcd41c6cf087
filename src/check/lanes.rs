//! Lanes as people read and write them.

use std::fmt::{self, Write};

use lanediff_simulator::exec::{Cell, Marks, Planes, World, signed, to_f64};
use lanediff_simulator::lower::{Reg, Window, Zone};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::ir::{FloatKind, Type};

/// One lane: a number, or text such as `0x7fc00000`, `buf0+16`, `undef` or `poison`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum LaneText {
    /// A signed integer, or a finite float.
    Number(Number),
    /// A predicate lane, as it may be written.
    Bool(bool),
    /// Anything else.
    Text(String),
}

/// A scalar, or the lanes of a vector or an aggregate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Lanes {
    /// A scalar. As an argument, it fills every lane.
    One(LaneText),
    /// Lanes, in order.
    Many(Vec<LaneText>),
}

impl fmt::Display for LaneText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl fmt::Display for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(lane) => lane.fmt(f),
            Self::Many(lanes) => write!(
                f,
                "<{}>",
                lanes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            ),
        }
    }
}

impl std::str::FromStr for Lanes {
    type Err = std::convert::Infallible;

    /// `7`, `1,2,3`, `[1, 2, 3]` or `<i32 1, i32 2>`. Lanes are checked when their type is known.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lane = |text: &str| {
            let word = text.split_whitespace().last().unwrap_or("");
            word.parse().map_or_else(|_| LaneText::Text(word.into()), LaneText::Number)
        };
        let inner = text.trim().trim_start_matches(['[', '<']).trim_end_matches([']', '>']);
        Ok(if inner.contains(',') {
            Self::Many(inner.split(',').map(lane).collect())
        } else {
            Self::One(lane(inner))
        })
    }
}

impl Lanes {
    /// The lanes of a value of type `ty`, from those of its leaves.
    pub(super) fn of(ty: Type, mut lanes: Vec<LaneText>) -> Self {
        if lanes.len() == 1 && !ty.is_vector() && !ty.is_aggregate() {
            Self::One(lanes.remove(0))
        } else {
            Self::Many(lanes)
        }
    }
}

/// The format of a float whose arithmetic is modelled, by its width.
pub(super) fn float_width(ty: Type) -> Option<u32> {
    ty.float_kind().filter(|&kind| kind != FloatKind::BFloat).map(FloatKind::bits)
}

/// The bits of the float of this width that is nearest to a number.
pub(super) fn float_bits(value: f64, width: u32) -> u64 {
    match width {
        16 => half::f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// A register as lanes that a [`Cell`] can hold: an integer wider than 64 bits is its words.
pub(super) fn in_words(reg: Reg) -> Reg {
    if reg.bits > 64 { reg.viewed_as(64) } else { reg }
}

/// Each lane of a register that holds a scalar or vector of type `ty`.
pub(super) fn texts(
    planes: Planes<'_>,
    reg: Reg,
    ty: Type,
    world: &World,
) -> impl Iterator<Item = LaneText> {
    let reg = in_words(reg);
    (0..reg.lanes as usize)
        .map(move |lane| LaneText::of(planes.cell(lane, reg.lane_bytes()), ty, reg.bits, world))
}

/// Hexadecimal digits, with `?` for each that is not wholly known.
pub(super) fn hexadecimal(cell: Cell, width: u32) -> String {
    (0..width.div_ceil(4)).rev().fold(String::from("0x"), |mut text, digit| {
        let _ = match cell.unknown >> (4 * digit) & 15 {
            0 => write!(text, "{:x}", cell.bits >> (4 * digit) & 15),
            _ => write!(text, "?"),
        };
        text
    })
}

impl LaneText {
    /// A lane of `width` bits. What is defined reads back, by [`Self::bits`], as the same bits.
    pub(super) fn of(cell: Cell, ty: Type, width: u32, world: &World) -> Self {
        let buffer = match Window::of(cell.bits) {
            Some(Window { zone: Zone::Buffer, index }) if ty.is_pointer() || width == 64 => world
                .buffers
                .get(index as usize)
                .map(|buffer| (index, cell.bits.wrapping_sub(buffer.address) as i64)),
            _ => None,
        };
        let number = match float_width(ty) {
            // By way of its shortest spelling, or 0.1 would print as 0.10000000149011612.
            Some(32) => {
                f32::from_bits(cell.bits as u32).to_string().parse().ok().and_then(Number::from_f64)
            }
            Some(width) => Number::from_f64(to_f64(cell.bits, width)),
            None if width == 1 => Some(cell.bits.into()),
            None => ty.is_int().then(|| signed(cell.bits, width).into()),
        };
        Self::Text(match (buffer, number) {
            _ if cell.is_poison() => "poison".into(),
            _ if cell.marks == Marks::NAN && ty.is_float() => "nan".into(),
            _ if cell.unknown.count_ones() >= width => "undef".into(),
            _ if cell.unknown != 0 => hexadecimal(cell, width),
            (Some((index, 0)), _) if !ty.is_float() => format!("buf{index}"),
            (Some((index, offset)), _) if !ty.is_float() => format!("buf{index}{offset:+}"),
            (_, Some(number)) => return Self::Number(number),
            _ if ty.is_pointer() && cell.bits == 0 => "null".into(),
            _ => hexadecimal(cell, width),
        })
    }

    /// The bits of a lane of `width` bits; none if the text is not such a value. A buffer that is
    /// named but not described is added to the world.
    pub(super) fn bits(&self, ty: Type, width: u32, world: &mut World) -> Option<u64> {
        let integer = |value: i128| {
            (-(1 << (width - 1))..1 << width)
                .contains(&value)
                .then_some(value as u64 & u64::MAX >> (64 - width))
        };
        let text = match (self, float_width(ty)) {
            (Self::Number(number), Some(width)) => {
                return Some(float_bits(number.as_f64()?, width));
            }
            (Self::Number(number), None) => return integer(number.as_i128()?),
            (Self::Bool(value), _) => return (width == 1).then_some((*value).into()),
            (Self::Text(text), _) => text.as_str(),
        };
        if let Some(digits) = text.strip_prefix("0x") {
            return integer(u64::from_str_radix(digits, 16).ok()?.into());
        }
        if let Some(place) = text.strip_prefix("buf") {
            let (index, offset) = place.split_at(place.find(['+', '-']).unwrap_or(place.len()));
            let index = index.parse::<u16>().ok()?.into();
            while world.buffers.len() <= index {
                world.add_buffer(width, 0)?;
            }
            let offset = if offset.is_empty() { 0 } else { offset.parse().ok()? };
            return integer(world.buffers[index].address.wrapping_add_signed(offset).into());
        }
        match (text, float_width(ty)) {
            (_, Some(width)) => Some(float_bits(text.parse().ok()?, width)),
            ("null" | "false", _) => Some(0),
            ("true", _) => (width == 1).then_some(1),
            _ => integer(text.parse().ok()?),
        }
    }
}
