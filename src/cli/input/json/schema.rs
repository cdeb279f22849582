//! What the JSON reader knows of messages, all of it from the proto's descriptors.

use std::sync::LazyLock;

use prost::Message as _;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet};

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::new);

pub struct Schema {
    pub query: Message,
    pub request: Message,
    /// A line of `grundy sample`, as fields 1 and 2.
    pub labelled: Message,
}

/// No message holds itself, so each can own those that it holds.
pub struct Message {
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub json_name: String,
    pub number: u8,
    pub kind: Kind,
    pub presence: Presence,
}

pub enum Kind {
    Unsigned { largest: u64 },
    Flag,
    Text,
    Enum(Vec<(String, i32)>),
    Message(Message),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    /// Leaving it out sets it to zero.
    Implicit,
    Optional,
    /// No message has two oneofs.
    Arm,
    Repeated,
}

impl Schema {
    fn new() -> Self {
        let files =
            FileDescriptorSet::decode(crate::wire::DESCRIPTORS).expect("the build wrote it");
        let file = &files.file[0];
        let part = |name: &str, number, message| Field {
            name: name.to_owned(),
            json_name: name.to_owned(),
            number,
            kind: Kind::Message(Message::named(file, message)),
            presence: Presence::Optional,
        };
        let fields = vec![part("query", 1, "Query"), part("answer", 2, "Answer")];
        Self {
            query: Message::named(file, "Query"),
            request: Message::named(file, "EvaluateRequest"),
            labelled: Message { fields },
        }
    }
}

impl Message {
    fn named(file: &FileDescriptorProto, name: &str) -> Self {
        let is_it = |message: &&DescriptorProto| message.name() == name;
        let message = file
            .message_type
            .iter()
            .find(is_it)
            .expect("the proto has it");
        let fields = message.field.iter().map(|field| Field::new(file, field));
        Self {
            fields: fields.collect(),
        }
    }

    #[inline]
    pub fn field(&self, key: &[u8]) -> Option<&Field> {
        (self.fields.iter())
            .find(|field| field.json_name.as_bytes() == key || field.name.as_bytes() == key)
    }
}

impl Field {
    fn new(file: &FileDescriptorProto, field: &FieldDescriptorProto) -> Self {
        let type_name = field.type_name().rsplit('.').next().unwrap_or_default();
        let kind = match field.r#type() {
            Type::Uint64 => Kind::Unsigned { largest: u64::MAX },
            Type::Uint32 => Kind::Unsigned {
                largest: u32::MAX.into(),
            },
            Type::Bool => Kind::Flag,
            Type::String => Kind::Text,
            Type::Message => Kind::Message(Message::named(file, type_name)),
            Type::Enum => {
                let own = file.enum_type.iter().filter(|it| it.name() == type_name);
                let values = own.flat_map(|it| &it.value);
                Kind::Enum(
                    values
                        .map(|value| (value.name().to_owned(), value.number()))
                        .collect(),
                )
            }
            other => unreachable!("no row has a field of type {other:?}"),
        };
        let presence = match (field.label(), field.oneof_index, &kind) {
            (Label::Repeated, ..) => Presence::Repeated,
            (_, Some(_), _) if !field.proto3_optional() => Presence::Arm,
            (_, Some(_), _) | (.., Kind::Message(_)) => Presence::Optional,
            _ => Presence::Implicit,
        };
        assert!(field.number() < 16, "a field's key is written as one byte");
        Self {
            name: field.name().to_owned(),
            json_name: field.json_name().to_owned(),
            number: field.number() as u8,
            kind,
            presence,
        }
    }
}
