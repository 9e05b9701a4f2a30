-- The lower (side -1) or upper (side 1) end of Wilson's 95% interval for a share.
create or replace macro wilson(successes, n, side) as
greatest(0, least(
    1,
    (successes + 1.959964::double ** 2 / 2) / (n + 1.959964::double ** 2)
    + side * 1.959964 * sqrt(successes * (n - successes) / greatest(n, 1) + 1.959964::double ** 2 / 4)
    / (n + 1.959964::double ** 2)
)) * sign(nullif(n, 0));
