-- The two-sided p-value of McNemar's exact test, from the cases where two systems differ.
create or replace macro mcnemar_p(wins, losses) as
least(1, 2 * list_sum(list_transform(
    range(least(wins, losses) + 1),
    lambda k: exp(lgamma(wins + losses + 1) - lgamma(k + 1) - lgamma(wins + losses - k + 1) - (wins + losses) * ln(2))
)));
