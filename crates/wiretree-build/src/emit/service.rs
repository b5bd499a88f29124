//! A service's client and server, which tonic-build writes, and its descriptor.

use proc_macro2::TokenStream;
use tonic_build::CodeGenBuilder;
use wiretree::reflect::{MessageDescriptor, MethodDescriptor, ServiceDescriptor};

use super::code::Code;
use super::comments::documentation;
use super::module::Module;
use super::schema::Static;
use crate::names::{Scope, camel, snake};

/// What tonic's client has of its own, or needs from `Clone`.
const CLIENT_METHODS: &[&str] = &[
    "accept_compressed",
    "clone",
    "connect",
    "max_decoding_message_size",
    "max_encoding_message_size",
    "new",
    "send_compressed",
    "with_interceptor",
    "with_origin",
];

/// The names that tonic's server uses without a path, and that the service's trait would hide.
const SERVER_IMPORTS: &[&str] = &[
    "Arc",
    "B",
    "Body",
    "Box",
    "BoxFuture",
    "BoxStream",
    "Clone",
    "CompressionEncoding",
    "Context",
    "Default",
    "EnabledCompressionEncodings",
    "F",
    "InterceptedService",
    "Into",
    "Option",
    "Poll",
    "Send",
    "StdError",
    "Sync",
    "T",
];

pub(super) fn write_all(code: &mut Code, module: Module, services: impl Iterator<Item = ServiceDescriptor>) {
    let options = module.generator.services;
    let mut tonic = CodeGenBuilder::new();
    tonic.build_transport(!options.omits_transport);
    tonic.generate_default_stubs(options.has_default_stubs).use_arc_self(options.uses_arc_self);
    let mut names = Scope::default();
    for descriptor in services {
        // These names yield to all others, so that generating services never renames a type.
        let mut claim = |suffix: &str| loop {
            let name = names.claim(format!("{}_{suffix}", snake(descriptor.name())));
            if !module.generator.names.declares(module.name, &name) {
                break name;
            }
        };
        let service = Service::new(module, &descriptor);
        if options.has_client() {
            write_module(code, &claim("client"), tonic.generate_client(&service, ""));
        }
        if options.has_server() {
            write_module(code, &claim("server"), tonic.generate_server(&service, ""));
        }

        let full_name = descriptor.full_name();
        code.gap();
        code.doc(&format!("The descriptor of the service `{full_name}`."));
        code.line("#[allow(non_snake_case)]");
        code.block(format!("pub fn {}() -> ::wiretree::reflect::ServiceDescriptor", claim("descriptor")), |code| {
            code.line(format!(
                "let pool = ::wiretree::__private::generated_pool(&{});",
                module.static_path(Static::Run)
            ));
            code.line(format!("pool.service({full_name:?}).expect(\"the schema declares it\")"));
        });
    }
}

fn write_module(code: &mut Code, name: &str, tokens: TokenStream) {
    let mut module: syn::ItemMod = syn::parse2(tokens).expect("tonic-build writes one module");
    module.ident = syn::Ident::new(name, module.ident.span());
    // tonic names some types after methods, as the schema spells them.
    module.attrs.push(syn::parse_quote!(#[allow(non_camel_case_types, non_snake_case)]));
    let file = syn::File { shebang: None, attrs: Vec::new(), items: vec![module.into()] };
    code.gap();
    prettyplease::unparse(&file).lines().for_each(|line| code.line(line));
}

struct Service {
    descriptor: ServiceDescriptor,
    package: String,
    name: String,
    comment: Vec<String>,
    methods: Vec<Method>,
}

struct Method {
    descriptor: MethodDescriptor,
    name: String,
    comment: Vec<String>,
    request: String,
    response: String,
}

impl Service {
    fn new(module: Module, service: &ServiceDescriptor) -> Self {
        // tonic's code stands in modules of its own, one below the package's.
        let path = |message: MessageDescriptor| match module.message_path(&message) {
            path if path.starts_with("::") || path.starts_with("crate::") => path,
            path => format!("super::{path}"),
        };
        let mut names = Scope::reserving(CLIENT_METHODS);
        let methods = service.methods().map(|method| Method {
            name: names.claim(snake(method.name())),
            comment: lines(documentation(method.source_location(), &format!("The method `{}`.", method.name()))),
            request: path(method.input_type()),
            response: path(method.output_type()),
            descriptor: method,
        });
        Self {
            methods: methods.collect(),
            descriptor: service.clone(),
            package: module.name.to_owned(),
            name: trait_name(service),
            comment: lines(documentation(
                service.source_location(),
                &format!("The service `{}`.", service.full_name()),
            )),
        }
    }
}

fn trait_name(service: &ServiceDescriptor) -> String {
    // tonic's server declares a struct for each method, inside which it names the trait.
    let structs: Vec<_> = service.methods().map(|method| format!("{}Svc", method.name())).collect();
    let taken: Vec<_> = structs.iter().map(String::as_str).chain(SERVER_IMPORTS.iter().copied()).collect();
    Scope::reserving(&taken).claim(camel(service.name()))
}

/// tonic adds the space of a doc comment only to lines that have none, which would flatten indentation.
fn lines(markdown: String) -> Vec<String> {
    markdown.lines().map(|line| format!(" {line}")).collect()
}

impl tonic_build::Service for Service {
    type Comment = String;
    type Method = Method;

    fn name(&self) -> &str {
        &self.name
    }

    fn package(&self) -> &str {
        &self.package
    }

    fn identifier(&self) -> &str {
        self.descriptor.name()
    }

    fn methods(&self) -> &[Method] {
        &self.methods
    }

    fn comment(&self) -> &[String] {
        &self.comment
    }
}

impl tonic_build::Method for Method {
    type Comment = String;

    fn name(&self) -> &str {
        &self.name
    }

    fn identifier(&self) -> &str {
        self.descriptor.name()
    }

    fn codec_path(&self) -> &str {
        "::wiretree_tonic::Codec"
    }

    fn client_streaming(&self) -> bool {
        self.descriptor.is_client_streaming()
    }

    fn server_streaming(&self) -> bool {
        self.descriptor.is_server_streaming()
    }

    fn comment(&self) -> &[String] {
        &self.comment
    }

    fn deprecated(&self) -> bool {
        self.descriptor.options().deprecated()
    }

    fn request_response_name(&self, _: &str, _: bool) -> (TokenStream, TokenStream) {
        [&self.request, &self.response].map(|path| path.parse().expect("a path is Rust")).into()
    }
}
