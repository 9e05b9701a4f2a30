create table if not exists concept_features (
    concept varchar not null,
    feature varchar not null,
    value double,
    language varchar,
    space varchar,
    source varchar
);

comment on table concept_features is
'One row per value of a feature of a concept. Rows that you insert join feature_correlation at once.';
comment on column concept_features.language is 'The language that the value holds for, or NULL for all.';
comment on column concept_features.space is 'The space that the value holds for, or NULL for all.';
comment on column concept_features.source is
'The source that wrote the row. Leave it NULL in your own rows, which lexalign never removes.';
