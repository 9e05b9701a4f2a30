create table if not exists language_distances (
    space varchar not null,
    measure varchar not null,
    language_a varchar not null,
    language_b varchar not null,
    distance double not null
);

comment on table language_distances is 'One row per metric and language pair: the matrix behind language_trees.';
comment on column language_distances.distance is
'One minus the mean score within the concepts that all languages have.';
