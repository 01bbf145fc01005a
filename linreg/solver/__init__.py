"""What makes the direct solution accurate and fast. Nothing here is public.

`routes` takes a `table` and chooses among these. `memory` refuses what would not fit.

- The `fast` route: float64 `products` from `kernels` shared among `threads`, with a `correction`
  if needed. With hundreds of columns, `single` starts from float32 products instead.
- The careful route keeps a `summary` of `blocks` in `doubled` precision, turns it into `equations`,
  picks a `basis` of independent columns, and shares tied slopes by `least_norm`. `dependence`
  spares it the slow pass when columns are merely redundant. `uneven` rescues it from extreme
  weights, and `giants` from extreme rows.
- A table with more columns than rows goes to `dual`, or else is made narrow by `wide`.
- `stream` adds one chunk of rows after another to a summary.
"""
