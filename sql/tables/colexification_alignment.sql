create table if not exists colexification_alignment (
    language_a varchar not null,
    language_b varchar not null,
    concept varchar not null,
    colex_jaccard double not null
);

comment on table colexification_alignment is
'One row per language pair and concept that both have a word for: alignment from the lexicon alone.';
comment on column colexification_alignment.colex_jaccard is
'Of the concepts, itself included, that its words name in either language, the share named in both.';
