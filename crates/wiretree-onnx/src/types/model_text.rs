//! Types as in model text, the notation of `onnx.printer` and `onnx.parser`.

use wiretree::prelude::*;

use super::{MAX_DEPTH, ParseTypeError, is_space};
use crate::tensor_proto::DataType;
use crate::tensor_shape_proto::{Dimension, dimension};
use crate::type_proto::{OpaqueBuilder, Value};
use crate::{TensorShapeProto, TypeProto, TypeProtoBuilder, element_type_name};

impl TypeProto {
    /// The type as in model text, which keeps shapes: `float[N,3,?]`. A bare `float` is a scalar, and `float[]` has an
    /// unknown rank. As in ONNX, an opaque type's empty domain or name prints as an absent one.
    pub fn to_model_text(&self) -> String {
        self.print(|value| match value {
            Value::SequenceType(_) => "seq(".to_owned(),
            Value::OptionalType(_) => "optional(".to_owned(),
            Value::MapType(map) => format!("map({}, ", element_type_name(map.key_type())),
            Value::TensorType(tensor) => print_tensor(tensor.elem_type(), tensor.shape_opt()),
            Value::SparseTensorType(tensor) => {
                format!("sparse_tensor({})", print_tensor(tensor.elem_type(), tensor.shape_opt()))
            }
            Value::OpaqueType(opaque) => match (print_dotted(opaque.domain()), print_dotted(opaque.name())) {
                (domain, name) if domain.is_empty() => format!("opaque({name})"),
                (domain, name) => format!("opaque({domain},{name})"),
            },
        })
    }

    /// Parses a type as model text writes it.
    ///
    /// ```
    /// use wiretree_onnx::TypeProto;
    ///
    /// let images = TypeProto::from_model_text("float[batch, 3, ?, ?]")?;
    /// assert_eq!(images.tensor_type().shape().dim()[0].dim_param(), "batch");
    /// assert_eq!(images.to_model_text(), "float[batch,3,?,?]");
    /// assert_eq!(images.to_type_string(), "tensor(float)");
    /// # Ok::<(), wiretree_onnx::ParseTypeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not a type.
    pub fn from_model_text(text: &str) -> Result<Self, ParseTypeError> {
        let mut parser = Parser { text, rest: text };
        let mut whole = Self::builder();
        let mut inner = Some(&mut whole);
        let mut depth = 0;
        while let Some(outer) = inner {
            if depth > MAX_DEPTH {
                return Err(ParseTypeError::too_deep(text, parser.rest));
            }
            inner = parser.link(outer)?;
            depth += 1;
        }
        for _ in 1..depth {
            parser.expect(')')?;
        }
        match parser.peek() {
            None => Ok(whole.build()),
            Some(_) => Err(parser.expected("the end")),
        }
    }
}

fn print_tensor(element: i32, shape: Option<&TensorShapeProto>) -> String {
    let print_axis = |axis: &Dimension| match axis.value() {
        Some(dimension::Value::DimValue(extent)) => extent.to_string(),
        Some(dimension::Value::DimParam(symbol)) if is_identifier(symbol) => symbol.to_owned(),
        Some(dimension::Value::DimParam(symbol)) => quote(symbol),
        None => "?".to_owned(),
    };
    let element = element_type_name(element);
    match shape.map(TensorShapeProto::dim) {
        Some([]) => element,
        axes => format!("{element}[{}]", axes.unwrap_or_default().iter().map(print_axis).collect::<Vec<_>>().join(",")),
    }
}

