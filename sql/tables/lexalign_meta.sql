create table if not exists lexalign_meta (
    key varchar not null,
    value varchar not null,
    primary key (key)
);

comment on table lexalign_meta is 'One row per fact about this file, such as its format_version and study.';
comment on column lexalign_meta.key is 'The fact''s name.';
comment on column lexalign_meta.value is 'The fact, as text.';
