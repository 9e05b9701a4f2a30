-- Which words are spelled alike in two languages, and yet keep different company?
-- Usage: lexalign shell --db WAREHOUSE < same_spelling.sql
select
    space,
    gloss,
    language_a,
    language_b,
    word_a as word,
    round(snc, 2) as snc
from word_alignment
where folded(word_a) = folded(word_b) and snc is not null
qualify row_number() over (partition by space order by word_alignment.snc) <= 10
order by space, word_alignment.snc;
