-- A share, rescaled so that chance is 0 and the whole is 1.
create or replace macro above_chance(observed, chance) as (observed - chance) / nullif(1 - chance, 0);
