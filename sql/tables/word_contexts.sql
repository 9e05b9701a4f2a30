create table if not exists word_contexts (
    space varchar not null,
    language varchar not null,
    concept varchar not null,
    form varchar not null,
    n_found bigint not null,
    n_contexts integer not null,
    self_similarity double,
    n_senses integer
);

comment on table word_contexts is 'One row per corpus space, language, concept and form: its contexts and polysemy.';
comment on column word_contexts.n_found is 'The form''s occurrences in the whole corpus.';
comment on column word_contexts.n_contexts is 'The occurrences that the space uses; 0 if there are too few.';
comment on column word_contexts.self_similarity is 'The mean cosine between its contexts. Low means polysemous.';
comment on column word_contexts.n_senses is 'The Gaussians at the elbow of the likelihood. NULL under 12 contexts.';
