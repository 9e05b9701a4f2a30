create table if not exists language_trees (
    space varchar not null,
    measure varchar not null,
    newick varchar not null,
    n_languages integer not null,
    n_families integer,
    n_families_recovered integer,
    quartet_agreement double,
    p_permutation double
);

comment on table language_trees is
'One row per metric: the neighbour-joining tree of language_distances, scored against the families.';
comment on column language_trees.newick is
'The tree in Newick format. It is unrooted, and is written from the last join.';
comment on column language_trees.n_languages is 'The number of leaves.';
comment on column language_trees.n_families is
'The number of families with two languages or more inside, and two or more outside.';
comment on column language_trees.n_families_recovered is
'Those of them that one branch parts from all other languages.';
comment on column language_trees.quartet_agreement is
'Of the sets of four languages that the families split two and two, the share split alike. Chance is 1/3.';
comment on column language_trees.p_permutation is
'The Mantel p-value of the number of branches between two leaves against their being of one family.';
