//! The names of columns, and the fields that they stand for.

use wiretree::reflect::{FieldDescriptor, MessageDescriptor};

/// The column of a field. That of an extension is its full name in parentheses, as in paths.
pub(crate) fn column(field: &FieldDescriptor) -> String {
    if field.is_extension() { format!("({})", field.full_name()) } else { field.name().to_owned() }
}

/// The column of the unknown fields, which gives way to a real field of that name.
pub(crate) fn unknown_fields(ty: &MessageDescriptor) -> String {
    let mut name = "_unknown_fields".to_owned();
    while ty.field_by_name(&name).is_some() {
        name.push('_');
    }
    name
}

/// The field that a column stands for: by its name, its JSON name, or as the only one that differs just in case.
pub(crate) fn field(ty: &MessageDescriptor, column: &str) -> Option<FieldDescriptor> {
    if let Some(name) = column.strip_prefix('(').and_then(|name| name.strip_suffix(')')) {
        return ty
            .pool()
            .extension(name)
            .filter(|found| ty.extension_by_number(found.number()).as_ref() == Some(found));
    }
    ty.field_by_name(column).or_else(|| ty.field_by_json_name(column)).or_else(|| {
        let mut similar = ty.fields().filter(|field| field.name().eq_ignore_ascii_case(column));
        similar.next().filter(|_| similar.next().is_none())
    })
}

/// The steps of a path such as `order.(shop.owner).name`.
pub(crate) fn steps(path: &str) -> Vec<&str> {
    let mut is_in_extension = false;
    let divides = |letter| {
        is_in_extension = letter == '(' || is_in_extension && letter != ')';
        letter == '.' && !is_in_extension
    };
    path.split(divides).collect()
}
