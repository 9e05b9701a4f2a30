create or replace view feature_pearson as

with by_word as (
    select
        space,
        feature,
        varies_by,
        'word' as level,
        [correlated('snc', '', snc, value), correlated('overlap', '', overlap, value)] as correlations
    from word_features
    group by space, feature, varies_by
),

by_mean as (
    select
        space,
        feature,
        varies_by,
        level,
        [correlated('snc', '', snc, snc_value), correlated('overlap', '', overlap, value)] as correlations
    from feature_means
    group by space, feature, varies_by, level
),

stacked as (
    select * from by_word
    union all
    select * from by_mean
),

unnested as (
    select
        space,
        feature,
        varies_by,
        level,
        unnest(correlations, recursive := true)
    from stacked
)

select
    space,
    measure_a as measure,
    feature,
    level,
    r,
    pearson_p(r, n) as p,
    n,
    varies_by
from unnested;

comment on view feature_pearson is
'One row per space, measure, feature and level: r and its naive p. Read it through feature_correlation.';
