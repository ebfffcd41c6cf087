//! Scopes and outputs. Each value that nothing uses becomes an output of its own, since folding
//! values together would let an undefined or a saturated lane hide a wrong one.

use super::generator::{Generator, numbered};
use crate::ir::{Align, Annotations, CastOp, Global, Intrinsic, Type, Value};

impl Generator<'_> {
    /// Runs `body`, whose values will not dominate what follows. Those left unused are output.
    pub fn scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pool.results.len();
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        self.drain_pool(outer);
        result
    }

    /// Drops all but the oldest `keep` results from the pool, and outputs the unused ones.
    pub fn drain_pool(&mut self, keep: usize) {
        for index in keep..self.pool.results.len() {
            let value = self.pool.results[index].value;
            if !self.function.is_used(value) {
                self.output(value);
            }
        }
        self.pool.results.truncate(keep);
    }

    /// Outputs what is unused, and returns `result`.
    pub fn finish_function(&mut self, result: Option<Value>) {
        self.pool.results.retain(|val| Some(val.value) != result);
        self.drain_pool(0);
        self.function.result = result.map_or(Type::VOID, |value| self.type_of(value));
        self.build().ret(result);
    }

    /// Makes a scalar or a vector observable, here and now.
    pub fn output(&mut self, value: Value) {
        // Lanes that are not whole bytes would leave padding in memory.
        let ty = self.type_of(value);
        let padded = |bits: u32| ty.with_element(Type::int(bits.next_power_of_two().max(8)));
        let ty = ty.int_bits().map_or(ty, padded);
        let value = self.build().cast(CastOp::ZExt, value, ty);
        if self.recipe.genx {
            self.build().intrinsic(Intrinsic::Output1, Type::VOID, &[value]);
        } else {
            let zero = self.module.constants.zero(ty);
            let global = self.global("out", ty, zero);
            self.build().store(value, global, 1);
        }
    }

    /// Now and then outputs a value that will have other users, which shows all of its lanes and
    /// tests the rules that count uses.
    pub fn maybe_output(&mut self, value: Value) {
        if self.draw.percent(self.odds.extra_output) && value.as_inst().is_some() {
            self.output(value);
        }
    }

    /// The address of a new global variable. Its initializer is of the module's pool.
    pub fn global(&mut self, stem: &str, ty: Type, initializer: Value) -> Value {
        let name = numbered(stem, self.module.globals.len());
        let global = Global {
            ty,
            address_space: 0,
            constant: false,
            initializer: Some(initializer),
            align: Align::new(32),
            annotations: Annotations::default(),
        };
        self.module.globals.insert(name.clone(), global);
        self.function.constants.symbol(ty.pointer(0), name)
    }
}
