create or replace view feature_correlation as

-- A stored test is shown only while its r and n are those of the live rows, so never for a feature that has changed.
select
    live.space,
    live.measure,
    live.feature,
    live.level,
    live.r,
    live.p,
    live.n,
    live.varies_by,
    tests.p_permutation,
    tests.p_adjusted,
    tests.spearman,
    tests.permuted
from feature_pearson as live
left join feature_tests as tests
    on
        live.space = tests.space
        and live.measure = tests.measure
        and live.feature = tests.feature
        and live.varies_by = tests.varies_by
        and live.level = tests.level
        and live.n = tests.n
        and abs(live.r - tests.r) < 1e-8;

comment on view feature_correlation is
'One row per space, measure, feature and level: how well they correlate (Karidi et al., Table 3).';
comment on column feature_correlation.p_permutation is
'The p-value to cite, from permuting whole languages or concepts. NULL for a new or changed feature until compute.';
comment on column feature_correlation.spearman is
'Spearman''s rank correlation. NULL for a new or changed feature until compute.';
