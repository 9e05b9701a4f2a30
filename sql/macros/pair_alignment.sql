-- word_alignment for two languages, named in either order.
create or replace macro pair_alignment(first_language, second_language) as table

    select
        space,
        concept,
        gloss,
        domain,
        if(language_a = first_language, word_a, word_b) as first_word,
        if(language_a = first_language, word_b, word_a) as second_word,
        snc,
        overlap,
        overlap_corrected,
        n_neighbors
    from word_alignment
    where
        language_a = least(first_language, second_language)
        and language_b = greatest(first_language, second_language);
