//! The choices for gRPC, under the names that tonic-build gives them.

use crate::Config;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ServiceOptions {
    both_sides: bool,
    client: Option<bool>,
    server: Option<bool>,
    pub omits_transport: bool,
    pub has_default_stubs: bool,
    pub uses_arc_self: bool,
}

impl ServiceOptions {
    pub fn has_client(self) -> bool {
        self.client.unwrap_or(self.both_sides)
    }

    pub fn has_server(self) -> bool {
        self.server.unwrap_or(self.both_sides)
    }

    pub fn has_any(self) -> bool {
        self.has_client() || self.has_server()
    }
}

/// Services. These need the feature `tonic`, and the generated code needs the crates `tonic` and `wiretree-tonic`.
impl Config {
    /// Also generates a tonic client and server for each service.
    ///
    /// `service Words` gives the modules `words_client` and `words_server`, and the function `words_descriptor`.
    ///
    /// ```no_run
    /// wiretree_build::Config::new().file("proto/words.proto").services(true).compile()?;
    /// # Ok::<(), wiretree_build::Error>(())
    /// ```
    pub fn services(&mut self, generate: bool) -> &mut Self {
        self.services.both_sides = generate;
        self
    }

    /// Whether to generate clients, whatever [`services`](Self::services) says.
    pub fn build_client(&mut self, generate: bool) -> &mut Self {
        self.services.client = Some(generate);
        self
    }

    /// Whether to generate servers, whatever [`services`](Self::services) says.
    pub fn build_server(&mut self, generate: bool) -> &mut Self {
        self.services.server = Some(generate);
        self
    }

    /// Whether clients have `connect`, as they do by default. Only that needs tonic's feature `transport`.
    pub fn build_transport(&mut self, generate: bool) -> &mut Self {
        self.services.omits_transport = !generate;
        self
    }

    /// Gives each method of a server's trait a body that answers `UNIMPLEMENTED`. A streamed response is then a
    /// `tonic::codegen::BoxStream`, and not an associated type.
    pub fn generate_default_stubs(&mut self, generate: bool) -> &mut Self {
        self.services.has_default_stubs = generate;
        self
    }

    /// Makes the methods of a server's trait take `self: Arc<Self>`.
    pub fn use_arc_self(&mut self, enable: bool) -> &mut Self {
        self.services.uses_arc_self = enable;
        self
    }
}
