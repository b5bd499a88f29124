//! Printing the well-known types that have a JSON form of their own.

use super::{
    Printer, declaration, default_view,
    plan::{Plan, Snippet},
    scalar::not_utf8,
};
use crate::{
    engine::{Encoding, FieldKey, Handle, View},
    json::{
        form::Form,
        well_known::{self, A_DURATION, A_TIMESTAMP, Time},
    },
    reflect::DynamicMessage,
    textual::{Fault, Outcome, quote},
};

impl Printer<'_, '_> {
    #[inline(never)]
    pub(super) fn special(&mut self, message: &Handle, plan: &Plan) -> Outcome {
        match plan.form {
            Form::Object => self.any_message(message, plan),
            Form::Transparent => self.value_by_call(&message.table().fields()[0], &plan.fields[0], part(message, 0)),
            Form::Value => self.dynamic_value(message, plan),
            Form::Any => self.any(message),
            Form::Timestamp => self.time(message, well_known::format_timestamp, A_TIMESTAMP),
            Form::Duration => self.time(message, well_known::format_duration, A_DURATION),
            Form::FieldMask => self.field_mask(message),
        }
    }

    fn dynamic_value(&mut self, message: &Handle, plan: &Plan) -> Outcome {
        const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let Some((field, view)) = message.fields().next().filter(|(field, _)| (2..=6).contains(&field.number)) else {
            self.out.put("null");
            return Ok(());
        };
        match view.bits().filter(|_| field.kind == Encoding::Double).map(f64::from_bits) {
            // In quotes it would be read back as a string.
            Some(number) if !number.is_finite() => {
                Err(Fault::new(format_args!("expected a finite number in a Value, found {number}")))
            }
            // Most of these came from JSON, where they were integers.
            Some(number) if number.abs() < EXACT_INTEGERS && (number as i64 as f64).to_bits() == number.to_bits() => {
                self.long_integer(number as i64, false);
                Ok(())
            }
            _ => self.value_by_call(field, &plan.fields[field.index as usize], view),
        }
    }

    fn any(&mut self, any: &Handle) -> Outcome {
        let mut separator = self.open(b'{');
        if any.fields().next().is_some() {
            let (url, message) = self.scope.unpack(DynamicMessage::from_ref(any), self.depth)?;
            self.key(&Snippet::key("@type"), &mut separator);
            self.string(&url)?;
            self.nested(|this| match Plan::of(message.handle().table()) {
                plan @ Plan { form: Form::Object, .. } => this.members(message.handle(), plan, &mut separator),
                _ => {
                    this.key(&Snippet::key("value"), &mut separator);
                    this.message(message.handle())
                }
            })?;
        }
        self.close(separator, b'}')
    }

    fn time(&mut self, message: &Handle, format: fn(Time) -> Option<String>, expected: &str) -> Outcome {
        let [seconds, nanos] = [0, 1].map(|index| part(message, index).bits().unwrap_or_default());
        let (seconds, nanos) = (seconds as i64, nanos as i32);
        match format((seconds, nanos)) {
            Some(text) => self.string(&text),
            None => Err(Fault::new(format!("expected {expected}, found {seconds} seconds and {nanos} nanoseconds"))),
        }
    }

    fn field_mask(&mut self, message: &Handle) -> Outcome {
        let paths = part(message, 0).elements().map(|path| {
            let path = str::from_utf8(path.bytes().unwrap_or_default()).map_err(|_| not_utf8())?;
            well_known::format_path(path)
                .ok_or_else(|| Fault::new(format!("expected a path in snake case, found {}", quote(path))))
        });
        self.string(&paths.collect::<Outcome<Vec<_>>>()?.join(","))
    }
}

/// A field that the message's [`Form`] promises, or its default.
fn part(message: &Handle, index: usize) -> View<'_> {
    message.view(FieldKey::Own(index)).unwrap_or_else(|| default_view(declaration(&message.table().fields()[index])))
}
