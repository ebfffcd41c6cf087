//! Folding a bitcast of a constant.

use smallvec::SmallVec;

use crate::ir::{Function, Lane, Type, Value};

/// A constant, cast to another type of the same size. It is never less defined than the cast.
pub fn bitcast_constant(
    function: &mut Function,
    value: Value,
    to: Type,
    big_endian: bool,
) -> Option<Value> {
    match value {
        Value::Undef(_) => return Some(Value::Undef(to)),
        Value::Poison(_) => return Some(Value::Poison(to)),
        Value::Zero(_) => return Some(function.constants.zero(to)),
        _ => {}
    }
    let lanes = function.constants.lanes(value)?;
    let (from_bits, to_bits) =
        (function.type_of(value).lane_bits()?, to.lane_bits().filter(|&bits| bits <= 64)?);
    // The bits of the whole value are numbered from the least significant.
    let place = |index: u32, count: u32| if big_endian { count - 1 - index } else { index };
    let piece = |index: u32| {
        let start = place(index, to.lanes()) * to_bits;
        let (mut bits, mut defined, mut undef) = (0, false, false);
        for source in start / from_bits..=(start + to_bits - 1) / from_bits {
            match lanes.get(place(source, lanes.count() as u32) as usize) {
                Lane::Bits(part) => {
                    let at = source * from_bits;
                    bits |= if at >= start { part << (at - start) } else { part >> (start - at) };
                    defined = true;
                }
                Lane::Undef => undef = true,
                Lane::Poison => {}
            }
        }
        match (defined, undef) {
            (true, _) => Lane::Bits(bits),
            (false, true) => Lane::Undef,
            (false, false) => Lane::Poison,
        }
    };
    let pieces: SmallVec<Lane, 32> = (0..to.lanes()).map(piece).collect();
    Some(function.constants.from_lanes(to, pieces))
}
