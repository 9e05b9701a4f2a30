create or replace view feature_correlation as

select
    space,
    measure,
    feature,
    level,
    r,
    p,
    n,
    varies_by
from feature_pearson;

comment on view feature_correlation is
'One row per space, measure, feature and level: how well they correlate (Karidi et al., Table 3).';
