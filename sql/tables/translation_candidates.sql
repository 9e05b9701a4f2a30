create table if not exists translation_candidates (
    mapping varchar not null,
    method varchar not null,
    retrieval varchar not null,
    source_language varchar not null,
    target_language varchar not null,
    word varchar not null,
    rank integer not null,
    translation varchar not null,
    score float not null
);

comment on table translation_candidates is
'One row per mapping, method, retrieval, direction, word and rank up to ten.';
comment on column translation_candidates.word is 'The word that is translated, as the vectors spell it.';
