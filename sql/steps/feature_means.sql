create or replace view feature_means as

with in_domains as (
    select
        word_features.*,
        concepts.domain
    from word_features
    inner join concepts on word_features.concept = concepts.concept
    where concepts.is_in_domain_results
),

means as (
    select
        'domain' as level,
        space,
        feature,
        varies_by,
        language_a,
        language_b,
        null::varchar as concept,
        domain,
        avg(value) as value,
        avg(value) filter (where snc is not null) as snc_value
    from in_domains
    group by all

    union all by name

    select
        'domain_mean' as level,
        space,
        feature,
        varies_by,
        domain,
        avg(value) as value,
        avg(value) filter (where snc is not null) as snc_value
    from in_domains
    where varies_by <> 'language_pair'
    group by all

    union all by name

    select
        'concept' as level,
        space,
        feature,
        varies_by,
        concept,
        avg(value) as value,
        avg(value) filter (where snc is not null) as snc_value
    from word_features
    where varies_by <> 'language_pair'
    group by all

    union all by name

    select
        'language_pair' as level,
        word_features.space,
        word_features.feature,
        word_features.varies_by,
        word_features.language_a,
        word_features.language_b,
        avg(word_features.value) as value,
        avg(word_features.value) filter (where shared_alignment.snc is not null) as snc_value
    from word_features
    inner join shared_alignment using (space, language_a, language_b, concept)
    where word_features.varies_by <> 'concept'
    group by all
)

select
    means.*,
    level_scores.snc,
    level_scores.overlap
from means
inner join level_scores
    on
        means.level = level_scores.level
        and means.space = level_scores.space
        and means.language_a is not distinct from level_scores.language_a
        and means.language_b is not distinct from level_scores.language_b
        and means.concept is not distinct from level_scores.concept
        and means.domain is not distinct from level_scores.domain
where level_scores.level <> 'word';

comment on view feature_means is 'One row per averaged level, space, feature and observation: the points behind an r.';
comment on column feature_means.value is 'The feature''s mean over the words that have it.';
comment on column feature_means.snc_value is 'The same over those of them that have an SNC.';
