create table if not exists regression_terms (
    space varchar not null,
    measure varchar not null,
    level varchar not null,
    predictors varchar not null,
    feature varchar not null,
    beta double,
    partial_r double,
    p double,
    p_permutation double,
    p_adjusted double
);

comment on table regression_terms is 'One row per regression and feature in it.';
comment on column regression_terms.beta is
'The coefficient, in standard deviations of the score per standard deviation of the feature.';
comment on column regression_terms.partial_r is
'The correlation of the score and the feature, given the other predictors.';
comment on column regression_terms.p is 'The t test''s p-value if observations were independent, which they are not.';
comment on column regression_terms.p_permutation is
'That of partial_r with residuals permuted (Freedman and Lane). NULL at the levels word and domain.';
