create table if not exists societies (
    language varchar not null,
    society varchar not null,
    name varchar not null,
    primary key (language)
);

comment on table societies is 'One row per language that a D-PLACE society stands for.';
comment on column societies.name is 'The society''s name.';