fn print_dotted(name: &str) -> String {
    if name.is_empty() || name.split('.').all(is_identifier) { name.to_owned() } else { quote(name) }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#))
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(is_word_character)
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

type Parsed<T> = Result<T, ParseTypeError>;

impl<'a> Parser<'a> {
    /// Parses one link of the chain into `outer`. For a container that is not empty, returns the type inside and leaves
    /// the closing parenthesis unread.
    fn link<'b>(&mut self, outer: &'b mut TypeProtoBuilder) -> Parsed<Option<&'b mut TypeProtoBuilder>> {
        if self.keyword("seq")? {
            let sequence = outer.sequence_type_mut();
            return Ok((!self.eat(')')).then(|| sequence.elem_type_mut()));
        } else if self.keyword("optional")? {
            let optional = outer.optional_type_mut();
            return Ok((!self.eat(')')).then(|| optional.elem_type_mut()));
        } else if self.keyword("map")? {
            let map = outer.map_type_mut();
            self.element()?.map(|key| map.set_key_type(key));
            self.expect(',')?;
            return Ok((!self.eat(')')).then(|| map.value_type_mut()));
        } else if self.keyword("opaque")? {
            self.opaque(outer.opaque_type_mut())?;
            self.expect(')')?;
        } else if self.keyword("sparse_tensor")? {
            let tensor = outer.sparse_tensor_type_mut();
            self.element()?.map(|element| tensor.set_elem_type(element));
            self.shape()?.map(|shape| tensor.set_shape(shape));
            self.expect(')')?;
        } else {
            let tensor = outer.tensor_type_mut();
            self.element()?.map(|element| tensor.set_elem_type(element));
            self.shape()?.map(|shape| tensor.set_shape(shape));
        }
        Ok(None)
    }

    /// The number of an element type; `None` for `undefined`.
    fn element(&mut self) -> Parsed<Option<i32>> {
        let name = self.word();
        match DataType::from_type_name(name) {
            Some(element) => {
                self.rest = &self.rest[name.len()..];
                Ok((element != DataType::Undefined).then(|| element.number()))
            }
            None => Err(self.expected("a type such as `float[N,3]`")),
        }
    }

    fn shape(&mut self) -> Parsed<Option<TensorShapeProto>> {
        let mut shape = TensorShapeProto::builder();
        if self.eat('[') {
            if self.eat(']') {
                return Ok(None);
            }
            shape.add_dim(self.axis()?);
            while self.eat(',') {
                shape.add_dim(self.axis()?);
            }
            self.expect(']')?;
        }
        Ok(Some(shape.build()))
    }

    fn axis(&mut self) -> Parsed<Dimension> {
        let mut axis = Dimension::builder();
        if self.peek() == Some('"') {
            axis.set_dim_param(self.quoted()?);
        } else if is_identifier(self.word()) {
            axis.set_dim_param(self.identifier()?);
        } else if !self.eat('?') {
            let after = self.rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
            let digits = &self.rest[..self.rest.len() - after.len()];
            axis.set_dim_value(digits.parse().map_err(|_| self.expected("a 64-bit number, a name or `?`"))?);
            self.rest = after;
        }
        Ok(axis.build())
    }

    fn opaque(&mut self, opaque: &mut OpaqueBuilder) -> Parsed<()> {
        if self.peek() == Some(')') {
            return Ok(());
        }
        let first = self.dotted()?;
        if !self.eat(',') {
            opaque.set_name(first);
        } else if self.peek() == Some(')') {
            opaque.set_domain(first);
        } else {
            opaque.set_domain(first).set_name(self.dotted()?);
        }
        Ok(())
    }

    fn dotted(&mut self) -> Parsed<String> {
        if self.peek() == Some('"') {
            return self.quoted();
        }
        let mut parts = vec![self.identifier()?];
        while self.eat('.') {
            parts.push(self.identifier()?);
        }
        Ok(parts.join("."))
    }

    /// A string whose opening quote is next. A backslash stands for the character after it.
    fn quoted(&mut self) -> Parsed<String> {
        let mut characters = self.rest[1..].chars();
        let mut content = String::new();
        while let Some(c) = characters.next() {
            match c {
                '"' => {
                    self.rest = characters.as_str();
                    return Ok(content);
                }
                '\\' => content.extend(characters.next()),
                _ => content.push(c),
            }
        }
        Err(ParseTypeError::new(self.text, self.rest, "no quote closes the string"))
    }

    fn identifier(&mut self) -> Parsed<&'a str> {
        let word = self.word();
        if !is_identifier(word) {
            return Err(self.expected("a name"));
        }
        self.rest = &self.rest[word.len()..];
        Ok(word)
    }

    /// Reads `keyword` with its opening parenthesis, if it is next.
    fn keyword(&mut self, keyword: &str) -> Parsed<bool> {
        if self.word() != keyword {
            return Ok(false);
        }
        self.rest = &self.rest[keyword.len()..];
        self.expect('(').map(|()| true)
    }

    /// The word that is next, which may be empty, without reading it.
    fn word(&mut self) -> &'a str {
        self.peek();
        &self.rest[..self.rest.find(|c| !is_word_character(c)).unwrap_or(self.rest.len())]
    }

    fn expect(&mut self, wanted: char) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek();
        self.rest.strip_prefix(wanted).inspect(|rest| self.rest = rest).is_some()
    }

    /// Skips white space and comments, and gives the character that is then next.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start_matches(is_space);
        while self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start_matches(is_space);
        }
        self.rest.chars().next()
    }

    fn expected(&self, what: &str) -> ParseTypeError {
        ParseTypeError::new(self.text, self.rest, format!("expected {what}"))
    }
}
