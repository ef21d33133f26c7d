//! The values of fields: their initializers, what a container supplies, and the writes that production code reaches.

use seamline_model::summary::{Expr, FieldWrite, Member};
use seamline_model::{EdgeKind, Modifiers, NodeId, Role, SymbolKind};

use crate::evaluate::named;
use crate::frame::{Caller, Code};
use crate::value::{Origin, each, merge, objects, unknown, via, without_null};
use crate::{Derivation, Flow, Frame, Invocation, Object, Outcome, Shape, Supply, Value};

/// How many calls on `this` may lie between a write and the code that holds the object.
const MAX_SELF_CALLS: usize = 5;

impl Flow<'_> {
    pub(crate) fn field(&self, frame: &Frame, field: &Member, object: Option<Value>) -> Vec<Outcome> {
        let outcomes = match (field.id, object) {
            (None, None) => return Shape::Constant(field.clone()).only(),
            (None, Some(_)) => Vec::new(),
            (Some(id), None) => self.static_field(id),
            (Some(id), Some(object)) => {
                each(self.receivers(&object, id), |holder| self.instance_field(frame, id, holder))
            }
        };
        named(&field.name, outcomes)
    }

    pub(crate) fn static_field(&self, field: NodeId) -> Vec<Outcome> {
        let mut values = Vec::new();
        for (code, write) in self.writes(field) {
            let member = code.member();
            if self.project.is_reached(member) && !self.is_foreign(member, field) {
                values.push(self.open(code).value(write.value));
            }
        }
        let mut outcomes = self.held_by(field, self.any(&values));
        if self.project.is(field, SymbolKind::EnumConstant) {
            objects(&mut outcomes).for_each(|object| object.constant = Some(field));
        }
        via(&Derivation::of(self.project.qualified_name(field)), outcomes)
    }

    fn instance_field(&self, frame: &Frame, field: NodeId, holder: Shape) -> Vec<Outcome> {
        let Some(owner) = self.project.parent(field) else { return Vec::new() };
        let object = match holder {
            Shape::Object(object) if self.project.is_subclass(object.class, owner) => object,
            // The object of an inner class stands for the one around it.
            Shape::Object(_) => Object::new(owner, Origin::Any),
            _ if self.is_singletons(field) => Object::new(owner, Origin::Any),
            // Data from outside, whose fields may hold anything.
            _ if self.project.has(field, Modifiers::FINAL) => return named("value", self.initial(field, None)),
            _ => return unknown("value"),
        };
        if self.run.reading.borrow().iter().any(|(other, holder)| *other == field && *holder == object) {
            return unknown("value");
        }
        self.run.reading.borrow_mut().push((field, object.clone()));
        let outcomes = self.run.step(|| self.read(frame, field, &object)).unwrap_or_default();
        self.run.reading.borrow_mut().pop();
        if object.origin == Origin::Asked && outcomes.len() != 1 {
            self.run.wants_callers.set(true);
        }
        let name = Derivation::of(self.project.name(field));
        let outcomes = named("value", self.held_by(field, outcomes));
        merge(outcomes.into_iter().map(|outcome| match outcome.shape {
            Shape::Text(_) if outcome.derivation.is_empty() => Outcome { derivation: name.clone(), ..outcome },
            _ => outcome,
        }))
    }

    /// Whether a container makes the objects of the field's class, so that all that is put into them can be seen.
    fn is_singletons(&self, field: NodeId) -> bool {
        self.project.symbol(field).is_some_and(|symbol| !matches!(symbol.role, Role::Entity | Role::Dto | Role::Other))
    }

    fn read(&self, frame: &Frame, field: NodeId, object: &Object) -> Vec<Outcome> {
        let supply = self.supplier.field(self, frame, field, object.key.as_deref());
        if let Some(Supply::Value(value)) = &supply {
            return merge([self.outcomes(value), self.written_elsewhere(field, object, false)].concat());
        }
        let mut outcomes = self.assigned(field, object);
        if let Some(Supply::Bound { class, key }) = supply {
            objects(&mut outcomes).for_each(|object| object.key = Some(key.clone()));
            if objects(&mut outcomes).next().is_none() {
                return self.outcomes(&Value::instance(class, Some(key)));
            }
        }
        outcomes
    }

    /// What the code puts into the field.
    fn assigned(&self, field: NodeId, object: &Object) -> Vec<Outcome> {
        let mut found = Vec::new();
        let mut before = object.clone();
        while let Some(update) = before.updates.pop() {
            let values = self.written_by(&update, field, &before, 0);
            found.extend(self.any(&values));
            // A setter replaces the value. A longer method may leave it on some path.
            if !values.is_empty() && self.is_setter(&update) {
                if object.is_shared {
                    found.extend(self.written_elsewhere(field, object, false));
                }
                return merge(found);
            }
        }
        let mut includes_construction = true;
        let mut keeps_initializer = true;
        if let Origin::Made(new) = &object.origin {
            let values = self.written_by(new, field, &before, 0);
            let given = without_null(self.any(&values));
            let is_given = given.iter().any(|outcome| !matches!(outcome.shape, Shape::Null));
            keeps_initializer = !(is_given && self.is_setter(new));
            // The call of a superclass's constructor may be implicit.
            includes_construction = values.is_empty() && self.project.parent(field) != Some(object.class);
            found.extend(given);
        }
        if keeps_initializer {
            found.splice(0..0, self.initial(field, Some(&before)));
        }
        found.extend(self.written_elsewhere(field, object, includes_construction));
        merge(found)
    }

    /// Whether the callee does nothing but store its parameters.
    fn is_setter(&self, invocation: &Invocation) -> bool {
        invocation.call().callee.id.and_then(|callee| self.project.code(callee)).is_some_and(|code| {
            self.project.has(code.member(), Modifiers::SYNTHETIC)
                || code.file.calls(code.body()).all(|(_, call)| call.callee.name == "<init>")
                    && code.body().writes.iter().all(|write| matches!(code.file[write.value], Expr::Param { .. }))
        })
    }

    fn initial(&self, field: NodeId, object: Option<&Object>) -> Vec<Outcome> {
        let Some(code) = self.project.code(field) else { return Vec::new() };
        let mut frame = self.open(code.clone());
        if let Some(object) = object {
            let this = Some(Shape::Object(object.clone()).into());
            frame = self.frame(code, Caller::Known { from: frame, this, args: Vec::new(), is_context: false });
        }
        let writes = frame.body().writes.iter().filter(|write| write.field == field);
        self.any(&writes.map(|write| frame.value(write.value)).collect::<Vec<_>>())
    }

    /// What a call on an object writes to its field, itself or through more calls on it.
    fn written_by(&self, invocation: &Invocation, field: NodeId, object: &Object, depth: usize) -> Vec<Value> {
        let Some(callee) = invocation.call().callee.id.filter(|_| depth <= MAX_SELF_CALLS) else { return Vec::new() };
        let this = Shape::Object(object.clone());
        let mut values = Vec::new();
        for code in self.targets(Some(invocation), callee, &this) {
            let frame = self.enter(code, invocation, Some(this.clone().into()), false);
            let writes = frame.body().writes.iter().filter(|write| write.field == field && is_to_this(&frame, write));
            values.extend(writes.map(|write| frame.value(write.value)));
            for call in frame.invocations().filter(Invocation::is_on_this) {
                let written = self.run.step(|| self.written_by(&call, field, object, depth + 1));
                values.extend(written.unwrap_or_else(|| vec![Value::unknown("value")]));
            }
        }
        values
    }

    /// Each write, with the body that makes it.
    fn writes(&self, field: NodeId) -> Vec<(Code, FieldWrite)> {
        let mut writes = Vec::new();
        for code in self.project.users(field, EdgeKind::WritesField).unwrap_or_default() {
            let of_field = code.body().writes.iter().filter(|write| write.field == field);
            writes.extend(of_field.map(|write| (code.clone(), write.clone())));
        }
        writes
    }

    /// What the rest of the program writes to the field of an object that may be this one.
    fn written_elsewhere(&self, field: NodeId, object: &Object, includes_construction: bool) -> Vec<Outcome> {
        let mut values = Vec::new();
        for (code, write) in self.writes(field) {
            let member = code.member();
            let Some(holder) = write.object.filter(|_| member != field && !self.is_foreign(member, field)) else {
                continue;
            };
            let open = self.open(code);
            let is_to_this = is_to_this(&open, &write);
            let is_being_made = is_to_this && !self.project.is(member, SymbolKind::Method);
            let runs = match is_to_this {
                true if includes_construction || !self.project.is(member, SymbolKind::Constructor) => {
                    self.runs(&open, 0)
                }
                false if self.project.is_reached(member) => vec![(open.clone(), open.value(holder))],
                _ => continue,
            };
            for (frame, holder) in runs {
                if self.may_be(&holder, object, is_being_made) {
                    values.push(frame.value(write.value));
                }
            }
        }
        self.any(&values)
    }

    /// The ways in which a method that writes to `this` runs, each with the object as its holder knows it.
    fn runs(&self, open: &Frame, depth: usize) -> Vec<(Frame, Value)> {
        let (project, member) = (&self.project, open.member());
        let enter = |call: &Invocation| self.enter(open.0.code.clone(), call, self.this_of(call), false);
        let calls = self.calls_of(member);
        let mut runs = Vec::new();
        for call in &calls {
            if call.is_on_this() {
                let outer = self
                    .run
                    .step(|| if depth < MAX_SELF_CALLS { self.runs(call.frame(), depth + 1) } else { Vec::new() });
                for (frame, holder) in outer.unwrap_or_default() {
                    runs.extend(frame.invocation(call.site().1).map(|call| (enter(&call), holder)));
                }
            } else if project.is_reached(call.frame().member()) {
                runs.extend(self.this_of(call).map(|holder| (enter(call), holder)));
            }
        }
        let has_others = project.callers(member).has_others && project.is_reached(member);
        if has_others || runs.is_empty() && project.is_sole_constructor(member) {
            runs.push((open.clone(), self.this(open).into()));
        }
        runs
    }

    /// Whether the object that other code holds may be this one.
    fn may_be(&self, holder: &Value, object: &Object, is_being_made: bool) -> bool {
        let is_handed_over = matches!(holder.expr(), Some(Expr::Param { .. }));
        if !object.is_shared && !is_handed_over && !is_being_made {
            return false;
        }
        self.present(holder).iter().any(|holder| {
            let Shape::Object(other) = &holder.shape else { return object.is_shared };
            let fits = |a: &Object, b: &Object| {
                a.class == b.class || !b.has_exact_class() && self.project.is_subclass(a.class, b.class)
            };
            match (&object.origin, &other.origin) {
                _ if object.key.is_some() && other.key.is_some() => object.key == other.key,
                (Origin::Made(a), Origin::Made(b)) => {
                    a.site() == b.site() && (other.is_shared || is_handed_over || is_being_made)
                }
                (Origin::Container, Origin::Made(_)) => false,
                _ => fits(object, other) || fits(other, object),
            }
        })
    }

    /// Any code that can read a field can change what it holds.
    fn held_by(&self, field: NodeId, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        objects(&mut outcomes).for_each(|object| object.is_shared = true);
        if !outcomes.iter().any(|outcome| matches!(outcome.shape, Shape::List(_) | Shape::Map(_))) {
            return outcomes;
        }
        let Some(users) = self.project.users(field, EdgeKind::ReadsField) else { return Vec::new() };
        for frame in users.into_iter().map(|code| self.open(code)) {
            let is_field = |receiver: Value| matches!(receiver.expr(), Some(Expr::Field { field: read, .. }) if read.id == Some(field));
            for call in frame.invocations().filter(|call| call.receiver().is_some_and(is_field)) {
                if self.project.is_reached(frame.member()) {
                    for outcome in &mut outcomes {
                        crate::library::add(&call, &mut outcome.shape);
                    }
                }
            }
        }
        outcomes
    }
}

fn is_to_this(frame: &Frame, write: &FieldWrite) -> bool {
    write.object.is_some_and(|object| frame.file()[object] == Expr::This)
}
