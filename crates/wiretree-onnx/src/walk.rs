//! Visits everything in a model, however deep in subgraphs and functions.

use std::fmt::Display;
use std::iter;

use crate::{AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto, TypeProto, ValueInfoProto};
use crate::{SparseTensorProto, TrainingInfoProto};

/// A graph or a function: anything that has nodes of its own.
#[derive(Clone, Debug)]
pub struct Scope<'a> {
    path: String,
    body: Body<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Body<'a> {
    Graph(&'a GraphProto),
    Function(&'a FunctionProto),
}

/// What a value is to its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueRole {
    /// An input of a graph.
    Input,
    /// An output of a graph.
    Output,
    /// An entry of `value_info`.
    Inner,
}

/// What a tensor is to its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TensorRole {
    /// An initializer, or the values of a sparse one: a parameter of the model.
    Initializer,
    /// The value of an attribute, as of a `Constant` node, or the values of a sparse one.
    Attribute,
    /// The positions of a sparse tensor's values.
    SparseIndices,
}

/// A tensor, and where in its model it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedTensor<'a> {
    /// The fields that lead to it, such as `graph.initializer[3]`.
    pub path: String,
    /// What it is to its scope.
    pub role: TensorRole,
    /// The node that has it as an attribute.
    pub node: Option<&'a NodeProto>,
    /// The tensor itself.
    pub tensor: &'a TensorProto,
}

impl<'a> PlacedTensor<'a> {
    /// The tensor's own name, or else the [name that its node gives it](NodeProto::constant_name).
    pub fn name(&self) -> Option<&'a str> {
        let of_node = || self.node.filter(|_| self.role != TensorRole::SparseIndices)?.constant_name();
        Some(self.tensor.name()).filter(|name| !name.is_empty()).or_else(of_node)
    }
}

impl NodeProto {
    /// If this is a `Constant`, the name of its output. That is what other nodes call its tensor, which often has no name.
    pub fn constant_name(&self) -> Option<&str> {
        self.output().get(0).filter(|name| self.op_type() == "Constant" && !name.is_empty())
    }
}

impl ModelProto {
    /// The main graph, the training graphs and the functions, each followed by the subgraphs inside it.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_onnx::ModelProto;
    ///
    /// let model = ModelProto::parse(std::fs::read("samples/sentiment.onnx")?)?;
    /// let paths: Vec<_> = model.scopes().map(|scope| scope.path().to_owned()).collect();
    /// assert_eq!(paths, ["graph", "graph.node[3].attribute[0].g", "graph.node[3].attribute[1].g", "functions[0]"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
        let mut waiting = Vec::from_iter(self.graph_opt().map(|graph| Scope::graph("graph".to_owned(), graph)));
        waiting.extend(self.training_info().iter().enumerate().flat_map(training_graphs));
        waiting.extend(
            self.functions()
                .iter()
                .enumerate()
                .map(|(index, function)| Scope { path: format!("functions[{index}]"), body: Body::Function(function) }),
        );
        waiting.reverse();
        iter::from_fn(move || {
            let scope = waiting.pop()?;
            waiting.extend(scope.subgraphs().into_iter().rev());
            Some(scope)
        })
    }

    /// Every value that declares a type, in all [scopes](Self::scopes).
    pub fn typed_values(&self) -> impl Iterator<Item = (ValueRole, &ValueInfoProto)> {
        self.scopes().flat_map(|scope| scope.typed_values())
    }

    /// Every tensor, in all [scopes](Self::scopes).
    pub fn tensors(&self) -> impl Iterator<Item = (TensorRole, &TensorProto)> {
        self.scopes().flat_map(|scope| scope.tensors())
    }

    /// [`tensors`](Self::tensors), each with its place.
    pub fn placed_tensors(&self) -> impl Iterator<Item = PlacedTensor<'_>> {
        self.scopes().flat_map(|scope| scope.placed_tensors())
    }
}

fn training_graphs((index, training): (usize, &TrainingInfoProto)) -> impl Iterator<Item = Scope<'_>> {
    let graphs = [("initialization", training.initialization_opt()), ("algorithm", training.algorithm_opt())];
    graphs
        .into_iter()
        .filter_map(move |(field, graph)| Some(Scope::graph(format!("training_info[{index}].{field}"), graph?)))
}

impl<'a> Scope<'a> {
    fn graph(path: String, graph: &'a GraphProto) -> Self {
        Self { path, body: Body::Graph(graph) }
    }

