//! The two rules for vector phis.

use smallvec::SmallVec;

use super::lanes::{Chain, constant_index};
use super::supersede;
use crate::ir::{Block, CastOp, Function, Inst, Module, Op, Value};
use crate::passes::bitcast::bitcast_constant;
use crate::passes::pinned::Pins;

const BITCAST: Op = Op::Cast(CastOp::BitCast);

type Inputs = SmallVec<(Value, Block), 4>;

/// A phi between bitcasts from one type and bitcasts back to it becomes a phi of that type.
pub fn retype(module: &Module, function: &mut Function, phi: Inst) -> Option<()> {
    let users: SmallVec<Inst, 4> = function.users(phi).collect();
    let ty = function.type_of(*users.first()?);
    if users.iter().any(|&user| function.op(user) != BITCAST || function.type_of(user) != ty) {
        return None;
    }
    let mut inputs: Inputs = function.incoming(phi).collect();
    for (value, _) in &mut inputs {
        *value = if value.is_constant() {
            bitcast_constant(function, *value, ty, module.layout.is_big_endian())?
        } else {
            let source = function.operand(function.defined_by(*value, BITCAST)?, 0);
            Some(source)
                .filter(|&it| function.type_of(it) == ty && !Pins(module).holds(function, it))?
        };
    }
    let retyped = function.before(phi).phi(ty, &inputs).into();
    for user in users {
        supersede(function, user, retyped);
    }
    Some(())
}

/// A phi of vectors that are built from scalars, and only taken apart, becomes a phi for each lane
/// that is read.
pub fn scalarize(module: &Module, function: &mut Function, phi: Inst) -> Option<()> {
    let ty = function.type_of(phi);
    let read = |user| {
        let index =
            function.operands(user).get(1).filter(|_| function.op(user) == Op::ExtractElement)?;
        Some((constant_index(function, *index, ty)?, user))
    };
    let mut reads: SmallVec<(u32, Inst), 8> =
        function.users(phi).map(read).collect::<Option<_>>()?;
    reads.sort_unstable();
    let chain = |(value, block)| (Chain::of(function, value), block);
    let chains: SmallVec<(Chain, Block), 4> = function.incoming(phi).map(chain).collect();
    let lanes = || reads.chunk_by(|a, b| a.0 == b.0);
    let mut inputs = SmallVec::<Inputs, 4>::new();
    for same in lanes() {
        let input = |(chain, block): &(Chain, Block)| {
            Some((chain.lane(function, Pins(module), same[0].0)?, *block))
        };
        inputs.push(chains.iter().map(input).collect::<Option<_>>()?);
    }
    // All are made first, since the vector phi and its inputs go with the last extract.
    let scalars: SmallVec<Inst, 8> =
        inputs.iter().map(|inputs| function.before(phi).phi(ty.element(), inputs)).collect();
    for (same, scalar) in lanes().zip(scalars) {
        for &(_, extract) in same {
            supersede(function, extract, scalar.into());
        }
    }
    (!reads.is_empty()).then_some(())
}
