//! Both notations of ONNX types. What is printed must print the same once it is parsed again.

#![no_main]

use wiretree_onnx::TypeProto;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Ok(ty) = TypeProto::from_type_string(&text) {
        let printed = ty.to_type_string();
        // As in ONNX, `opaque(..)` quotes nothing, so a name can lose the spaces and commas at its edges.
        let bare = |text: String| text.replace(|c: char| c.is_whitespace() || c == ',', "");
        assert_eq!(bare(TypeProto::from_type_string(&printed).unwrap().to_type_string()), bare(printed));
    }
    if let Ok(ty) = TypeProto::from_model_text(&text) {
        let again = TypeProto::from_model_text(&ty.to_model_text()).unwrap();
        assert_eq!(again.to_model_text(), ty.to_model_text());
        // An empty domain or name prints as an absent one.
        assert!(again == ty || text.contains(r#""""#));
    }
});
