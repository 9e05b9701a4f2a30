-- What explain is asked about, as one row. A name that is unknown or ambiguous is an error that lists the candidates.
-- Concepts with the same words in both languages are one question: the earliest is explained, and the others are named.
create or replace macro explain_subject(typed, first_typed, second_typed) as table

    with pair as materialized (
        select
            language_id(first_typed) as first_language,
            language_id(second_typed) as second_language
    ),

    candidates as (
        select found.*
        from pair
        cross join find_concepts(typed, pair.first_language, pair.second_language) as found
    ),

    chosen as (
        select
            count(distinct [first_word, second_word]) as n_readings,
            list(concept order by position) as ids,
            arg_min(struct_pack(gloss, domain, first_word, second_word), position) as earliest,
            string_agg(
                format('  {}  {}: {} / {}', concept, gloss, coalesce(first_word, '-'), coalesce(second_word, '-')),
                chr(10) order by position
            ) as listing
        from candidates
    ),

    labels as (
        select unnest([concept, gloss]) as label from concepts
        union all
        select form from forms
        where language in (select unnest([first_language, second_language]) from pair)
    ),

    -- A subquery runs whether or not its branch is taken, so this one gets no rows unless it is needed.
    to_suggest as (
        select distinct label from labels
        where (select n_readings from chosen) = 0
    )

    select
        case
            when first_language = second_language
                then error(format('Both languages are {}. Name two different ones.', first_language))
            when n_readings = 1 then ids[1]
            when n_readings > 1
                then error(format('''{}'' can mean these concepts. Give one by its id:{}{}', typed, chr(10), listing))
            else error(format(
                'No concept has the id, gloss or word ''{}''.{}',
                typed,
                (select coalesce(near_misses(label, typed), '') from to_suggest)
            ))
        end as concept,
        unnest(earliest),
        first_language,
        second_language,
        first_side.name as first_name,
        second_side.name as second_name,
        ids[2:] as same_words,
        wordlist_caveat() as caveat
    from chosen
    cross join pair
    inner join languages as first_side on pair.first_language = first_side.language
    inner join languages as second_side on pair.second_language = second_side.language;
