create or replace view translation_by_alignment as

with ranked as (
    select
        *,
        coalesce(rank = 1, false)::integer as is_right,
        ntile(5) over (
            partition by mapping, method, retrieval, source_language, space order by snc, concept
        ) as quintile
    from aligned_translations
),

correlated_rows as (
    select
        mapping,
        method,
        retrieval,
        source_language,
        space,
        pearson_r(snc, is_right) as r,
        count(*) as n
    from ranked
    group by all
),

by_quintile as (
    select
        mapping,
        method,
        retrieval,
        source_language,
        target_language,
        space,
        quintile,
        avg(snc) as snc,
        avg(is_right) as p_at_1,
        wilson(sum(is_right), count(*), -1) as p_at_1_low,
        wilson(sum(is_right), count(*), 1) as p_at_1_high,
        count(rank) / count(*) as p_at_10,
        count(*) as n_concepts
    from ranked
    group by all
)

select
    by_quintile.*,
    correlated_rows.r,
    pearson_p(correlated_rows.r, correlated_rows.n) as p,
    correlated_rows.n
from by_quintile
inner join correlated_rows
    on
        by_quintile.mapping = correlated_rows.mapping
        and by_quintile.method = correlated_rows.method
        and by_quintile.retrieval = correlated_rows.retrieval
        and by_quintile.source_language = correlated_rows.source_language
        and by_quintile.space = correlated_rows.space;

comment on view translation_by_alignment is
'One row per mapping, method, retrieval, direction, space and fifth of the concepts by SNC: how well they translate.';
comment on column translation_by_alignment.space is
'The space of the alignment scores, which need not be the mapped one.';
comment on column translation_by_alignment.quintile is 'From 1, the least aligned fifth of the concepts, to 5.';
comment on column translation_by_alignment.r is
'Over all five fifths, the correlation of SNC with being translated rightly.';
comment on column translation_by_alignment.p is 'The two-sided p-value of r, taking concepts as independent.';
comment on column translation_by_alignment.n is 'The number of concepts behind r.';
