//! The classes in an expression, such as `cn('p-2', { 'bg-red-500': isWrong })`.

use oxc::ast::ast::*;
use oxc::span::GetSpan;

use super::bindings::{choices, is_object, properties, property, quasi_spans, text_span};
use super::script::Collector;

const JOINERS: [&str; 9] =
    ["cn", "clsx", "cx", "classnames", "classNames", "twMerge", "twJoin", "cls", "ctl"];

pub(super) fn holds_classes(attribute: &str) -> bool {
    ["class", "className", "classList", "class:list"].contains(&attribute)
        || ["ClassName", "Class", "-class", "-class-name"].iter().any(|ending| attribute.ends_with(ending))
}

impl<'a> Collector<'_, 'a> {
    pub(super) fn classes_in_call(&mut self, call: &CallExpression<'a>) {
        let Some(callee) = call.callee.get_identifier_reference() else {
            return self.classes_in_list_method(call);
        };
        match callee.name.as_str() {
            name if JOINERS.contains(&name) => {
                for value in call.arguments.iter().filter_map(Argument::as_expression) {
                    self.classes_in(value);
                }
            }
            "cva" | "tv" => {
                for value in call.arguments.iter().filter_map(Argument::as_expression) {
                    if is_object(value) {
                        self.classes_in_variants(value);
                    } else {
                        self.classes_in(value);
                    }
                }
            }
            _ => {}
        }
    }

    /// Reads `element.classList.add('hidden')`.
    fn classes_in_list_method(&mut self, call: &CallExpression<'a>) {
        let Some(method) = call.callee.get_member_expr() else { return };
        let list = method.object().get_member_expr().and_then(MemberExpression::static_property_name);
        if list == Some("classList") && method.static_property_name() == Some("add") {
            for span in call.arguments.iter().filter_map(|value| text_span(value.as_expression()?)) {
                self.found.add_classes(self.source, span);
            }
        }
    }

    fn classes_in_variants(&mut self, config: &Expression<'a>) {
        for key in ["base", "slots", "variants"] {
            if let Some(value) = property(config, key) {
                self.classes_in_values(value);
            }
        }
        if let Some(Expression::ArrayExpression(compounds)) = property(config, "compoundVariants") {
            for compound in compounds.elements.iter().filter_map(ArrayExpressionElement::as_expression) {
                if let Some(value) = property(compound, "class") {
                    self.classes_in_values(value);
                }
            }
        }
    }

    /// Here an object's keys name choices, and its values are the classes.
    fn classes_in_values(&mut self, value: &Expression<'a>) {
        if !is_object(value) {
            return self.classes_in(value);
        }
        for inner in properties(value) {
            self.classes_in_values(&inner.value);
        }
    }

    pub(super) fn classes_in(&mut self, expression: &Expression<'a>) {
        // A constant may be used many times, or even in its own value.
        if !self.read_as_classes.insert(expression.span()) {
            return;
        }
        for value in choices(expression) {
            match value {
                Expression::StringLiteral(text) => self.found.add_classes(self.source, text.span.shrink(1)),
                Expression::TemplateLiteral(template) => {
                    let stand_alone = self.classes_in_texts(&quasi_spans(template));
                    for (piece, _) in template.expressions.iter().zip(stand_alone).filter(|(_, alone)| *alone)
                    {
                        self.classes_in(piece);
                    }
                }
                Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                    self.classes_in_sum(value)
                }
                Expression::ArrayExpression(list) => {
                    for item in list.elements.iter().filter_map(ArrayExpressionElement::as_expression) {
                        self.classes_in(item);
                    }
                }
                Expression::ObjectExpression(_) => {
                    for key in properties(value).filter_map(|property| property.key.as_expression()) {
                        self.classes_in(key);
                    }
                }
                Expression::CallExpression(call) => {
                    let method = call.callee.as_member_expression();
                    if let Some(method) = method.filter(|method| {
                        matches!(method.static_property_name(), Some("join" | "filter" | "trim"))
                    }) {
                        self.classes_in(method.object());
                    }
                }
                Expression::ArrowFunctionExpression(arrow) => {
                    if let Some(body) = arrow.body.as_expression() {
                        self.classes_in(body);
                    }
                }
                Expression::Identifier(name) => {
                    if let Some(value) = self.bindings.constant(name) {
                        self.classes_in(value);
                    }
                }
                Expression::ComputedMemberExpression(member) => {
                    let table = member
                        .object
                        .get_identifier_reference()
                        .and_then(|name| self.bindings.constant(name));
                    for row in table.into_iter().flat_map(properties) {
                        if !is_object(&row.value) {
                            self.classes_in(&row.value);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Adds the classes of texts that have a computed piece between each two. Returns whether each piece stands alone.
    pub(super) fn classes_in_texts(&mut self, texts: &[Span]) -> Vec<bool> {
        let source = self.source;
        let mut stand_alone = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let next = texts.get(index + 1);
            self.found.add_class_text(source, *text, index > 0, next.is_some());
            if let Some(next) = next {
                let is_part = |letter: char| !letter.is_whitespace();
                stand_alone.push(
                    !text.source_text(source).ends_with(is_part)
                        && !next.source_text(source).starts_with(is_part),
                );
            }
        }
        stand_alone
    }

    fn classes_in_sum(&mut self, sum: &Expression<'a>) {
        let mut terms = Vec::new();
        let mut rest = sum;
        while let Expression::BinaryExpression(inner) = rest
            && inner.operator == BinaryOperator::Addition
        {
            terms.push(&inner.right);
            rest = &inner.left;
        }
        terms.push(rest);
        terms.reverse();
        let mut follows_part = false;
        for (index, term) in terms.iter().enumerate() {
            let next =
                terms.get(index + 1).map(|next| text_span(next).map(|span| span.source_text(self.source)));
            let Some(text) = text_span(term) else {
                let is_before_space = next.is_none_or(|next| next.is_some_and(|text| text.starts_with(' ')));
                if !follows_part && is_before_space {
                    self.classes_in(term);
                }
                follows_part = true;
                continue;
            };
            self.found.add_class_text(
                self.source,
                text,
                follows_part,
                next.is_some_and(|text| text.is_none_or(|text| !text.starts_with(' '))),
            );
            follows_part = !text.source_text(self.source).ends_with(' ');
        }
    }
}
