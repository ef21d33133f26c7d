//! Computes an expression for one row.

use open_cypher::ast::{BinaryOperator, QuantifiedPredicateKind as Quantifier, SubqueryExpressionKind};

use super::{ENOUGH, MORE, Machine, Row, operators};
use crate::graph::has;
use crate::memory::Charge;
use crate::plan::{Expr, Key, Slot, Union};
use crate::{Error, Property, Result, Text, Value};

impl Machine<'_> {
    pub(super) fn passes(&self, test: &Expr, row: &mut Row) -> Result<bool> {
        Ok(self.evaluate(test, row)?.truth()? == Some(true))
    }

    pub(super) fn evaluate(&self, expression: &Expr, row: &mut Row) -> Result<Value> {
        let value = match expression {
            Expr::Constant(value) => value.clone(),
            Expr::Slot(slot) => row[*slot].clone(),
            Expr::Property(of, key) => self.property(&self.evaluate(of, row)?, key)?,
            Expr::List(items) => Value::list(self.evaluate_all(items, row)?),
            Expr::Map { base, entries } => self.map(base.as_deref(), entries, row)?,
            Expr::Unary(operator, operand) => operators::unary(*operator, &self.evaluate(operand, row)?)?,
            Expr::Binary(operator, sides) => match (operator, self.evaluate(&sides[0], row)?) {
                (BinaryOperator::And, decided @ Value::Boolean(false))
                | (BinaryOperator::Or, decided @ Value::Boolean(true)) => decided,
                (_, left) => self.binary(*operator, &left, &self.evaluate(&sides[1], row)?)?,
            },
            Expr::IsNull(value) => self.evaluate(value, row)?.is_null().into(),
            Expr::IsAmong { value, labels, types } => match self.evaluate(value, row)? {
                Value::Null => Value::Null,
                Value::Node(node) => has(*labels, self.graph.label(node)).into(),
                Value::Relationship(relationship) => has(*types, relationship.kind.into()).into(),
                other => return Err(other.misfit("a node")),
            },
            Expr::Index(parts) => match (self.evaluate(&parts[0], row)?, self.evaluate(&parts[1], row)?) {
                (Value::Null, _) | (_, Value::Null) => Value::Null,
                (Value::List(items), index) => operators::item(&items, index.integer()?),
                (of, Value::Text(name)) => self.property(&of, &Key::new(&name, self.schema))?,
                (of, _) => return Err(of.misfit("a list")),
            },
            Expr::Slice(parts) => operators::slice(&self.evaluate_all(&**parts, row)?)?,
            Expr::Call(function, arguments) => function.call(self, &self.evaluate_all(arguments, row)?)?,
            Expr::Case { branches, otherwise } => {
                for [condition, result] in branches {
                    if self.passes(condition, row)? {
                        return self.evaluate(result, row);
                    }
                }
                self.evaluate(otherwise, row)?
            }
            Expr::Let(slot, parts) => {
                row[*slot] = self.evaluate(&parts[0], row)?;
                self.evaluate(&parts[1], row)?
            }
            Expr::Comprehension(slot, parts) => self.comprehension(*slot, parts, row)?,
            Expr::Quantified(quantifier, slot, parts) => self.quantified(*quantifier, *slot, parts, row)?,
            Expr::Reduce { accumulator, item, parts } => {
                row[*accumulator] = self.evaluate(&parts[1], row)?;
                let is_list = self.over(&parts[0], *item, row, |row| {
                    row[*accumulator] = self.evaluate(&parts[2], row)?;
                    Ok(())
                })?;
                is_list.then(|| std::mem::take(&mut row[*accumulator])).into()
            }
            Expr::Subquery(kind, union) => self.subquery(*kind, union, row)?,
            Expr::Path(first, rest) => path(*first, rest, row),
        };
        self.admit(value)
    }

    fn evaluate_all(&self, expressions: &[Expr], row: &mut Row) -> Result<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, row)).collect()
    }

    fn property(&self, of: &Value, key: &Key) -> Result<Value> {
        let unknown =
            |what, known: &[Property]| Error::unknown(what, &key.name, known.iter().flat_map(Property::names));
        match (of, key.of_node, key.of_relationship) {
            (Value::Null, ..) => Ok(Value::Null),
            (Value::Map(entries), ..) => Ok(entries.entry(&key.name)),
            (Value::Node(node), Some(property), _) => self.graph.node_property(*node, property),
            (Value::Node(_), ..) => Err(unknown("node property", &self.schema.node_properties)),
            (Value::Relationship(it), _, Some(property)) => self.graph.relationship_property(*it, property),
            (Value::Relationship(_), ..) => Err(unknown("relationship property", &self.schema.relationship_properties)),
            (other, ..) => Err(other.misfit(&format!("a node, a relationship or a map before `.{}`", &*key.name))),
        }
    }

    /// A map's entries, or those properties that are not null.
    pub(crate) fn entries(&self, of: &Value) -> Result<Vec<(Text, Value)>> {
        let properties = match of {
            Value::Map(entries) => return Ok(entries.to_vec()),
            Value::Node(_) => &self.schema.node_properties,
            Value::Relationship(_) => &self.schema.relationship_properties,
            other => return Err(other.misfit("a node, a relationship or a map")),
        };
        let mut entries = Vec::new();
        for (at, property) in properties.iter().enumerate() {
            let key = Key { name: property.name.into(), of_node: Some(at), of_relationship: Some(at) };
            let value = self.property(of, &key)?;
            entries.extend((!value.is_null()).then_some((key.name, value)));
        }
        Ok(entries)
    }

    fn map(&self, base: Option<&Expr>, entries: &[(Text, Expr)], row: &mut Row) -> Result<Value> {
        let mut all = base.map_or(Ok(Vec::new()), |base| self.entries(&self.evaluate(base, row)?))?;
        for (key, value) in entries {
            all.push((key.clone(), self.evaluate(value, row)?));
        }
        Ok(Value::map(all))
    }

    /// Visits the row with each item of a list in `slot`. False where the list is null.
    fn over(
        &self,
        list: &Expr,
        slot: Slot,
        row: &mut Row,
        mut visit: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<bool> {
        let list = self.evaluate(list, row)?;
        if list.is_null() {
            return Ok(false);
        }
        for item in list.items()? {
            row[slot] = item.clone();
            visit(row)?;
        }
        Ok(true)
    }

    fn comprehension(&self, slot: Slot, [list, condition, projection]: &[Expr; 3], row: &mut Row) -> Result<Value> {
        let (mut items, mut charge) = (Vec::new(), Charge::default());
        let is_list = self.over(list, slot, row, |row| {
            if self.passes(condition, row)? {
                charge.add(size_of::<Value>());
                items.push(self.evaluate(projection, row)?);
            }
            Ok(())
        })?;
        Ok(is_list.then(|| Value::list(items)).into())
    }

    fn quantified(&self, quantifier: Quantifier, slot: Slot, [list, test]: &[Expr; 2], row: &mut Row) -> Result<Value> {
        let (mut passed, mut failed, mut unknown) = (0_usize, false, false);
        let is_list = self.over(list, slot, row, |row| {
            match self.evaluate(test, row)?.truth()? {
                Some(true) => passed += 1,
                Some(false) => failed = true,
                None => unknown = true,
            }
            Ok(())
        })?;
        // The second says whether the unknown items could not change the first.
        let (truth, is_settled) = match quantifier {
            Quantifier::All => (!failed, failed),
            Quantifier::Any => (passed > 0, passed > 0),
            Quantifier::None => (passed == 0, passed > 0),
            _ => (passed == 1, passed > 1),
        };
        Ok((is_list && (is_settled || !unknown)).then_some(truth).into())
    }

    fn subquery(&self, kind: SubqueryExpressionKind, union: &Union, row: &mut Row) -> Result<Value> {
        let (mut count, mut items, mut charge) = (0_usize, Vec::new(), Charge::default());
        self.union(union, row, &mut |values| {
            count += 1;
            if kind == SubqueryExpressionKind::Collect {
                charge.add(size_of::<Value>());
                items.extend(values);
            }
            if kind == SubqueryExpressionKind::Exists { ENOUGH } else { MORE }
        })?;
        Ok(match kind {
            SubqueryExpressionKind::Exists => (count > 0).into(),
            SubqueryExpressionKind::Count => count.into(),
            _ => Value::list(items),
        })
    }
}

fn path(first: Slot, rest: &[Slot], row: &Row) -> Value {
    let Value::Node(mut node) = row[first] else { return Value::Null };
    let mut elements = vec![Value::Node(node)];
    for &slot in rest {
        let taken = row[slot].as_items();
        for value in taken {
            let Value::Relationship(relationship) = value else { return Value::Null };
            node = relationship.other_end(node);
            elements.extend([value.clone(), Value::Node(node)]);
        }
    }
    Value::path(elements)
}
