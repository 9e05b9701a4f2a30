create table if not exists kin_concepts (
    subdomain varchar not null,
    kin_concept varchar not null,
    label varchar not null,
    primary key (subdomain, kin_concept, label)
);

comment on table kin_concepts is 'One row per concept of KinDiv''s kinship interlingua.';
comment on column kin_concepts.kin_concept is 'KinDiv''s abbreviation, such as Fa;Mo.';
comment on column kin_concepts.label is 'The concept in words.';
