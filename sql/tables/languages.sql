create table if not exists languages (
    language varchar not null,
    name varchar not null,
    iso639_3 varchar,
    glottocode varchar,
    family varchar,
    latitude double,
    longitude double,
    primary key (language)
);

comment on table languages is 'One row per language of the study.';
comment on column languages.name is 'The language''s name.';
comment on column languages.iso639_3 is
'The ISO 639-3 code, which decides casing rules, frequencies and catalogue names.';
comment on column languages.glottocode is 'The language''s id in Glottolog.';
comment on column languages.family is 'The top-level family. An isolate is its own.';
comment on column languages.latitude is 'Degrees north.';
comment on column languages.longitude is 'Degrees east.';
