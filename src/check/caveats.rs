//! Reasons to withhold or to qualify a difference.

use foldhash::HashSet;
use lanediff_simulator::exec::{Event, Simulator, World};
use lanediff_simulator::lower::{External, ExternalKind, LaneMap, Primitive, Program, THREAD_IDS};

use super::duel::Flaw;
use super::observe::{Finished, Observation, Output};
use super::refine::Refinement;
use crate::ir::{Intrinsic, Op};

/// Whether two runs of one program show the same.
pub(super) fn same_outputs<'s, 'a>(
    before: Finished<'s, 'a>,
    after: Finished<'s, 'a>,
    world: &mut World,
) -> bool {
    let refinement = Refinement { genx: false, nan_payloads: true };
    Observation { before, after, refinement }.compare(world).1.is_none()
}

/// Whether a compiler knows more of this callee than its declaration says.
fn is_builtin(call: &External<'_>) -> bool {
    call.kind != ExternalKind::Output
        && (call.name.starts_with("llvm.") || call.name.starts_with("__"))
}

/// A call that is not modelled, and that the pass has changed in a way that may explain a flaw.
pub(super) fn changed_unknown_call<'a>(
    before: &Simulator<'a>,
    after: &Simulator<'a>,
    flaw: Flaw<'_>,
) -> Option<&'a str> {
    let callees = |side: &Simulator<'a>| {
        side.program().unknown_calls().map(|call| call.name).collect::<HashSet<_>>()
    };
    if let Some(name) = callees(before).symmetric_difference(&callees(after)).min() {
        return Some(name);
    }

    let effect = |side: &Simulator<'a>, index| {
        side.events()
            .iter()
            .filter(|event| event.call.kind != ExternalKind::Pure)
            .nth(index)
            .map(|event| event.call)
    };
    let suspect = match flaw {
        // A builtin that is declared without attributes may well have no effects.
        Flaw::Output(_, Output::Call(index)) => [before, after]
            .into_iter()
            .filter_map(|side| effect(side, index))
            .find(|call| is_builtin(call)),
        // One that gives a result or takes a mask may well ignore some lanes.
        Flaw::Output(_, Output::Argument { call, .. }) => effect(before, call).filter(|call| {
            is_builtin(call)
                && (!call.results.is_empty()
                    || call.arguments.iter().any(|(_, ty)| ty.is_predicate()))
        }),
        _ => None,
    };
    if let Some(call) = suspect {
        return Some(call.name);
    }

    // An unknown function is trusted only on the arguments that *before* gave it too.
    let pure = |side: &Simulator<'a>| {
        let made = |event: &Event<'a>| {
            (
                event.call.name,
                side.arguments_of(event)
                    .flat_map(|planes| planes.bits)
                    .copied()
                    .collect::<Vec<_>>(),
            )
        };
        side.events()
            .iter()
            .filter(|event| event.call.kind == ExternalKind::Pure)
            .map(made)
            .collect::<HashSet<_>>()
    };
    pure(after).difference(&pure(before)).map(|(name, _)| *name).min()
}

/// An id of the thread that *before* reads, and that *after* seems to get from elsewhere.
pub(super) fn rederived_id<'a>(before: &Program<'a>, after: &Program<'a>) -> Option<&'a str> {
    let only_in = |own: &Program<'a>, other: &Program<'a>| {
        let others = other.globals;
        let names = own.globals.iter().map(|global| global.name.as_str());
        names.filter(move |name| others.iter().all(|global| global.name != name))
    };
    // One axis is never another's source.
    let without_axis = |name: &'a str| name.trim_end_matches(['x', 'y', 'z']);
    only_in(before, after)
        .filter(|name| THREAD_IDS.iter().any(|id| id.name == *name))
        .find(|id| only_in(after, before).any(|new| without_axis(new) != without_axis(id)))
}

/// What a kernel relies on that Intel's documents leave open.
pub(super) fn open_points(program: &Program<'_>) -> impl Iterator<Item = String> {
    let negative_stride = program.routines.iter().map(|routine| routine.function).any(|function| {
        function.all_insts().any(|inst| {
            let strides = match function.op(inst) {
                Op::Intrinsic(Intrinsic::RdRegion) => [1, 3],
                Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => [2, 4],
                _ => return false,
            };
            strides
                .iter()
                .any(|&at| function.constants.as_int(function.operand(inst, at)) < Some(0))
        })
    });
    let overlap = program.code.iter().any(|primitive| match primitive {
        Primitive::Write { map: LaneMap::Listed(lanes), .. } => {
            lanes.iter().collect::<HashSet<_>>().len() < lanes.len()
        }
        _ => false,
    });
    let points = [
        (
            negative_stride,
            "the kernel has a negative stride, which Intel's documents do not mention; it is read by the region formula",
        ),
        (
            overlap,
            "the kernel writes an element twice in one region; the highest enabled lane is taken to win",
        ),
    ];
    points.into_iter().filter(|point| point.0).map(|point| point.1.into())
}
