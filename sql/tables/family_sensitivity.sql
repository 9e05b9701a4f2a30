create table if not exists family_sensitivity (
    space varchar not null,
    measure varchar not null,
    level varchar not null,
    control varchar not null,
    family varchar,
    n_pairs integer not null,
    mean double,
    r double,
    n bigint not null
);

comment on table family_sensitivity is
'One row per metric, level and choice of language pairs by family: the scores of just those pairs.';
comment on column family_sensitivity.level is
'domain_mean or concept, both within the concepts that all languages have.';
comment on column family_sensitivity.control is 'within families, across families or without family.';
comment on column family_sensitivity.family is 'The family that is left out.';
comment on column family_sensitivity.n_pairs is 'The number of language pairs that are kept.';
comment on column family_sensitivity.r is 'The correlation of their means with those of all pairs.';
