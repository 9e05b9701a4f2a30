-- An aggregate: Pearson's r, or NULL if either side does not vary.
-- corr gives NaN for a constant, and noise for means of a constant that differ in their last bit.
create or replace macro pearson_r(x, y) as
case
    when
        regr_sxx(y, x) > 1e-24 * regr_count(y, x) * regr_avgx(y, x) ** 2
        and regr_syy(y, x) > 1e-24 * regr_count(y, x) * regr_avgy(y, x) ** 2
        then corr(y, x)
end;
