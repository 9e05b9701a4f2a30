create or replace view dictionary_splits as

with marked as (
    select
        dictionary,
        source_language,
        target_language,
        split,
        bool_or(split = 'train') over (partition by dictionary, lower(source_word)) as is_source_trained,
        bool_or(split = 'train') over (partition by dictionary, lower(target_word)) as is_target_trained
    from dictionary_entries
)

select
    dictionary,
    source_language,
    target_language,
    count(*) filter (where split = 'train') as n_train_pairs,
    count(*) filter (where split = 'test') as n_test_pairs,
    count(*) filter (where split is null) as n_left_out,
    count(*) filter (where split = 'test' and is_source_trained) as n_source_overlap,
    count(*) filter (where split = 'test' and is_target_trained) as n_target_overlap
from marked
group by dictionary, source_language, target_language;

comment on view dictionary_splits is 'One row per dictionary: its split, and how far test and training overlap.';
comment on column dictionary_splits.n_train_pairs is 'Pairs for training.';
comment on column dictionary_splits.n_test_pairs is 'Pairs for testing.';
comment on column dictionary_splits.n_left_out is 'Pairs that the filter or the split drops.';
comment on column dictionary_splits.n_source_overlap is 'Test pairs whose source word is in a training pair.';
comment on column dictionary_splits.n_target_overlap is 'Test pairs whose target word is in a training pair.';
