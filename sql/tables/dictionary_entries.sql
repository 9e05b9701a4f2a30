create table if not exists dictionary_entries (
    dictionary varchar not null,
    position integer not null,
    source_language varchar not null,
    target_language varchar not null,
    source_word varchar not null,
    target_word varchar not null,
    split varchar,
    left_out varchar
);

comment on table dictionary_entries is 'One row per distinct pair of each file of a dictionary.';
comment on column dictionary_entries.position is 'The pair''s place in the dictionary, from 1.';
comment on column dictionary_entries.source_word is 'The entry in the source language, in NFC.';
comment on column dictionary_entries.target_word is 'Its translation, in NFC.';
comment on column dictionary_entries.split is 'train or test. NULL if the pair is left out of mapping.';
comment on column dictionary_entries.left_out is
'Why the pair is left out of mapping: several words, ambiguous, or shares a test translation.';
