//! The odds of a case. They are drawn anew for each, so that cases stress different mixes: a fault
//! that needs three rare features at once is met in the cases that happen to favour all three.

use smallvec::SmallVec;

use super::choices::Choices;
use super::generator::Generator;
use super::profile::{Recipe, Step};
use crate::ir::Type;

/// Lane counts: mostly those that programs use, then those that passes forget.
const LANES: &[u32] = &[8, 4, 16, 2, 8, 4, 16, 32, 1, 3, 5, 6, 7, 12, 24, 9];

/// What one case favours. Chances are in percent.
pub struct Odds {
    /// The profile's steps with their weights, each switched off, kept or raised.
    pub steps: SmallVec<Step, 48>,
    /// The element types that most values have, so that operands fit each other.
    pub elements: [Type; 3],
    /// The lane counts that most values have.
    pub lanes: [u32; 2],
    /// That a type strays from those.
    pub stray_type: u32,
    /// That a type is a scalar.
    pub scalar: u32,
    /// That an operand is a constant.
    pub constant: u32,
    /// That something may be undef or poison where that is harmless.
    pub undef: u32,
    /// That an instruction carries flags such as `nsw`.
    pub flags: u32,
    /// That a value is an output though it has other users.
    pub extra_output: u32,
    /// That a region has more than one row.
    pub rows: u32,
    /// That a stride is zero or negative, or a write overlaps itself.
    pub odd_stride: u32,
    /// That a region's offset is a variable or a vector.
    pub indirect: u32,
    /// That a region write has a mask.
    pub mask: u32,
    /// That a cast stands between two region accesses.
    pub cast: u32,
    /// That a chain of region accesses starts from a variable in memory or a register.
    pub cell: u32,
    /// That unrelated code interrupts a chain.
    pub interlude: u32,
}

fn any_element(recipe: &Recipe, draw: &mut Choices<'_>) -> Type {
    if recipe.odd_widths && draw.percent(15) {
        Type::int(draw.range(2..=63))
    } else {
        draw.pick(recipe.elements)
    }
}

impl Odds {
    pub fn draw(recipe: &Recipe, draw: &mut Choices<'_>) -> Self {
        let mut steps = SmallVec::new();
        for &(weight, emit) in recipe.steps.iter().copied().flatten() {
            steps.push((weight * draw.pick(&[1, 1, 1, 1, 1, 0, 0, 4]), emit));
        }
        Self {
            steps,
            elements: std::array::from_fn(|_| any_element(recipe, draw)),
            lanes: std::array::from_fn(|_| draw.pick(LANES)),
            stray_type: draw.pick(&[10, 0, 10, 40]),
            scalar: draw.pick(recipe.scalar),
            constant: draw.pick(&[20, 5, 20, 50]),
            undef: draw.pick(&[0, 10, 10, 35]),
            flags: draw.pick(&[0, 20, 40, 80]),
            extra_output: draw.pick(&[0, 0, 8, 25]),
            rows: draw.pick(&[40, 10, 40, 80]),
            odd_stride: draw.pick(&[0, 8, 15, 40]),
            indirect: draw.pick(&[0, 12, 25, 60]),
            mask: draw.pick(&[0, 15, 25, 50]),
            cast: draw.pick(&[30, 5, 30, 70]),
            cell: draw.pick(&[0, 0, 20, 60]),
            interlude: draw.pick(&[0, 5, 10, 30]),
        }
    }
}

impl Generator<'_> {
    /// One of the profile's element types.
    pub fn element(&mut self) -> Type {
        if self.draw.percent(self.odds.stray_type) {
            any_element(self.recipe, &mut self.draw)
        } else {
            self.draw.pick(&self.odds.elements)
        }
    }

    /// An integer element type other than `i1`.
    pub fn int_element(&mut self) -> Type {
        match self.element() {
            element if element.is_int() && element != Type::I1 => element,
            _ => self.draw.pick(&[Type::I32, Type::I16, Type::I8, Type::I64]),
        }
    }

    /// A float element type.
    pub fn float_element(&mut self) -> Type {
        match self.element() {
            element if element.is_float() => element,
            _ => self.draw.pick(&[Type::FLOAT, Type::DOUBLE, Type::FLOAT, Type::HALF]),
        }
    }

    /// A lane count of at most 32.
    pub fn lanes(&mut self) -> u32 {
        if self.draw.percent(self.odds.stray_type) {
            self.draw.range(1..=20)
        } else {
            self.draw.pick(&self.odds.lanes)
        }
    }

    /// The element itself, or a vector of it.
    pub fn shape(&mut self, element: Type) -> Type {
        if self.draw.percent(self.odds.scalar) { element } else { element.vector(self.lanes()) }
    }

    /// A scalar or vector type.
    pub fn data_type(&mut self) -> Type {
        let element = self.element();
        self.shape(element)
    }

    /// A scalar or vector of integers other than `i1`.
    pub fn int_type(&mut self) -> Type {
        let element = self.int_element();
        self.shape(element)
    }

    /// A scalar or vector of floats.
    pub fn float_type(&mut self) -> Type {
        let element = self.float_element();
        self.shape(element)
    }

    /// A vector type.
    pub fn vector_type(&mut self) -> Type {
        self.element().vector(self.lanes())
    }
}