    /// The fields that lead here from the model, such as `graph.node[3].attribute[0].g`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The graph, unless this is a function.
    pub fn as_graph(&self) -> Option<&'a GraphProto> {
        match self.body {
            Body::Graph(graph) => Some(graph),
            Body::Function(_) => None,
        }
    }

    /// The function, unless this is a graph.
    pub fn as_function(&self) -> Option<&'a FunctionProto> {
        match self.body {
            Body::Graph(_) => None,
            Body::Function(function) => Some(function),
        }
    }

    /// The scope's own nodes.
    pub fn nodes(&self) -> &'a [NodeProto] {
        match self.body {
            Body::Graph(graph) => graph.node(),
            Body::Function(function) => function.node(),
        }
    }

    /// The scope's own values that declare a type: inputs, outputs, then the rest.
    pub fn typed_values(&self) -> impl Iterator<Item = (ValueRole, &'a ValueInfoProto)> + use<'a> {
        let lists = match self.body {
            Body::Graph(graph) => [graph.input(), graph.output(), graph.value_info()],
            Body::Function(function) => [&[], &[], function.value_info()],
        };
        iter::zip([ValueRole::Input, ValueRole::Output, ValueRole::Inner], lists)
            .flat_map(|(role, values)| values.iter().map(move |value| (role, value)))
            .filter(|(_, value)| value.r#type().value().is_some())
    }

    /// The types that the scope mentions: those of its values, then those that attributes hold.
    pub fn types(&self) -> impl Iterator<Item = &'a TypeProto> + use<'a> {
        let held =
            self.attributes().flat_map(|attribute| attribute.tp_opt().into_iter().chain(attribute.type_protos()));
        self.typed_values().map(|(_, value)| value.r#type()).chain(held)
    }

    /// The scope's own tensors: initializers, then those that attributes hold. A sparse tensor gives two.
    pub fn tensors(&self) -> impl Iterator<Item = (TensorRole, &'a TensorProto)> + use<'a> {
        self.placed_tensors().into_iter().map(|placed| (placed.role, placed.tensor))
    }

    fn placed_tensors(&self) -> Vec<PlacedTensor<'a>> {
        let mut found = Vec::new();
        if let Some(graph) = self.as_graph() {
            let dense = listed(&self.path, "initializer", graph.initializer());
            let sparse = listed(&self.path, "sparse_initializer", graph.sparse_initializer());
            found.extend(placed(TensorRole::Initializer, None, dense, sparse));
        }
        self.each_attribute(|path, node, attribute| {
            let dense = single(path, "t", attribute.t_opt()).chain(listed(path, "tensors", attribute.tensors()));
            let sparse = single(path, "sparse_tensor", attribute.sparse_tensor_opt());
            let sparse = sparse.chain(listed(path, "sparse_tensors", attribute.sparse_tensors()));
            found.extend(placed(TensorRole::Attribute, node, dense, sparse));
        });
        found
    }

    fn default_attributes(&self) -> &'a [AttributeProto] {
        self.as_function().map(FunctionProto::attribute_proto).unwrap_or_default()
    }

    fn attributes(&self) -> impl Iterator<Item = &'a AttributeProto> + use<'a> {
        self.default_attributes().iter().chain(self.nodes().iter().flat_map(NodeProto::attribute))
    }

    /// Visits the [attributes](Self::attributes) with their nodes and paths. A path costs nothing until it is printed.
    pub(crate) fn each_attribute(
        &self,
        mut visit: impl FnMut(&dyn Display, Option<&'a NodeProto>, &'a AttributeProto),
    ) {
        for (index, attribute) in self.default_attributes().iter().enumerate() {
            visit(&format_args!("{}.attribute_proto[{index}]", self.path), None, attribute);
        }
        for (node_index, node) in self.nodes().iter().enumerate() {
            for (index, attribute) in node.attribute().iter().enumerate() {
                visit(&format_args!("{}.node[{node_index}].attribute[{index}]", self.path), Some(node), attribute);
            }
        }
    }

    fn subgraphs(&self) -> Vec<Self> {
        let mut found = Vec::new();
        self.each_attribute(|path, _, attribute| {
            let graphs = single(path, "g", attribute.g_opt()).chain(listed(path, "graphs", attribute.graphs()));
            found.extend(graphs.map(|(path, graph)| Self::graph(path, graph)));
        });
        found
    }
}

/// The value of a singular field, with its path.
fn single<T>(parent: &dyn Display, field: &str, value: Option<T>) -> impl Iterator<Item = (String, T)> + use<T> {
    value.map(|value| (format!("{parent}.{field}"), value)).into_iter()
}

/// The elements of a repeated field, with their paths.
fn listed<'a, T>(parent: &dyn Display, field: &str, list: &'a [T]) -> impl Iterator<Item = (String, &'a T)> {
    list.iter().enumerate().map(move |(index, element)| (format!("{parent}.{field}[{index}]"), element))
}

fn placed<'a>(
    role: TensorRole,
    node: Option<&'a NodeProto>,
    dense: impl Iterator<Item = (String, &'a TensorProto)>,
    sparse: impl Iterator<Item = (String, &'a SparseTensorProto)>,
) -> impl Iterator<Item = PlacedTensor<'a>> {
    let in_role = move |role| move |(path, tensor)| PlacedTensor { path, role, node, tensor };
    let parts = sparse.flat_map(move |(path, tensor)| {
        let values = single(&path, "values", tensor.values_opt()).map(in_role(role));
        values.chain(single(&path, "indices", tensor.indices_opt()).map(in_role(TensorRole::SparseIndices)))
    });
    dense.map(in_role(role)).chain(parts)
}
