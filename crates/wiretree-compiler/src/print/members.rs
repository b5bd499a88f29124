//! The order of what a file or a message declares: that of the source where it is known, and always one that keeps each
//! list of the descriptor as it is. Maps and groups make that a puzzle, since they add to the list of messages.

use std::collections::{HashSet, VecDeque};

use wiretree::descriptor::DescriptorProto;
use wiretree::descriptor::source_code_info::Location;
use wiretree::reflect::{EnumDescriptor, FieldDescriptor, MessageDescriptor, OneofDescriptor, ServiceDescriptor};

use super::field::own_type;
use super::{Printer, page};

enum Member {
    Field(FieldDescriptor),
    Oneof(OneofDescriptor),
    Extend(Vec<FieldDescriptor>),
    Message(MessageDescriptor),
    Enum(EnumDescriptor),
    Service(ServiceDescriptor),
}

impl Member {
    /// What it adds to the list of messages.
    fn messages(&self) -> Vec<MessageDescriptor> {
        match self {
            Self::Field(field) => Vec::from_iter(own_type(field)),
            Self::Oneof(oneof) => oneof.fields().filter_map(|field| own_type(&field)).collect(),
            Self::Extend(extensions) => extensions.iter().filter_map(own_type).collect(),
            Self::Message(message) => vec![message.clone()],
            Self::Enum(_) | Self::Service(_) => Vec::new(),
        }
    }

    fn location(&self) -> Option<&Location> {
        match self {
            Self::Field(field) => field.source_location(),
            Self::Oneof(oneof) => oneof.source_location(),
            Self::Extend(extensions) => extensions[0].source_location(),
            Self::Message(message) => message.source_location(),
            Self::Enum(enumeration) => enumeration.source_location(),
            Self::Service(service) => service.source_location(),
        }
    }
}

impl Printer<'_> {
    pub(super) fn file_members(&mut self) {
        let file = self.file;
        let (extends, services) =
            (self.extend_blocks(file.extensions()), file.services().map(Member::Service).collect());
        self.members(file.messages().collect(), vec![file.enums().map(Member::Enum).collect(), extends, services], 0);
    }

    /// `head` is all that stands before the brace, which differs for a group.
    pub(super) fn message_body(&mut self, head: &str, message: &MessageDescriptor) {
        let location = message.source_location();
        self.page.open(head, location);
        let settings = self.settings(message.custom_options(), message.full_name());
        self.option_statements(&settings, location.map(Location::path), DescriptorProto::OPTIONS_FIELD_NUMBER);

        let mut oneofs = HashSet::new();
        let fields = message.fields().filter_map(|field| match field.containing_oneof() {
            Some(oneof) => oneofs.insert(oneof.index()).then_some(Member::Oneof(oneof)),
            None => Some(Member::Field(field)),
        });
        let enums = message.nested_enums().map(Member::Enum).collect();
        let lists = vec![fields.collect(), enums, self.extend_blocks(message.nested_extensions())];
        self.members(message.nested_messages().collect(), lists, 1);
        self.message_ranges(message);
        self.page.close();
    }

    fn extend_blocks(&self, extensions: impl Iterator<Item = FieldDescriptor>) -> VecDeque<Member> {
        let block = |field: &FieldDescriptor| {
            let statement = field.source_location().and_then(|it| self.statements.around(it.path()));
            (field.containing_type(), statement.map(page::start))
        };
        // A message may have to come between two groups.
        let is_together = |a: &FieldDescriptor, b: &FieldDescriptor| block(a) == block(b) && own_type(b).is_none();
        extensions.collect::<Vec<_>>().chunk_by(is_together).map(|block| Member::Extend(block.into())).collect()
    }

    /// Merges the lists with `messages`, which come after so many of them where nothing else decides.
    fn members(&mut self, messages: Vec<MessageDescriptor>, mut lists: Vec<VecDeque<Member>>, position: usize) {
        let implied: HashSet<_> =
            lists.iter().flatten().flat_map(Member::messages).map(|it| it.name().to_owned()).collect();
        let written = messages.iter().filter(|message| !implied.contains(message.name()));
        lists.insert(position, written.cloned().map(Member::Message).collect());

        let mut done = 0;
        loop {
            let must_wait =
                |member: &Member| member.messages().first().is_some_and(|it| Some(it) != messages.get(done));
            let rank = |member: &Member| (must_wait(member), member.location().map(|it| page::start(it).to_vec()));
            let next = lists.iter_mut().filter(|list| !list.is_empty()).min_by_key(|list| rank(&list[0]));
            let Some(member) = next.and_then(VecDeque::pop_front) else { return };
            done += member.messages().len();
            match &member {
                Member::Field(field) => self.field(field),
                Member::Oneof(oneof) => self.oneof(oneof),
                Member::Extend(extensions) => self.extend(extensions),
                Member::Message(message) => self.message(message),
                Member::Enum(enumeration) => self.enumeration(enumeration),
                Member::Service(service) => self.service(service),
            }
        }
    }
}
