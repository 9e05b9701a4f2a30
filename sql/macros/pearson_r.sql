-- An aggregate: Pearson's r, or NULL if either side does not vary.
-- corr gives NaN for a constant, and noise for means of a constant that differ in their last bit.
create or replace macro pearson_r(x, y) as
case
    when max(x) - min(x) > 1e-12 * abs(max(x)) and max(y) - min(y) > 1e-12 * abs(max(y))
        then nullif(corr(y, x), 'nan'::double)
end;
