use tonic::transport::Channel;

use crate::generated::*;

#[test]
fn a_clashing_name_gets_an_underscore_in_rust_and_none_on_the_wire() {
    let _ = hub_client::Inner::default();
    let _ = async |mut client: hub_client_::HubClient<Channel>| client.connect_(Result::default()).await;
    assert_eq!([hub_server::SERVICE_NAME, hub_server_::SERVICE_NAME], ["Hub", "hub"]);
    assert_eq!([hub_descriptor().full_name(), hub_descriptor_().full_name()], ["Hub", "hub"]);
    assert_eq!(box_server::SERVICE_NAME, "Box");
    fn _serves<T: login_svc_server::LoginSvc_ + default_server::Default_>() {}
    assert_eq!(login_svc_server::SERVICE_NAME, "LoginSvc");
}
