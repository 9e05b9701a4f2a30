create table if not exists forms (
    language varchar not null,
    concept varchar not null,
    form varchar not null,
    position integer not null,
    primary key (language, concept, form)
);

comment on table forms is 'One row per language, concept and form. A concept may have several forms.';
comment on column forms.position is 'The form''s place among those of its concept, from 1.';
