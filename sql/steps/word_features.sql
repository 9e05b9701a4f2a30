create or replace view word_features as

with of_concepts as (
    select
        scores.*,
        features.feature,
        'concept' as varies_by,
        features.value
    from alignment_scores as scores
    inner join concept_feature_values as features on scores.space = features.space and scores.concept = features.concept
    where features.language is null
),

of_words as (
    select
        scores.*,
        side_a.feature,
        'both' as varies_by,
        (side_a.value + side_b.value) / 2 as value
    from alignment_scores as scores
    inner join concept_feature_values as side_a
        on scores.space = side_a.space and scores.concept = side_a.concept and scores.language_a = side_a.language
    inner join concept_feature_values as side_b
        on
            scores.space = side_b.space
            and scores.concept = side_b.concept
            and scores.language_b = side_b.language
            and side_a.feature = side_b.feature
),

of_pairs as (
    select
        scores.*,
        features.feature,
        'language_pair' as varies_by,
        features.value
    from alignment_scores as scores
    inner join pair_feature_values as features
        on scores.language_a = features.language_a and scores.language_b = features.language_b
    where features.concept is null
),

of_word_pairs as (
    select
        scores.*,
        features.feature,
        'both' as varies_by,
        features.value
    from alignment_scores as scores
    inner join pair_feature_values as features
        on
            scores.language_a = features.language_a
            and scores.language_b = features.language_b
            and scores.concept = features.concept
),

stacked as (
    select * from of_concepts
    union all
    select * from of_words
    union all
    select * from of_pairs
    union all
    select * from of_word_pairs
)

select
    space,
    language_a,
    language_b,
    concept,
    feature,
    varies_by,
    value,
    snc,
    overlap
from stacked;

comment on view word_features is
'One row per space, language pair, concept and feature. A per-language feature is the mean of the pair''s two values.';
