create table if not exists neighbors (
    space varchar not null,
    language varchar not null,
    concept varchar not null,
    rank integer not null,
    neighbor varchar not null,
    similarity float not null
);

comment on table neighbors is
'One row per space, language, concept and rank: its k nearest concepts. Read it through word_neighbors.';
