create table if not exists pair_features (
    language_a varchar not null,
    language_b varchar not null,
    feature varchar not null,
    value double,
    concept varchar,
    source varchar
);

comment on table pair_features is
'One row per value of a feature of a language pair. Rows that you insert join feature_correlation at once.';
comment on column pair_features.language_a is 'One language of the pair. Either order will do.';
comment on column pair_features.language_b is 'The other language of the pair.';
comment on column pair_features.concept is 'The concept that the value holds for, or NULL for all.';
comment on column pair_features.source is
'The source that wrote the row. Leave it NULL in your own rows, which lexalign never removes.';
