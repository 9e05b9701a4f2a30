create table if not exists embeddings (
    space varchar not null,
    language varchar not null,
    concept varchar not null,
    vector float[] not null
);

comment on table embeddings is 'One row per space, language and concept that has a vector.';
comment on column embeddings.vector is 'The concept''s vector, of unit length.';
