//! Attributes and metadata that make a value poison, or its use undefined behaviour.

use super::value::Regs;
use super::{LaneOp, Lowered, Lowerer, Primitive, Reg};
use crate::ir::{Align, Annotations, Attribute, Constants, FloatKind, Metadata, Type};

impl<'a> Lowerer<'a, '_> {
    /// A parameter, argument or result, subject to its attributes.
    #[inline]
    pub(super) fn constrain(
        &mut self,
        value: Regs<'a>,
        ty: Type,
        attributes: &'a [Attribute],
    ) -> Regs<'a> {
        if attributes.is_empty() {
            return value;
        }
        let facts = self.module.expand(attributes).map(Attribute::parts);
        let mut value = value;
        for (name, argument) in facts.clone() {
            if let Regs::One(reg) = value
                && let Some(holds) = self.attribute_holds(reg, ty, name, argument)
            {
                value = self.poison_unless(holds, reg).into();
            }
        }
        for (name, argument) in facts {
            match (name, value, argument.parse()) {
                ("noundef", ..) => self.require_defined(&value),
                ("dereferenceable", Regs::One(address), Ok(len)) if ty.is_pointer() => {
                    self.emit(Primitive::Dereferenceable { address, len });
                }
                _ => {}
            }
        }
        value
    }

    fn require_defined(&mut self, regs: &[Reg]) {
        for &value in regs {
            self.emit(Primitive::RequireDefined {
                value,
                reason: "a `noundef` value is undef or poison",
            });
        }
    }

    /// The lanes that keep an attribute's promise, if breaking it gives poison.
    fn attribute_holds(&mut self, value: Reg, ty: Type, name: &str, argument: &str) -> Option<Reg> {
        match name {
            "nonnull" => Some(self.test_number(LaneOp::Ne, value, 0)),
            "align" if ty.is_pointer() => {
                Some(self.is_aligned(value, Align::new(argument.parse().ok()?)?))
            }
            "range" => {
                let (low, high) = argument.split_once(' ')?.1.split_once(',')?;
                let bound = |text: &str| match text.trim() {
                    "false" => Some(0),
                    "true" => Some(1),
                    number => number.parse::<i128>().ok().map(|number| number as u64),
                };
                Some(self.is_in_range(value, bound(low)?, bound(high)?))
            }
            "nofpclass" => {
                let excluded = argument.split_whitespace().map(float_classes).fold(0, |a, b| a | b);
                let matches = self.is_float_class(value, ty.float_kind()?, excluded);
                Some(self.not(matches))
            }
            _ => None,
        }
    }

    fn is_aligned(&mut self, address: Reg, align: Align) -> Reg {
        let excess = self.apply_number(LaneOp::And, address, align.bytes() - 1);
        self.test_number(LaneOp::Eq, excess, 0)
    }

    /// Whether each lane is in `low..high`, which may wrap.
    fn is_in_range(&mut self, value: Reg, low: u64, high: u64) -> Reg {
        let above = self.apply_number(LaneOp::Sub, value, low);
        self.test_number(LaneOp::Ult, above, high.wrapping_sub(low))
    }

    /// Whether each lane is in one of `classes`, the bits of `llvm.is.fpclass`.
    pub(super) fn is_float_class(&mut self, value: Reg, kind: FloatKind, classes: u64) -> Reg {
        let fraction_bits = match kind {
            FloatKind::Half => 10,
            FloatKind::BFloat => 7,
            FloatKind::Single => 23,
            FloatKind::Double => 52,
        };
        let (sign, normal) = (1u64 << (kind.bits() - 1), 1u64 << fraction_bits);
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        // From zero outward: zero, subnormal, normal, infinite, signalling NaN, quiet NaN.
        let starts = [0, 1, normal, infinity, infinity + 1, quiet, sign];
        let mut found = self.number(Reg { bits: 1, ..value }, 0);
        for (sign, class_bits) in [(0, [6, 7, 8, 9, 0, 1]), (sign, [5, 4, 3, 2, 0, 1])] {
            for (bounds, bit) in starts.windows(2).zip(class_bits) {
                if classes >> bit & 1 != 0 {
                    let within =
                        self.is_in_range(value, sign + bounds[0], sign.wrapping_add(bounds[1]));
                    found = self.apply(LaneOp::Or, &[found, within]);
                }
            }
        }
        found
    }

    /// The result of an instruction, subject to its attributes and metadata.
    pub(super) fn annotated_result(
        &mut self,
        result: Regs<'a>,
        ty: Type,
        notes: &'a Annotations,
    ) -> Regs<'a> {
        let mut result = self.constrain(result, ty, &notes.leading);
        for (kind, node) in &notes.metadata {
            let Regs::One(value) = result else { break };
            let holds = match (kind.as_str(), &self.numbers(node)[..]) {
                ("nonnull", _) => Some(self.test_number(LaneOp::Ne, value, 0)),
                ("align", &[bytes]) => Align::new(bytes).map(|align| self.is_aligned(value, align)),
                ("range", bounds) => {
                    bounds.as_chunks::<2>().0.iter().fold(None, |earlier, range| {
                        let within = self.is_in_range(value, range[0], range[1]);
                        Some(
                            earlier.map_or(within, |earlier| {
                                self.apply(LaneOp::Or, &[earlier, within])
                            }),
                        )
                    })
                }
                _ => None,
            };
            if let Some(holds) = holds {
                result = self.poison_unless(holds, value).into();
            }
        }
        if notes.metadata.iter().any(|(kind, _)| kind == "noundef") {
            self.require_defined(&result);
        }
        result
    }

    /// The operands of a metadata tuple, and the pool that holds their constants.
    pub(super) fn tuple<'n>(&self, node: &'n Metadata) -> (&'n [Metadata], &'a Constants)
    where
        'a: 'n,
    {
        let (node, constants) = match node {
            Metadata::Node(number) => (self.module.metadata.get(number), &self.module.constants),
            inline => (Some(inline), self.constants),
        };
        (if let Some(Metadata::Tuple { operands, .. }) = node { operands } else { &[] }, constants)
    }

    /// The integers in a metadata tuple.
    fn numbers(&self, node: &Metadata) -> Vec<u64> {
        let (operands, constants) = self.tuple(node);
        let number = |operand: &Metadata| match operand {
            Metadata::Value(value) => constants.as_int(*value).map(|number| number as u64),
            _ => None,
        };
        operands.iter().filter_map(number).collect()
    }

    /// A `byval` parameter points to the callee's own copy.
    pub(super) fn copy_if_by_value(
        &mut self,
        param: Regs<'a>,
        attributes: &[Attribute],
    ) -> Lowered<'a, Regs<'a>> {
        let pointee = attributes.iter().find_map(|attribute| match attribute {
            Attribute::Typed(name, ty) if name == "byval" => Some(*ty),
            _ => None,
        });
        let (Some(pointee), Regs::One(from)) = (pointee, param) else { return Ok(param) };
        let size = self.size_of(pointee)?;
        let align = self.module.attribute(attributes, "align").and_then(|bytes| bytes.parse().ok());
        let align = align.or_else(|| self.module.layout.align_of(pointee)).unwrap_or(1);
        let (to, count, len) = (self.fresh_like(from), self.scalar(32, 1), self.scalar(64, size));
        self.emit(Primitive::Allocate { dst: to, count, size, align });
        self.emit(Primitive::CopyBytes { to, from, len });
        Ok(to.into())
    }
}

/// The bits of `llvm.is.fpclass` that a word of `nofpclass` stands for.
fn float_classes(word: &str) -> u64 {
    const SINGLE: [&str; 10] =
        ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let named = (0..)
        .zip(SINGLE)
        .filter(|(_, class)| word == "all" || word == *class || word == &class[1..]);
    word.parse().unwrap_or_else(|_| named.fold(0, |classes, (bit, _)| classes | 1 << bit))
}
