//! Follows the message through a trace: which instructions work on it, and how long they must wait.
//!
//! Copies, spills, bounds checks and loop counters cost nothing here. A perfect compiler with
//! endless registers would have none, so they count against the kernel and not towards its limit.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use iced_x86::{InstructionInfoFactory, OpAccess, Register};

use super::class::{self, Class};
use super::cores::Core;
use super::trace::Step;

const CACHE_LINE: u64 = 64;
/// The lines in the largest first-level cache of any model.
const CACHED_LINES: usize = 768;

/// A value that depends on the message.
#[derive(Clone, Copy)]
struct Value {
    /// The earliest cycle at which it can exist.
    ready: u32,
    from_cipher_unit: bool,
}

#[derive(Default)]
pub struct Work {
    /// By class, and by whether the registers have 512 bits.
    pub counts: HashMap<(Class, bool), f64>,
    pub critical_path: f64,
    /// All that ran, whether or not on the message.
    pub instructions: f64,
}

impl Work {
    /// What `self` adds to `shorter`, for each of so many `parts`.
    pub fn beyond(mut self, shorter: &Self, parts: f64) -> Self {
        for (key, count) in &mut self.counts {
            *count = (*count - shorter.counts.get(key).unwrap_or(&0.0)).max(0.0) / parts;
        }
        Self {
            counts: self.counts,
            critical_path: (self.critical_path - shorter.critical_path) / parts,
            instructions: (self.instructions - shorter.instructions) / parts,
        }
    }
}

pub fn follow(steps: &[Step], message: Range<u64>, core: &Core) -> Work {
    let mut work = Work { instructions: steps.len() as f64, ..Work::default() };
    let (mut registers, mut memory) = (HashMap::<Register, Value>::new(), HashMap::new());
    let (mut factory, mut classes) = (InstructionInfoFactory::new(), HashMap::new());
    let mut cache = Cache::default();
    for step in steps {
        let instruction = &step.instruction;
        let info = factory.info(instruction);
        let class = *classes.entry(instruction.ip()).or_insert_with(|| class::of(instruction));
        let width = class::vector_width(instruction);
        let bytes = |used: &iced_x86::UsedMemory| {
            let start = used.virtual_address(0, |each, _, _| Some(step.value_of(each)));
            start.map_or(0..0, |start| start..start + used.memory_size().size() as u64)
        };

        let read = info.used_registers().iter().filter(|used| reads(used.access()));
        let mut inputs: Vec<_> = read
            .filter_map(|used| registers.get(&used.register().full_register()).copied())
            .collect();
        for used in info.used_memory().iter().filter(|used| reads(used.access())) {
            let (bytes, load) =
                (bytes(used), if width == 0 { Class::Load } else { Class::VectorLoad });
            let address =
                [used.base(), used.index()].map(|each| registers.get(&each.full_register()));
            let looked_up = address.into_iter().flatten().map(|value| value.ready).max();
            if looked_up.is_some() || message.contains(&bytes.start) {
                let lines = bytes.start / CACHE_LINE..bytes.end.div_ceil(CACHE_LINE);
                *work.counts.entry((load, width == 64)).or_default() +=
                    (lines.end - lines.start) as f64;
                if looked_up.is_some() {
                    *work.counts.entry((Class::Miss, false)).or_default() +=
                        lines.filter(|&line| !cache.touch(line)).count() as f64;
                }
                let ready = looked_up.unwrap_or(0) + (core.cost)(load).0;
                inputs.push(Value { ready, from_cipher_unit: false });
            }
            inputs.extend(bytes.filter_map(|address| memory.get(&address)));
        }

        let result = match class {
            Some(class) if !inputs.is_empty() => {
                *work.counts.entry((class, width == 64)).or_default() += 1.0;
                Some(compute(class, &inputs, core))
            }
            _ => inputs.into_iter().max_by_key(|value| value.ready),
        };
        work.critical_path = work.critical_path.max(result.map_or(0, |value| value.ready).into());

        for used in info.used_registers().iter().filter(|used| writes(used.access())) {
            match (used.register().full_register(), result) {
                // A push moves the stack pointer, but not by the value that it stores.
                (Register::RSP, _) => None,
                (register, Some(value)) => registers.insert(register, value),
                (register, None) => registers.remove(&register),
            };
        }
        for address in
            info.used_memory().iter().filter(|used| writes(used.access())).flat_map(bytes)
        {
            match result {
                Some(value) => memory.insert(address, value),
                None => memory.remove(&address),
            };
        }
    }
    work
}

/// The lines of tables that were used last, oldest first.
#[derive(Default)]
struct Cache(VecDeque<u64>);

impl Cache {
    /// Whether the line was there.
    fn touch(&mut self, line: u64) -> bool {
        let place = self.0.iter().rposition(|&cached| cached == line);
        if place.is_some() || self.0.len() == CACHED_LINES {
            self.0.remove(place.unwrap_or(0));
        }
        self.0.push_back(line);
        place.is_some()
    }
}

fn compute(class: Class, inputs: &[Value], core: &Core) -> Value {
    let from_cipher_unit = matches!(class, Class::Aes | Class::Galois | Class::Sha256Steps);
    let arrival = |input: &Value| {
        input.ready + if input.from_cipher_unit == from_cipher_unit { 0 } else { core.bypass }
    };
    let start = inputs.iter().map(arrival).max().unwrap_or(0);
    Value { ready: start + (core.cost)(class).0, from_cipher_unit }
}

fn reads(access: OpAccess) -> bool {
    use OpAccess::*;
    matches!(access, Read | CondRead | ReadWrite | ReadCondWrite | CondWrite)
}

fn writes(access: OpAccess) -> bool {
    use OpAccess::*;
    matches!(access, Write | CondWrite | ReadWrite | ReadCondWrite)
}
